package httpapi

import (
	"math/bits"
	"slices"
)

// Role is what a caller may do. Roles combine with | into the sets that routes allow.
type Role uint8

// The roles, and the sets of them that many routes share.
const (
	Admin Role = 1 << iota
	Backend
	Support
	Warehouse
	Editor
	Reader
	Customer
	// Public marks a route that takes no credential. Its requests have no Caller.
	Public

	// Readers may read everything but keys and webhooks.
	Readers = Backend | Support | Reader
	// Anyone is every caller with a credential.
	Anyone = Readers | Warehouse | Editor | Customer
)

var roleNames = []string{"admin", "backend", "support", "warehouse", "editor", "reader", "customer"}

// ParseRole returns the role of that name.
func ParseRole(name string) (Role, bool) {
	if i := slices.Index(roleNames, name); i >= 0 {
		return 1 << i, true
	}
	return 0, false
}

// String names a single role.
func (r Role) String() string { return roleNames[bits.TrailingZeros8(uint8(r))] }

// Caller is who made a request. It is shared between requests and never changed.
type Caller struct {
	// Actor is the key's name, or customer:<id>.
	Actor string
	Role  Role
	// CustomerID is set for the role Customer alone.
	CustomerID string
	// Limit names the rate limit that the key was made with, if any.
	Limit string
	// KeyHash identifies the key, or the key that made the token.
	KeyHash []byte
}

// In reports whether the caller is an admin or has one of roles.
func (c *Caller) In(roles Role) bool { return c.Role&(roles|Admin) != 0 }

// Sees reports whether the caller may know of a thing that belongs to customerID, which is nil if it belongs to nobody.
func (c *Caller) Sees(customerID *string) bool {
	return c.Role != Customer || (customerID != nil && *customerID == c.CustomerID)
}

// Scope is the condition that Sees puts on a table with a customer_id.
func (c *Caller) Scope() []Condition {
	if c.Role != Customer {
		return nil
	}
	return []Condition{Where("customer_id = ?", c.CustomerID)}
}
