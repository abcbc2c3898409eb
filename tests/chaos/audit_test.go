package chaos

import (
	"cmp"
	"fmt"
	"iter"
	"net/http"
	"sync"

	"orderd/tests/harness"
)

// receipts are the writes that were acknowledged. They are all that a run keeps: some tens of bytes a write.
type receipts struct {
	mu     sync.Mutex
	events map[string]receipt // by key
}

// receipt names the event that a write must have left once, or at most once if it may have had nothing to do.
type receipt struct {
	event   string
	mayIdle bool
}

type event struct {
	Position  int64  `json:"position"`
	Type      string `json:"type"`
	RequestID string `json:"request_id"`
	Actor     string `json:"actor"`
	Subject   string `json:"subject"`
	Data      struct {
		Transition string `json:"transition"`
	} `json:"data"`
}

// name tells transitions apart, since one write may cause several.
func (e event) name() string { return cmp.Or(e.Data.Transition, e.Type) }

func (r *receipts) add(key string, left receipt) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.events == nil {
		r.events = map[string]receipt{}
	}
	r.events[key] = left
}

// audit knows nothing of the models. It returns the keys of acknowledged writes that the feed lacks,
// and of writes that it has more often than they were acknowledged: twice, or once after a refusal.
// A timer has no key. It drops an order for good, so its second event on one order is doubled too.
func (r *receipts) audit(feed iter.Seq[event]) (lost, doubled []string) {
	found := make(map[string]bool, len(r.events))
	for e := range feed {
		switch want, acknowledged := r.events[e.RequestID]; {
		case e.Actor == timer && !found[e.Subject]:
			found[e.Subject] = true
		case acknowledged && e.name() != want.event: // what followed from the write, such as the money that a transition moved
		case !acknowledged || found[e.RequestID]:
			doubled = append(doubled, e.RequestID)
		default:
			found[e.RequestID] = true
		}
	}
	for key, want := range r.events {
		if !found[key] && !want.mayIdle {
			lost = append(lost, key)
		}
	}
	return lost, doubled
}

// feed reads every event, a page at a time.
func feed(client harness.Client) iter.Seq[event] {
	return func(yield func(event) bool) {
		for after := int64(0); ; {
			var page struct {
				Data []event `json:"data"`
			}
			client.Unchecked().Get(fmt.Sprint("/events?limit=500&after=", after)).Want(http.StatusOK).Decode(&page)
			if len(page.Data) == 0 {
				return
			}
			for _, e := range page.Data {
				if after = e.Position; !yield(e) {
					return
				}
			}
		}
	}
}
