//go:build !unix

package sqlite

// checkWritable has no access(2) to ask here, so a write-protected database shows at its first write.
func checkWritable(string) error { return nil }

func giveToOwnerOf(string, ...string) error { return nil }
