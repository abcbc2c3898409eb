package httpapi

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"orderd/problem"
)

// anonymousBytes bounds the large bodies of all callers with no credential together.
const anonymousBytes = 8 << 20

// uploads is the large bodies that are arriving with no credential, oldest first.
//
// Until a body is whole, nothing tells Stripe's event from a stranger's bytes, so to refuse the newest would let strangers
// shut Stripe out. The oldest is cut off instead: a real event arrives in a moment, and is never that one.
type uploads struct {
	mu       sync.Mutex
	arriving []*upload
	bytes    int
}

type upload struct {
	conn  *http.ResponseController
	bytes int
	cut   bool
}

// add counts more bytes of an upload, and makes room for them.
func (all *uploads) add(u *upload, bytes int) error {
	all.mu.Lock()
	defer all.mu.Unlock()
	if !u.cut && bytes > 0 {
		if u.bytes == 0 {
			all.arriving = append(all.arriving, u)
		}
		u.bytes += bytes
		all.bytes += bytes
	}
	for all.bytes > anonymousBytes {
		oldest := all.arriving[0]
		all.arriving, all.bytes, oldest.cut = all.arriving[1:], all.bytes-oldest.bytes, true
		_ = oldest.conn.SetReadDeadline(time.Now()) // it fails only on a closed connection
	}
	if u.cut {
		return problem.Unavailable.New("The body arrived too slowly, and the server needed the room.")
	}
	return nil
}

// end stops counting an upload.
func (all *uploads) end(u *upload) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if i := slices.Index(all.arriving, u); i >= 0 {
		all.arriving, all.bytes = slices.Delete(all.arriving, i, i+1), all.bytes-u.bytes
	}
}
