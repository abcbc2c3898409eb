package httpapi

import (
	"io"

	"orderd/problem"
)

const (
	// MaxBody is the largest request body, in bytes.
	MaxBody = 1 << 20
	// smallBody is what each request may hold without drawing on bodyBudget, so that ordinary writes pass under any flood.
	smallBody = 16 << 10
	// bodyBudget bounds the bytes of large bodies and answers in flight.
	// Decoding and storing copy a body, so the memory in use is a few times this.
	bodyBudget = 32 << 20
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
	body, err := io.ReadAll(&meteredBody{request: r})
	if err != nil {
		return nil, err
	}
	return body, nil
}

// meteredBody draws on the budget as bytes arrive, so that announcing a large body and sending nothing holds none of it.
type meteredBody struct {
	request *Request
	read    int64
}

func (m *meteredBody) Read(p []byte) (int, error) {
	r := m.request
	n, err := r.Body.Read(p)
	if m.read += int64(n); m.read > MaxBody {
		return n, tooLarge()
	}
	if m.read > smallBody {
		if err := r.reserve(n); err != nil {
			return n, err
		}
	}
	if err != nil && err != io.EOF {
		return n, unreadable(err)
	}
	return n, err
}

// reserve draws on the budget until the request ends.
func (r *Request) reserve(bytes int) error {
	r.reserved += int64(bytes)
	if r.server.bodies.Add(int64(bytes)) > bodyBudget {
		return problem.Unavailable.New("The server has too many large requests and answers in flight.")
	}
	return nil
}

func tooLarge() error { return problem.TooLarge.New("The body is larger than %d bytes.", MaxBody) }

func unreadable(cause error) error {
	return problem.Invalid("", "The body was cut short, or arrived too slowly.").Because(cause)
}
