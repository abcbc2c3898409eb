package powercut

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

const (
	buyers = 6
	// maxRounds of one client are many times what the latest cut needs.
	maxRounds = 5000
)

// promise is a version that the server acknowledged, or a transfer, which has none.
type promise struct {
	path    string
	version int
}

// shop is the load, and what it was promised.
type shop struct {
	*harness.Cluster

	wallet, article string
	acknowledged    int
	promises        map[string]int // the newest version, by path
}

// work runs the clients until the server is gone, and returns the paths of what they changed.
func (s *shop) work(t *testing.T) (changed map[string]int) {
	t.Helper()
	changed = map[string]int{}
	for _, promises := range harness.Together(t, buyers+1, func(i int) (promises []promise) {
		round := s.buy
		if i == buyers {
			round = s.edit
		}
		for range maxRounds {
			if !round(s.Admin().Unchecked().MayFail(), func(p promise) { promises = append(promises, p) }) {
				return promises
			}
		}
		require.Fail(t, "the power was never cut: does SQLite still write by the calls that the shim has?")
		return nil
	}) {
		s.acknowledged += len(promises)
		for _, p := range promises {
			changed[p.path], s.promises[p.path] = p.version, p.version
		}
	}
	return changed
}

// answered reports whether the server is still there. If it is, it must have said yes.
func answered(r *harness.Response) bool {
	if r.Err == nil {
		r.Want(200, 201)
	}
	return r.Err == nil
}

func (s *shop) buy(client harness.Client, note func(promise)) bool {
	credit := client.Keyed().Post(s.wallet+"/credits", `{"amount": 100}`)
	if !answered(credit) {
		return false
	}
	note(promise{path: "/transfers/" + strconv.Itoa(credit.Int("id"))})
	const cart = `{"currency": "EUR", "customer_id": "ann", "lines": [{"name": "Mug", "quantity": 1, "unit_price": 100}]}`
	created := client.Post("/orders", cart)
	if !answered(created) {
		return false
	}
	order := created.Location()
	note(promise{order, 1})
	for _, step := range []struct {
		transition string
		body       any
	}{{"checkout", nil}, {"pay", harness.M{"wallet_id": harness.ID(s.wallet)}}} {
		moved := client.Keyed().Post(order+"/apply/"+step.transition, step.body)
		if !answered(moved) {
			return false
		}
		note(promise{order, moved.Int("version")})
	}
	return true
}

// edit rewrites a long article. That fills the WAL, and so brings on checkpoints, while the database stays small.
func (s *shop) edit(client harness.Client, note func(promise)) bool {
	current := client.Get(s.article)
	if !answered(current) {
		return false
	}
	edited := client.Patch(s.article, harness.M{"version": current.Int("version"), "body": bodyOf(current.Int("version") + 1)})
	if !answered(edited) {
		return false
	}
	note(promise{s.article, edited.Int("version")})
	return true
}

func bodyOf(version int) string {
	return strings.Repeat(fmt.Sprintf("%9d ", version), 20_000+version%2)
}

// broken returns the first promise that the server does not keep.
func (s *shop) broken(promises map[string]int) error {
	for path, version := range promises {
		found := s.Admin().Unchecked().Get(path)
		switch {
		case found.Status != 200:
			return fmt.Errorf("%s was acknowledged, and now answers %d", path, found.Status)
		case version > 0 && found.Int("version") < version:
			return fmt.Errorf("%s was acknowledged at version %d, and is at %d", path, version, found.Int("version"))
		case path == s.article && found.Str("body") != bodyOf(found.Int("version")):
			return fmt.Errorf("%s has another version's text", path)
		}
	}
	return nil
}
