package store

// SubjectsSince returns the subject of each event that was committed after the one at position.
func (tx *Tx) SubjectsSince(position int64) (subjects []string, _ error) {
	query := `SELECT subject FROM events WHERE position > ?`
	if tx.engine.Shared() { // the newest events have no position yet
		query += ` UNION ALL SELECT subject FROM events WHERE position IS NULL`
	}
	err := tx.Select(&subjects, query, position)
	return subjects, err
}
