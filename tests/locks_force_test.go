package tests

import (
	"fmt"
	"testing"

	"orderd/tests/harness"
)

func TestAForcedReleaseSparesAHolderThatTheAdminHasNotSeen(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		admin := c.Admin()
		for _, mode := range []string{"exclusive", "shared"} {
			lock, request := "/locks/"+harness.Unique("job"), harness.M{"ttl_ms": 600_000, "mode": mode}
			force := func(grant *harness.Response) string {
				return fmt.Sprint(lock, "?force=true&fence=", grant.Int("fence"))
			}
			seen := admin.Post(lock, request).Want(201)
			if mode == "exclusive" {
				admin.With("Lock-Token", seen.Str("token")).Delete(lock).Want(204)
			}
			next := admin.Post(lock, request).Want(201)
			held := admin.Get(lock).Value("")

			admin.Delete(force(seen)).Problem(409, "conflict").Has(harness.M{"current": held})
			for _, query := range []string{"?force=true&fence=", "?force=true&fence=0", "?force=true&fence=x", "?fence=1"} {
				admin.With("Lock-Token", next.Str("token")).Delete(lock+query).Problem(400, "invalid-request")
			}
			admin.Get(lock).Has(held)

			admin.Delete(force(next)).Want(204)
			admin.Get(lock).Has(`{"holders": []}`)
			admin.Delete(force(next)).Want(204) // as after a lost answer
		}
	})
}
