package store

import "database/sql"

// Check is one invariant that `orderd verify` tests. The feature that keeps an invariant exports its check.
type Check struct {
	// Table is what the check walks. Its number of rows measures progress.
	Table string
	// Run calls report once for each row of Table, with what is wrong with the row, or with "".
	Run func(from Reader, report func(fault string)) error
}

// QueryCheck is a check whose query gives the column fault for each row of table: NULL, or what is wrong.
func QueryCheck(table, query string) Check {
	return Check{Table: table, Run: func(from Reader, report func(string)) error {
		return Each(from, query, nil, func(row *struct{ Fault sql.NullString }) bool {
			report(row.Fault.String)
			return true
		})
	}}
}
