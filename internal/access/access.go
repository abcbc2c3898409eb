// Package access is the one list of roles, and what a caller of each may know of.
package access

import (
	"math/bits"
	"slices"
)

// Role is what a caller may do. Roles combine with | into the sets that routes allow.
type Role uint16

// The roles, and the sets of them that many routes share.
const (
	Admin Role = 1 << iota
	Backend
	Support
	Warehouse
	Editor
	Reader
	Customer
	// System is orderd itself: a timer, or a provider's webhook. No credential has it.
	System
	// Public marks a route that takes no credential. Its requests have no Caller.
	Public

	// Readers may read everything but keys and webhooks.
	Readers = Backend | Support | Reader
	// Anyone is every caller with a credential.
	Anyone = Readers | Warehouse | Editor | Customer
)

// RoleNames names the roles that a credential can have, in the order of their bits.
var RoleNames = []string{"admin", "backend", "support", "warehouse", "editor", "reader", "customer"}

// ParseRole returns the role of that name.
func ParseRole(name string) (Role, bool) {
	if i := slices.Index(RoleNames, name); i >= 0 {
		return 1 << i, true
	}
	return 0, false
}

// String names a single role that a credential can have.
func (r Role) String() string { return RoleNames[bits.TrailingZeros16(uint16(r))] }

// CustomerActor and a customer's id are that customer's name in a history.
const CustomerActor = "customer:"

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

// RoleName is the role as a workflow's guards see it. For System that is the actor: timer or stripe.
func (c *Caller) RoleName() string {
	if c.Role == System {
		return c.Actor
	}
	return c.Role.String()
}
