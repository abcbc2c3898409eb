package chaos

import (
	"fmt"
	"math/rand/v2"
	"net/http"

	"github.com/anishathalye/porcupine"

	"orderd/tests/harness"
)

type m = harness.M

// workload is a kind of episode.
type workload struct {
	name  string
	model porcupine.Model
	open  func(*episode)
	verbs []string // drawn evenly; "onward" is the transition that suits the last status seen
	reads []input  // of everything that the episode can change

	aim     func(*episode, input, *rand.Rand) input // fills in a drawn verb, going by the answers so far
	request func(*episode, input) request
	output  func(*members, input, answer) output
	close   func(*episode) // if not nil, adds to the history what no client did
}

// plain completes a workload whose answers show all that its writes change.
func plain(w workload) *workload {
	w.aim, w.request, w.output = (*episode).aimPlain, (*episode).plainRequest, (*members).output
	return &w
}

var (
	orders = plain(workload{
		name: "order", model: shopModel(document{Version: 1, Status: "cart", Total: firstTotal}),
		open: func(e *episode) {
			e.openWallet(0)
			e.path = e.create("/orders", m{"currency": "EUR", "customer_id": e.customer(0), "lines": lines(firstTotal)}, "order.created")
		},
		verbs: []string{"onward", "onward", "onward", "onward", "cancel", "annotate", "reprice", "credit", "debit", "read", "read", "balance"},
		reads: []input{{Verb: "read"}, {Verb: "balance"}},
	})
	articles = plain(workload{
		name: "article", model: shopModel(document{Version: 1, Text: "new"}),
		open:  func(e *episode) { e.path = e.create("/articles", m{"title": "new"}, "article.created") },
		verbs: []string{"retitle", "retitle", "read"},
		reads: []input{{Verb: "read"}},
	})
	wallets = plain(workload{
		name: "wallets", model: shopModel(document{}),
		open:  func(e *episode) { e.openWallet(0); e.openWallet(1) },
		verbs: []string{"credit", "debit", "transfer", "balance"},
		reads: []input{{Verb: "balance"}, {Verb: "balance", Wallet: 1}},
	})
	leases = plain(workload{
		name: "lease", model: leaseModel,
		open:  func(e *episode) { e.path = fmt.Sprint("/locks/lease-", e.number) },
		verbs: []string{"acquire", "acquire", "release", "release", "refresh", "holder", "holder"},
		reads: []input{{Verb: "holder"}},
	})
	workloads = []*workload{orders, articles, wallets, leases, payments, parcels, stock}

	onward = map[string]string{
		"": "checkout", "cart": "checkout", "pending_payment": "pay", "paid": "ship", "shipped": "cancel", "cancelled": "reopen",
	}
)

func lines(total int64) []m { return []m{{"name": "Mug", "quantity": 1, "unit_price": total}} }

func (e *episode) customer(wallet int) string { return fmt.Sprint("customer-", e.number, "-", wallet) }

func (e *episode) openWallet(i int) {
	e.wallets[i] = e.create("/wallets", m{"customer_id": e.customer(i), "currency": "EUR"}, "")
}

// draw picks an operation that has a fair chance, going by the answers so far.
func (e *episode) draw(turn int, dice *rand.Rand) input {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.aim(e, input{Verb: e.verbs[dice.IntN(len(e.verbs))], Turn: turn}, dice)
}

func (e *episode) aimPlain(in input, dice *rand.Rand) input {
	switch in.Verb {
	case "onward":
		in.Verb = onward[e.latest.Status]
		in.Version = e.latest.Version * dice.Int64N(2)
	case "retitle", "annotate":
		in.Version, in.Text = e.latest.Version, fmt.Sprint("text-", dice.Uint32())
	case "reprice":
		in.Version, in.Amount = e.latest.Version, 1+dice.Int64N(2*firstTotal)
	case "credit", "debit", "transfer":
		in.Amount = 1 + dice.Int64N(4*firstTotal)
	case "release", "refresh":
		if len(e.fences) == 0 {
			return input{Verb: "acquire"}
		}
		in.Fence = e.fences[max(0, len(e.fences)-1-dice.IntN(4)/3)] // one in four is the holder before
	}
	if e.wallets[1] != "" {
		in.Wallet = dice.IntN(2)
	}
	return in
}

func (e *episode) plainRequest(in input) request {
	wallet, body := e.wallets[in.Wallet], m{}
	if in.Version != 0 {
		body["version"] = in.Version
	}
	write := func(method, path, event string) request {
		return request{method: method, path: path, body: body, event: event}
	}
	switch in.Verb {
	case "read", "holder":
		return request{method: http.MethodGet, path: e.path}
	case "balance":
		return request{method: http.MethodGet, path: wallet}
	case "acquire":
		return request{method: http.MethodPost, path: e.path, body: m{"ttl_ms": leaseTTL.Milliseconds()}}
	case "refresh":
		return request{method: http.MethodPost, path: e.path + "/refresh", body: m{"ttl_ms": leaseTTL.Milliseconds()}, token: e.token(in.Fence)}
	case "release":
		return request{method: http.MethodDelete, path: e.path, token: e.token(in.Fence)}
	case "retitle":
		body["title"] = in.Text
		return write(http.MethodPatch, e.path, "article.updated")
	case "annotate":
		body["metadata"] = m{"note": in.Text}
		return write(http.MethodPatch, e.path, "order.updated")
	case "reprice":
		body["lines"] = lines(in.Amount)
		return write(http.MethodPatch, e.path, "order.updated")
	case "credit", "debit":
		body["amount"] = in.Amount
		return write(http.MethodPost, wallet+"/"+in.Verb+"s", "transfer.created")
	case "transfer":
		body = m{"source": harness.ID(wallet), "destination": harness.ID(e.wallets[1-in.Wallet]), "amount": in.Amount, "currency": "EUR"}
		return write(http.MethodPost, "/transfers", "transfer.created")
	case "pay":
		body["wallet_id"] = harness.ID(wallet)
	}
	return write(http.MethodPost, e.path+"/apply/"+in.Verb, in.Verb)
}
