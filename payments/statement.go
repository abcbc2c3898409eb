package payments

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"orderd/internal/store"
)

// The states of a dispute. One that closed without a loss, as an inquiry does, counts as won.
const (
	DisputeOpen = "open"
	DisputeLost = "lost"
	DisputeWon  = "won"
)

// Second is a time as Stripe gives it: seconds since 1970, or 0 if it gave none.
type Second int64

const (
	// ForGood is the time of a cancellation, which nothing comes after.
	ForGood Second = math.MaxInt64
	// skew is how far Stripe's times for one action may differ, as each is rounded on its own.
	skew Second = 1
	// clockGap is how far this server's clock may be from Stripe's. An event's signature allows as much.
	clockGap Second = 5 * 60
)

func (s Second) time() store.Time { return store.Time(s) * 1_000_000 }

// Figure is an amount, as of some time.
type Figure struct {
	Amount   int64  `json:"amount"`
	Currency string `json:"currency,omitzero"`
	At       Second `json:"at"`
}

// StatedRefund is a refund that Stripe named.
type StatedRefund struct {
	Amount  int64  `json:"amount"`
	Created Second `json:"created"`
	// Failed is when it was first known to have failed, or been cancelled.
	Failed *Second `json:"failed,omitzero"`
}

// StatedDispute is a dispute, as of some time.
type StatedDispute struct {
	Amount int64  `json:"amount"`
	State  string `json:"state"`
	At     Second `json:"at"`
}

// Statement is what Stripe has said about one payment, in one event or in all so far. Merging the same events
// gives the same amounts, in whatever order and however often they come.
type Statement struct {
	// Claim is the metadata that should name the order, and OrderID is the order that it does name, if any.
	Claim   string `json:"claim,omitzero"`
	OrderID int64  `json:"order_id,omitzero"`
	// Waiting is the money that is authorised or on its way. Its amount is 0 once that has failed.
	Waiting  *Figure `json:"waiting,omitzero"`
	Received *Figure `json:"received,omitzero"`
	// Released is the part of an authorisation that was not captured, where Stripe reports that as a refund.
	Released *Figure `json:"released,omitzero"`
	// Total is the running total of the refunds. It falls when one fails.
	Total *Figure `json:"total,omitzero"`
	// Inherited is a running total from format 1 or from an import. Its time is when it was stored, not when it was true.
	Inherited *Figure                  `json:"inherited,omitzero"`
	Refunds   map[string]StatedRefund  `json:"refunds,omitempty"`
	Disputes  map[string]StatedDispute `json:"disputes,omitempty"`
	// Free says that a Checkout Session ended with nothing to pay. Such a statement is stored under the session's id.
	Free bool `json:"free,omitzero"`
}

// merged returns the statement with what one more event says. It changes neither.
func (s *Statement) merged(event *Statement) Statement {
	all := *s
	if s.OrderID == 0 && (event.OrderID != 0 || s.Claim == "") {
		all.Claim, all.OrderID = event.Claim, event.OrderID
	}
	all.Received, all.Released = cmp.Or(s.Received, event.Received), cmp.Or(s.Released, event.Released)
	all.Free = s.Free || event.Free
	// Within one second, a total has most likely risen, and a failure has most likely come last.
	all.Total = later(s.Total, event.Total, func(a, b int64) bool { return b > a })
	all.Waiting = later(s.Waiting, event.Waiting, func(a, b int64) bool { return a != 0 && (b == 0 || b > a) })

	all.Refunds = mergeByID(s.Refunds, event.Refunds, func(a, b StatedRefund) StatedRefund {
		if a.Failed == nil || (b.Failed != nil && *b.Failed < *a.Failed) {
			a.Failed = b.Failed
		}
		return a
	})
	// A dispute that was lost can still be won later, so the time decides. Within one second, the usual sequence does.
	stage := func(d StatedDispute) int {
		return slices.Index([]string{DisputeOpen, DisputeLost, DisputeWon}, d.State)
	}
	all.Disputes = mergeByID(s.Disputes, event.Disputes, func(a, b StatedDispute) StatedDispute {
		if cmp.Or(cmp.Compare(b.At, a.At), stage(b)-stage(a)) > 0 {
			return b
		}
		return a
	})
	return all
}

// later returns the later of two figures. For two of one second, follows says whether the amount b comes after a.
func later(a, b *Figure, follows func(a, b int64) bool) *Figure {
	if a == nil || (b != nil && (b.At > a.At || (b.At == a.At && follows(a.Amount, b.Amount)))) {
		return b
	}
	return a
}

func mergeByID[T any](known, more map[string]T, merge func(a, b T) T) map[string]T {
	all := map[string]T{}
	maps.Copy(all, known)
	for id, item := range more {
		if first, ok := known[id]; ok {
			item = merge(first, item)
		}
		all[id] = item
	}
	return all
}

// failedAfter reports whether the payment failed, or was cancelled, later than at, and has not been received since.
func (s *Statement) failedAfter(at store.Time) bool {
	return s.Received == nil && s.Waiting != nil && s.Waiting.Amount == 0 && s.Waiting.At > Second(at.Time().Unix())+clockGap
}

// total returns the best running total there is.
func (s *Statement) total() Figure {
	stated, inherited := cmp.Or(s.Total, &Figure{}), cmp.Or(s.Inherited, &Figure{})
	if stated.At > inherited.At || stated.Amount >= inherited.Amount {
		return *stated
	}
	return *inherited
}

// inTotal reports whether the running total includes r. In doubt it says yes, so that nothing counts twice.
func (s *Statement) inTotal(r StatedRefund) bool {
	at := s.total().At
	return (at == 0 || r.Created <= at+skew) && (r.Failed == nil || *r.Failed >= at)
}

// refundIDs lists the named refunds, oldest first, without the one that only releases an authorisation.
func (s *Statement) refundIDs() []string {
	ids := slices.SortedFunc(maps.Keys(s.Refunds), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.Refunds[a].Created, s.Refunds[b].Created), cmp.Compare(a, b))
	})
	release := slices.IndexFunc(ids, func(id string) bool {
		r := s.Refunds[id]
		return s.Released != nil && r.Amount == s.Released.Amount && r.Created <= s.Released.At+skew && r.Failed == nil
	})
	if release >= 0 {
		return slices.Delete(ids, release, release+1)
	}
	return ids
}

// refunded is how much stands refunded: the named refunds that have not failed, and what the total has beyond those that it includes.
func (s *Statement) refunded() int64 {
	var named int64
	unnamed := s.total().Amount
	for _, id := range s.refundIDs() {
		r := s.Refunds[id]
		if r.Failed == nil {
			named += r.Amount
		}
		if s.inTotal(r) {
			unnamed -= r.Amount
		}
	}
	return named + max(0, unnamed)
}
