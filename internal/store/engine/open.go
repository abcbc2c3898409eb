package engine

import (
	"fmt"

	"orderd/internal/store/migrations"
)

// Config is store.Options as an engine takes them.
type Config struct {
	Source string
	// Schema creates this engine's tables.
	Schema                                 string
	Create, Exclusive, ReadOnly, AnyFormat bool
	// Upgrade runs in an upgrade's transaction, after its SQL.
	Upgrade func(Engine, Tx) error
}

// CheckFormat refuses a database whose format this build must not open. name is how the error calls the database.
func (c Config) CheckFormat(name string, found int) error {
	switch {
	case found > migrations.Format:
		return fmt.Errorf("%s was written by a newer orderd (format %d; this build knows %d): upgrade orderd", name, found, migrations.Format)
	case found < migrations.Format && !c.Create && !c.AnyFormat:
		return fmt.Errorf("%s was written by an older orderd (format %d; this build needs %d): "+
			"start `orderd serve` on it once, which upgrades it", name, found, migrations.Format)
	}
	return nil
}
