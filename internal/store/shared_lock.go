package store

// LockShared makes this write wait for every write that has called Lock on name, and makes those wait for it.
// Writes that share the lock do not wait for each other.
func (tx *Tx) LockShared(name string) error {
	if !tx.engine.Shared() {
		return nil // writes run one at a time
	}
	return tx.Exec(`SELECT pg_advisory_xact_lock_shared(hashtextextended(?, 0))`, name)
}
