package harness

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"
)

// Unique returns a name that no other test uses.
func Unique(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:12]) }

// ID returns the number that ends a path such as /orders/7.
func ID(resource string) int {
	id, _ := strconv.Atoi(path.Base(resource))
	return id
}

// Anonymous has no credential.
func (c *Cluster) Anonymous() Client { return Client{c: c, header: http.Header{}} }

// Bearer has the given key or token.
func (c *Cluster) Bearer(token string) Client { return c.caller("", token) }

// Admin has the key in ORDERD_ADMIN_KEY.
func (c *Cluster) Admin() Client { return c.caller("admin", c.AdminKey) }

// As has the cluster's key of a role, whose name is "test-" and the role.
func (c *Cluster) As(role string) Client {
	c.tb.Helper()
	c.keysMu.Lock()
	defer c.keysMu.Unlock()
	if c.keys == nil {
		c.keys = map[string]string{}
	}
	if c.keys[role] == "" || c.Setup == staging {
		c.keys[role] = c.Key("test-"+role, role).Token
	}
	return c.caller("test-"+role, c.keys[role])
}

// Key has a new key.
func (c *Cluster) Key(name, role string) Client {
	c.tb.Helper()
	key := c.Admin().Post("/keys", M{"name": name, "role": role}).Want(http.StatusCreated)
	if c.Setup == staging {
		c.tb.Cleanup(func() { c.Admin().Delete(key.Location()).Want(http.StatusNoContent) })
	}
	return c.caller(name, key.Str("key"))
}

// Customer has a new browser token.
func (c *Cluster) Customer(id string) Client {
	c.tb.Helper()
	token := c.As("backend").Post("/tokens", M{"customer_id": id}).Want(http.StatusCreated)
	return c.caller("customer:"+id, token.Str("token"))
}

func (c *Cluster) caller(actor, token string) Client {
	cl := c.Anonymous().With("Authorization", "Bearer "+token)
	cl.Actor, cl.Token = actor, token
	return cl
}

// routes leads from the cart to each status of the built-in workflow.
var routes = map[string][]string{
	"cart":            {},
	"pending_payment": {"checkout"},
	"paid":            {"checkout", "pay"},
	"shipped":         {"checkout", "pay", "ship"},
	"delivered":       {"checkout", "pay", "ship", "deliver"},
	"cancelled":       {"checkout", "cancel"},
}

// Order creates an order of two mugs, 2400 EUR in all, takes it to a status of the built-in workflow,
// and returns its path. The members, such as M{"customer_id": id}, go into the request that creates it.
func (c *Cluster) Order(status string, members ...M) string {
	c.tb.Helper()
	require.Contains(c.tb, routes, status)
	body := M{"currency": "EUR", "lines": []M{{"name": "Mug", "quantity": 2, "unit_price": 1200}}}
	for _, more := range members {
		maps.Copy(body, more)
	}
	order := c.Admin().Post("/orders", body).Want(http.StatusCreated).Location()
	for _, transition := range routes[status] {
		c.Admin().Post(order+"/apply/"+transition, nil).Want(http.StatusOK)
	}
	return order
}

// Wallet gives a customer a EUR wallet, credits it with an amount unless that is 0, and returns its path.
func (c *Cluster) Wallet(customerID string, amount int) string {
	c.tb.Helper()
	wallet := c.Admin().Post("/wallets", M{"customer_id": customerID, "currency": "EUR"}).Want(http.StatusCreated, http.StatusOK)
	resource := fmt.Sprint("/wallets/", wallet.Int("id"))
	if amount != 0 {
		c.Admin().Keyed().Post(resource+"/credits", M{"amount": amount}).Want(http.StatusCreated)
	}
	return resource
}
