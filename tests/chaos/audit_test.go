package chaos

import (
	"fmt"
	"iter"
	"net/http"
	"sync"

	"orderd/tests/harness"
)

// receipts are the writes that were acknowledged. They are all that a run keeps: some tens of bytes a write.
type receipts struct {
	mu     sync.Mutex
	events map[string]string // the type of event that each key must have left
}

type event struct {
	Position  int64  `json:"position"`
	Type      string `json:"type"`
	RequestID string `json:"request_id"`
}

func (r *receipts) add(key, eventType string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.events == nil {
		r.events = map[string]string{}
	}
	r.events[key] = eventType
}

// audit knows nothing of the models. It returns the keys of acknowledged writes that the feed lacks,
// and of writes that it has more often than they were acknowledged: twice, or once after a refusal.
func (r *receipts) audit(feed iter.Seq[event]) (lost, doubled []string) {
	found := make(map[string]bool, len(r.events))
	for e := range feed {
		switch want, acknowledged := r.events[e.RequestID]; {
		case acknowledged && e.Type != want: // the money that a transition moved
		case !acknowledged || found[e.RequestID]:
			doubled = append(doubled, e.RequestID)
		default:
			found[e.RequestID] = true
		}
	}
	for key := range r.events {
		if !found[key] {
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
