package orders

import (
	"orderd/stock"
	"orderd/workflow"
)

// stockView is what an edit has learned of its SKUs.
type stockView struct{}

// checkStock is called when a transition, or the order's creation, has changed the order from before.
// It returns the blocker out_of_stock if the order would now reserve more than is available.
func (e *Edit) checkStock(before *Order) ([]workflow.Blocker, error) { return nil, nil }

// holdsStock reports whether the order, as it is now, reserves a tracked SKU.
func (e *Edit) holdsStock() (bool, error) { return false, nil }

// followStock ends every write. e.initial is the order as it was read, which is the zero Order for a new one.
func (e *Edit) followStock() error { return nil }

// StockSource gives package stock what it needs to know of orders.
func (s *Service) StockSource() stock.Orders { return stock.Orders{} }
