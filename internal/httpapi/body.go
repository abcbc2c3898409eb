package httpapi

import (
	"io"

	"orderd/problem"
)

const (
	// MaxBody is the largest request body, in bytes.
	MaxBody = 1 << 20
	// smallBody is what each request may hold without drawing on its caller's share, so that ordinary writes pass under any flood.
	smallBody = 16 << 10
)

// ReadBody returns the body as it was sent. Call it once.
func (r *Request) ReadBody() ([]byte, error) {
	if r.ContentLength > MaxBody {
		return nil, tooLarge()
	}
	if 0 <= r.ContentLength && r.ContentLength <= smallBody {
		body := make([]byte, r.ContentLength)
		if _, err := io.ReadFull(r.Body, body); err != nil {
			return nil, unreadable(err)
		}
		return body, r.Body.Close() // or net/http would look for more to discard
	}
	metered := &meteredBody{body: r.Body, reserve: r.reserve}
	if r.Caller == nil {
		u := &upload{conn: r.conn}
		defer r.server.anonymous.end(u)
		metered.reserve = func(bytes int) error { return r.server.anonymous.add(u, bytes) }
	}
	body, err := io.ReadAll(metered)
	if err != nil {
		// To keep the connection, net/http would wait for the rest of the body before it sent the refusal.
		r.Reply.Set("Connection", "close")
		return nil, err
	}
	return body, nil
}

// meteredBody reserves bytes as they arrive, so that announcing a large body and sending nothing holds nothing.
type meteredBody struct {
	body    io.Reader
	reserve func(bytes int) error
	read    int64
}

func (m *meteredBody) Read(p []byte) (int, error) {
	n, err := m.body.Read(p)
	if m.read += int64(n); m.read > MaxBody {
		return n, tooLarge()
	}
	if m.read > smallBody {
		if err := m.reserve(n); err != nil {
			return n, err
		}
	}
	if err != nil && err != io.EOF {
		return n, unreadable(err)
	}
	return n, err
}

func tooLarge() error { return problem.TooLarge.New("The body is larger than %d bytes.", MaxBody) }

func unreadable(cause error) error {
	return problem.Invalid("", "The body was cut short, or arrived too slowly.").Because(cause)
}
