package feed

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/pace"
	"orderd/internal/share"
	"orderd/internal/store"
)

const (
	// recheckInterval, with the time for which a credential is cached, ends a stream within 5 s of a revocation.
	recheckInterval = 2 * time.Second
	// heartbeatInterval is well under the 60 s after which proxies commonly close a silent connection.
	heartbeatInterval = 14 * time.Second
	// closeTimeout is how long a stream that is ending waits for a reader that does not read.
	closeTimeout = 500 * time.Millisecond
	// Any stream may hold so many events and bytes. One that is further behind needs a share of backlogs.
	fewEvents, fewBytes = 16, 8 << 10
)

var (
	// streams leaves a customer's own limit to the hub, which answers that with 429.
	streams = share.New("streams", share.Size{Each: maxKeyStreams, All: maxStreams}, share.Size{Each: maxStreams, All: maxStreams})
	// backlogs is the full pages that streams have read and not yet sent.
	backlogs = share.New("streams that are behind", share.Size{Each: 16, All: 32}, share.Size{Each: 2, All: 32})
)

// stream is one client's connection.
type stream struct {
	*subscriber

	db    *store.DB
	out   http.ResponseWriter
	after int64 // the client needs nothing up to here
}

func (s *Service) stream(r *httpapi.Request) (httpapi.Answer, error) {
	params, err := r.Query("after", "type")
	if err != nil {
		return httpapi.Answer{}, err
	}
	selected, err := newSelection(r.Caller, params)
	if err != nil {
		return httpapi.Answer{}, err
	}
	var after, head int64
	greeting := ": open\n\n"
	// The header wins: a client that reconnects sends it along with the URL that it first used.
	if text := r.Header.Get("Last-Event-ID"); text != "" {
		after, head, err = s.locate(r.Context(), "The header Last-Event-ID", text)
	} else if text, given := params["after"]; given {
		after, head, err = s.locate(r.Context(), "The query parameter after", text)
	} else {
		head, err = events.Head(r.Context(), s.db)
		// An id without data is no event, but gives the client a place to resume from.
		after, greeting = head, fmt.Sprintf("id: %d\n\n", head)
	}
	return httpapi.Answer{Live: true, Stream: func(w http.ResponseWriter) error {
		if err := streams.TryTake(r.Context(), 1); err != nil {
			return err
		}
		defer streams.Give(r.Context(), 1)
		sub, err := s.hub.join(selected, after, head)
		if err != nil {
			return err
		}
		defer s.hub.leave(sub)
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("X-Accel-Buffering", "no") // for nginx
		if _, err := io.WriteString(w, greeting); err != nil || r.Method == http.MethodHead {
			return err
		}
		return (&stream{sub, s.db, w, after}).serve(r)
	}}, err
}

// serve sends events until the client leaves, its credential dies, or the server stops.
func (s *stream) serve(r *httpapi.Request) error {
	ctx, cancel := r.UntilShutdown()
	conn := http.NewResponseController(s.out)
	served, watched := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(watched)
		watch(ctx, r)
		cancel()
		// Only a deadline frees a write that is stuck on a client that does not read, and each write sets its own.
		for {
			select {
			case <-served:
				return
			case <-time.After(closeTimeout):
				_ = conn.SetWriteDeadline(time.Now())
			}
		}
	}()
	defer func() {
		cancel()
		close(served)
		<-watched
	}()

	var err error
	for heartbeat := time.Tick(heartbeatInterval); err == nil && conn.Flush() == nil; {
		select {
		case n := <-s.updates:
			err = s.send(ctx, n)
		case <-heartbeat:
			_, err = io.WriteString(s.out, ": heartbeat\n\n")
		case <-ctx.Done():
			return nil
		}
	}
	if ctx.Err() != nil {
		return nil // An error now only echoes the end.
	}
	return err
}

// watch returns when ctx ends, or the request's credential can no longer be shown to be good.
func watch(ctx context.Context, r *httpapi.Request) {
	for {
		pace.Sleep(ctx, recheckInterval)
		if ctx.Err() != nil {
			return
		}
		if _, err := r.Authenticate(); err != nil { //nolint:contextcheck // ctx is the request's own
			return
		}
	}
}

func (s *stream) send(ctx context.Context, n update) error {
	s.after = max(s.after, n.from)
	for _, page := range n.pages {
		if err := s.write(ctx, page); err != nil {
			return err
		}
	}
	if n.pages != nil {
		return nil
	}
	if sent, err := s.sendFew(ctx, n.upTo); sent || err != nil {
		return err
	}
	for s.after < n.upTo {
		if err := s.sendBacklog(ctx, n.upTo); err != nil {
			return err
		}
	}
	return nil
}

// sendFew sends the events up to a position if they are few and small, as they are for a stream that keeps up.
func (s *stream) sendFew(ctx context.Context, upTo int64) (sent bool, err error) {
	page, reached, err := s.read(s.db.List(ctx), s.after, upTo, fewEvents, fewBytes)
	if err != nil || reached < upTo || sizeOf(page) >= fewBytes {
		return false, err
	}
	err = s.write(ctx, page)
	s.after = max(s.after, upTo)
	return true, err
}

// sendBacklog sends the next page. It is read whole before it is sent, so a slow client holds no database connection.
func (s *stream) sendBacklog(ctx context.Context, upTo int64) error {
	if err := backlogs.Take(ctx); err != nil {
		return err
	}
	defer backlogs.Give(ctx, 1)
	page, reached, err := s.read(s.db.List(ctx), s.after, upTo, httpapi.MaxPage, maxBacklog)
	if err != nil {
		return err
	}
	err = s.write(ctx, page)
	s.after = reached
	return err
}

// write copies little, as the page may be one that thousands of streams share.
func (s *stream) write(ctx context.Context, page []entry) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	out := bufio.NewWriterSize(s.out, min(2*sizeOf(page), 2*fewBytes))
	for _, e := range page {
		if e.position > s.after && s.has(e) {
			// The first error sticks, and Flush returns it.
			_, _ = fmt.Fprintf(out, "id: %d\ndata: ", e.position)
			_, _ = out.Write(e.json)
			_, _ = out.WriteString("\n\n")
		}
	}
	return out.Flush()
}

func sizeOf(page []entry) (size int) {
	for _, e := range page {
		size += len(e.json)
	}
	return size
}
