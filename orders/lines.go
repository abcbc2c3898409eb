package orders

import (
	"database/sql/driver"

	"github.com/go-json-experiment/json"

	"orderd/internal/store"
)

// Line is one line of an order.
type Line struct {
	SKU       *string `json:"sku"`
	Name      string  `json:"name"`
	Quantity  int64   `json:"quantity"`
	UnitPrice int64   `json:"unit_price"`
}

// Lines are an order's lines, which one column holds as JSON. An edit replaces them, and never changes them in place.
type Lines []Line //nolint:recvcheck // Scan needs a pointer

// Value implements driver.Valuer.
func (l Lines) Value() (driver.Value, error) {
	encoded, err := json.Marshal([]Line(l))
	return string(encoded), err
}

// Scan implements sql.Scanner.
func (l *Lines) Scan(src any) error {
	var stored store.JSON
	if err := stored.Scan(src); err != nil {
		return err
	}
	*l = nil
	return json.Unmarshal([]byte(stored), (*[]Line)(l))
}
