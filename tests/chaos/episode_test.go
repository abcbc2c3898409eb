package chaos

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/anishathalye/porcupine"
)

const (
	// The cost of a check grows exponentially with the clients, and only in step with their turns.
	clients, turns = 4, 16
	// leaseTTL outlasts any run, so the model needs no clock.
	leaseTTL = 24 * time.Hour
	// leaseWait is how long orderd lets a grant wait for another transaction on the name, before it says `locked`.
	leaseWait = 2 * time.Second
	// One write in this many is sent twice at the same moment.
	twinOdds = 16
)

// episode is a few clients' race on one object, and the history of it.
type episode struct {
	*workload

	run     *run
	number  uint64
	path    string
	wallets [2]string
	buyers  [buyers]string // the orders that want one SKU

	mu      sync.Mutex
	history []porcupine.Operation
	latest  document
	fences  []int64
	tokens  map[int64]string
	made    []input                // the writes that were accepted
	ids     [clients * turns]int64 // of what each turn made
}

func (r *run) play(number uint64) {
	e := &episode{
		workload: workloads[number%uint64(len(workloads))], run: r, number: number,
		latest: document{Version: 1}, tokens: map[int64]string{},
	}
	e.open(e)
	var racing sync.WaitGroup
	for client := range clients {
		racing.Go(func() { e.race(client) })
	}
	racing.Wait()
	for _, read := range e.reads {
		e.do(0, read, false)
	}
	if e.close != nil {
		e.close(e)
	}
	if r.ctx.Err() == nil && !linearizable(e.model, e.history, checkTimeout) {
		r.notLinearizable.Add(1)
		r.fail("%s %d is not linearizable, or took too long to check:\n%s", e.name, number, e)
	}
}

func (e *episode) race(client int) {
	dice := rand.New(rand.NewPCG(*seed, e.number*clients+uint64(client)))
	known := true
	for turn := range turns {
		if known {
			known = e.do(client, e.draw(client*turns+turn, dice), dice.IntN(twinOdds) == 0)
		} else {
			// Each operation that stays open doubles the cost of the check, so a client leaves at most one.
			e.do(client, e.reads[0], false)
		}
	}
}

// create returns the path of a new object.
func (e *episode) create(path string, body m, event string) string {
	a := e.run.write(request{method: http.MethodPost, path: path, body: body, event: event}, false)
	if !a.accepted() {
		e.run.fail("POST %s: %s", path, a)
	}
	return fmt.Sprint(path, "/", e.run.parse(a).ID)
}

// do carries out an operation, records it, and reports whether its outcome is known.
func (e *episode) do(client int, in input, twin bool) bool {
	time.Sleep(in.Pause)
	var a answer
	switch req := e.request(e, in); {
	case req.method == http.MethodGet:
		a = e.run.read(req)
	case e.workload == leases:
		a = e.run.send(req)
	default:
		a = e.run.write(req, twin)
	}
	if a.refusal() == "locked" && a.returned-a.called >= leaseWait {
		return true // It waited for a frozen node, and says nothing of who holds the lease.
	}
	body := e.run.parse(a)
	op := porcupine.Operation{ClientId: client, Input: in, Call: int64(a.called), Return: int64(a.returned)}
	out := e.output(&body, in, a)
	if out.Unknown {
		op.Return = math.MaxInt64
	}
	op.Output = out
	e.run.operations.Add(1)

	e.mu.Lock()
	defer e.mu.Unlock()
	e.history = append(e.history, op)
	if a.accepted() && out.Version > e.latest.Version {
		e.latest = out.document
	}
	if a.status == http.StatusCreated || in.Verb == "place" && a.accepted() {
		e.made, e.ids[in.Turn] = append(e.made, in), body.ID
	}
	if in.Verb == "acquire" && a.accepted() {
		e.fences, e.tokens[out.Fence] = append(e.fences, out.Fence), body.Token
	}
	return !out.Unknown
}

func (e *episode) token(fence int64) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.tokens[fence]
}

func (e *episode) String() string {
	var text strings.Builder
	slices.SortFunc(e.history, func(a, b porcupine.Operation) int { return cmp.Compare(a.Call, b.Call) })
	for _, op := range e.history {
		fmt.Fprintf(&text, "client %d, %d to %d ns: %+v -> %+v\n", op.ClientId, op.Call, op.Return, op.Input, op.Output)
	}
	return text.String()
}

// members are those of any answer that the models look at.
type members struct {
	ID             int64  `json:"id"`
	Version        int64  `json:"version"`
	Status         any    `json:"status"` // a number in a problem
	Title          string `json:"title"`
	Total          int64  `json:"total"`
	AmountPaid     int64  `json:"amount_paid"`
	AmountRefunded int64  `json:"amount_refunded"`
	Balance        int64  `json:"balance"`
	CurrentVersion int64  `json:"current_version"`
	CurrentStatus  string `json:"current_status"`
	Token          string `json:"token"`
	Fence          int64  `json:"fence"`
	Metadata       struct {
		Note string `json:"note"`
	} `json:"metadata"`
	Holders []struct {
		Fence int64 `json:"fence"`
	} `json:"holders"`

	AmountPending   int64   `json:"amount_pending"`
	AmountCancelled int64   `json:"amount_cancelled"`
	AmountReturned  int64   `json:"amount_returned"`
	Lines           []units `json:"lines"`
	Data            []struct {
		level

		Actor string `json:"actor"`
	} `json:"data"`
}

func (b *members) output(_ input, a answer) output {
	switch {
	case a.unknown():
		return output{Unknown: true}
	case !a.accepted():
		return output{Refusal: a.refusal(), document: document{Version: b.CurrentVersion, Status: b.CurrentStatus}}
	case len(b.Holders) > 1:
		return output{Refusal: "several exclusive holders"} // which no model accepts
	case len(b.Holders) == 1:
		return output{Fence: b.Holders[0].Fence}
	}
	status, _ := b.Status.(string)
	return output{
		document: document{b.Version, status, b.Title + b.Metadata.Note, b.Total, b.AmountPaid - b.AmountRefunded},
		Balance:  b.Balance, Fence: b.Fence,
	}
}
