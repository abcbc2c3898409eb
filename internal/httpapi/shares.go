package httpapi

import (
	"context"
	"net/http"
	"time"

	"orderd/internal/access"
	"orderd/internal/share"
)

// graceTime is how long a client has to read an answer that cannot be refused, once its share of memory is used up.
const graceTime = time.Second

// These bound a process's memory, and so all of its servers draw on them.
var (
	// largeBytes is the bytes of large bodies and answers. Decoding and storing copy a body, so the memory in use is a few times this.
	largeBytes = share.New("large requests and answers", share.Size{Each: 24 << 20, All: 32 << 20}, share.Size{Each: 4 << 20, All: 16 << 20})
	// exports each hold about 1 MiB, in a page and a compressor.
	exports = share.New("exports", share.Size{Each: 16, All: 24}, share.Size{Each: 2, All: 16})
	// sheets each hold a temporary file. Only two are built at a time, so one caller must not have both.
	sheets = share.New("spreadsheets", share.Size{Each: 1, All: 8}, share.Size{Each: 1, All: 8})
)

// Context is the request's context. The lists and writes that are made with it come out of the caller's share.
func (r *Request) Context() context.Context {
	if r.ctx == nil {
		return r.Request.Context()
	}
	return r.ctx
}

func (r *Request) joinShare() {
	var caller share.Caller
	if r.Caller != nil {
		caller = share.Caller{Name: r.Caller.Actor, IsKey: r.Caller.Role != access.Customer}
	}
	r.ctx = share.For(r.Request.Context(), caller)
}

// reserve takes from the caller's share of memory until the request ends.
func (r *Request) reserve(bytes int) error {
	err := largeBytes.TryTake(r.Context(), int64(bytes))
	if err == nil {
		r.reserved += int64(bytes)
	}
	return err
}

// reserveAnswer counts a large answer, which stays in memory for as long as the client does not read it.
// Only a read can be refused for that. A write has happened, so its answer is sent, but not waited on.
func (r *Request) reserveAnswer(bytes int, reading bool) error {
	if bytes <= smallBody {
		return nil
	}
	err := r.reserve(bytes)
	if err != nil && !reading {
		_ = r.conn.SetWriteDeadline(time.Now().Add(graceTime)) // it fails only on a closed connection
		return nil
	}
	return err
}

// PageBytes is the size at which a page ends early for the caller of ctx. With its last row, it fits the caller's share.
func PageBytes(ctx context.Context) int {
	if caller, ok := share.CallerOf(ctx); ok && !caller.IsKey {
		return 1 << 20
	}
	return MaxPageBytes
}

// inTurn answers with a stream that runs once the caller has one of pool.
func inTurn(ctx context.Context, pool *share.Pool, stream func(http.ResponseWriter) error) Answer {
	return Answer{Stream: func(w http.ResponseWriter) error {
		if err := pool.Take(ctx); err != nil {
			return err
		}
		defer pool.Give(ctx, 1)
		return stream(w)
	}}
}
