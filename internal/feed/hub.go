package feed

import (
	"context"
	"log/slog"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"orderd/internal/access"
	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/problem"
)

const (
	// maxBacklog is how many bytes of events a stream reads at once, and how many the hub keeps for one that is slow.
	maxBacklog = 256 << 10
	// maxStep is how many events the hub looks at before it tells subscribers.
	maxStep = 1000
	// maxStreams keeps streams from using up a node's memory and file descriptors. Keys have so many, and customers as many again.
	maxStreams = 10_000
	// maxKeyStreams leaves some for the shop's other keys.
	maxKeyStreams = 5000
	// maxCustomerStreams is more tabs than anyone has open, and keeps one customer from taking every stream.
	maxCustomerStreams = 100
)

var openStreams = promauto.NewGauge(prometheus.GaugeOpts{Name: "orderd_event_streams", Help: "Event streams that are open."})

// hub follows the feed on behalf of all the streams of a node, and only while there are some.
//
// Staff see events alike, so the hub reads and encodes each once and hands out the same bytes. For customers it only asks
// who owns the new events, and tells those. Either way, a stream that has nothing to send is not woken.
type hub struct {
	db     *store.DB
	log    *slog.Logger
	joined chan struct{}

	mu        sync.Mutex
	position  int64 // subscribers have been told of everything up to here
	staff     topics
	customers topics
}

// topics holds subscribers by event type, or by customer id.
type topics map[string]map[*subscriber]bool

// subscriber is a stream's mailbox. Only the hub sends, under its lock, and it never waits.
type subscriber struct {
	selection

	updates chan update
}

// update says that a subscriber's next events are after from and up to upTo.
type update struct {
	from, upTo int64
	// pages, unless nil, hold all of those events, among others. Otherwise they are to be read from the database.
	pages [][]entry
	size  int
}

func newHub(db *store.DB, log *slog.Logger) *hub {
	return &hub{db: db, log: log, joined: make(chan struct{}, 1), staff: topics{}, customers: topics{}}
}

// join subscribes to the events after a position. The first update is of those that the hub has passed already.
func (h *hub) join(selected selection, after, head int64) (*subscriber, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.customers[selected.caller.CustomerID]) >= maxCustomerStreams {
		return nil, problem.RateLimited.New("A customer may have %d streams open. Close one.", maxCustomerStreams)
	}
	openStreams.Inc()
	if len(h.staff)+len(h.customers) == 0 {
		h.position = max(h.position, head)
		select {
		case h.joined <- struct{}{}:
		default:
		}
	}
	s := &subscriber{selected, make(chan update, 1)}
	s.tell(update{from: after, upTo: h.position})
	by, names := h.topicsOf(s)
	for _, name := range names {
		if by[name] == nil {
			by[name] = map[*subscriber]bool{}
		}
		by[name][s] = true
	}
	return s, nil
}

func (h *hub) leave(s *subscriber) {
	h.mu.Lock()
	defer h.mu.Unlock()
	openStreams.Dec()
	by, names := h.topicsOf(s)
	for _, name := range names {
		if delete(by[name], s); len(by[name]) == 0 {
			delete(by, name)
		}
	}
}

func (h *hub) topicsOf(s *subscriber) (topics, []string) {
	if s.caller.Role == access.Customer {
		return h.customers, []string{s.caller.CustomerID}
	}
	return h.staff, s.types
}

// tell adds to the update that the subscriber has not taken yet. A slow one is left with just a range.
func (s *subscriber) tell(n update) {
	select {
	case old := <-s.updates:
		n.from, n.size = old.from, old.size+n.size
		if old.pages == nil || n.pages == nil || old.size > maxBacklog {
			n.pages = nil
		} else {
			n.pages = append(old.pages, n.pages...)
		}
	default:
	}
	s.updates <- n
}

func (h *hub) run(ctx context.Context) {
	events.Follow(ctx, h.db, h.log, func() (bool, error) {
		h.mu.Lock()
		from, staff, customers := h.position, len(h.staff) > 0, len(h.customers) > 0
		h.mu.Unlock()
		if staff || customers {
			return h.step(ctx, from, staff, customers)
		}
		select {
		case <-h.joined:
		case <-ctx.Done():
		}
		return true, nil
	})
}

// step tells subscribers of the next events after from. It reads only what the kinds of subscribers that exist need.
func (h *hub) step(ctx context.Context, from int64, staff, customers bool) (more bool, err error) {
	head, err := events.Head(ctx, h.db)
	if err != nil || head <= from {
		return false, err
	}
	upTo, err := events.Reach(h.db.Read(ctx), from, head, maxStep)
	if err != nil {
		return false, err
	}
	var page []entry
	if staff {
		if page, upTo, err = everything.read(h.db.Read(ctx), from, upTo, maxStep, maxBacklog); err != nil {
			return false, err
		}
	}
	var owned []audience
	if customers {
		const query = `SELECT DISTINCT owner, other_owner AS other, ` + forEveryone + ` AS everyone
			FROM events WHERE position > ? AND position <= ?`
		if err := h.db.Read(ctx).Select(&owned, query, from, upTo); err != nil {
			return false, err
		}
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	if h.position != from || (!staff && len(h.staff) > 0) || (!customers && len(h.customers) > 0) {
		return true, nil // A subscriber has joined for whom these reads do not hold.
	}
	h.position = upTo
	kinds := map[string]bool{}
	for _, e := range page {
		kinds[e.kind] = true
	}
	h.staff.tell(kinds, update{from, upTo, [][]entry{page}, sizeOf(page)})
	h.customers.tell(h.customersIn(owned), update{from: from, upTo: upTo})
	return upTo < head, nil
}

// audience is the customers who may see an event.
type audience struct {
	Owner, Other *string
	Everyone     bool
}

func (h *hub) customersIn(audiences []audience) map[string]bool {
	ids := map[string]bool{}
	for _, a := range audiences {
		for _, id := range [...]*string{a.Owner, a.Other} {
			if id != nil {
				ids[*id] = true
			}
		}
		if a.Everyone {
			for id := range h.customers {
				ids[id] = true
			}
		}
	}
	return ids
}

// tell gives the update once to each subscriber of any of the names.
func (t topics) tell(names map[string]bool, n update) {
	told := map[*subscriber]bool{}
	for name := range names {
		for s := range t[name] {
			if !told[s] {
				told[s] = true
				s.tell(n)
			}
		}
	}
}
