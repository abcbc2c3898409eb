package server

import (
	"orderd/internal/store"
	"orderd/orders"
)

// upgradeSteps is the part of the upgrade to format 2 that features do in Go. See store.Options.Upgrade.
var upgradeSteps = []func(*store.Tx) error{orders.IndexFormat1}
