package lockmgr

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	// A server that has not answered this long after the wait has ended will not.
	answerTimeout = 15 * time.Second
	// No answer about a lock comes near this size.
	maxAnswer = 64 << 10
	// A server whose queue is full refuses at once, and must not be asked again as fast.
	// It is well under half of ClaimTTL, so an exclusive waiter is back before its claim ends.
	askAgainAfter = 100 * time.Millisecond
)

// Client takes leases from an orderd server.
type Client struct {
	// URL is the server's, such as http://127.0.0.1:8080.
	URL string
	// Key is an API key whose role may hold the locks.
	Key string
	// Shared asks for shared leases in place of exclusive ones.
	Shared bool
}

// Lease is a lock from a [Client].
type Lease struct {
	// Token goes into the Lock-Token header of writes to a held order.
	Token string `json:"token"`
	// Fence is higher than that of every earlier grant of the name.
	Fence int64 `json:"fence"`

	client Client
	path   string
}

// Acquire waits at most wait for the lock, which then lasts for ttl, or returns [ErrLocked].
// A wait above [MaxWait] takes several requests.
func (c Client) Acquire(ctx context.Context, name string, ttl, wait time.Duration) (*Lease, error) {
	if !ValidName(name) {
		return nil, errors.New("a lock's name is " + NameRule)
	}
	lease := &Lease{client: c, path: "/locks/" + name}
	mode := "exclusive"
	if c.Shared {
		mode = "shared"
	}
	for deadline := time.Now().Add(wait); ; wait = max(0, time.Until(deadline)) {
		part := min(wait, MaxWait)
		body := map[string]any{"ttl_ms": ttl.Milliseconds(), "wait_ms": part.Milliseconds(), "mode": mode}
		answer, err := lease.call(ctx, http.MethodPost, "", body, part)
		if err == nil {
			if json.Unmarshal(answer, lease) != nil || lease.Token == "" {
				return nil, fmt.Errorf("%s granted no token: is it an orderd server?", c.URL)
			}
			return lease, nil
		}
		if !errors.Is(err, ErrLocked) || time.Until(deadline) < askAgainAfter {
			return nil, err
		}
		select {
		case <-time.After(askAgainAfter):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Refresh makes the lease last for ttl from now, or returns [ErrLost].
func (l *Lease) Refresh(ctx context.Context, ttl time.Duration) error {
	_, err := l.call(ctx, http.MethodPost, "/refresh", map[string]any{"ttl_ms": ttl.Milliseconds()}, 0)
	return err
}

// Release frees the lease, or returns [ErrLost].
func (l *Lease) Release(ctx context.Context) error {
	_, err := l.call(ctx, http.MethodDelete, "", nil, 0)
	return err
}

func (l *Lease) call(ctx context.Context, method, suffix string, body map[string]any, wait time.Duration) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, wait+answerTimeout)
	defer cancel()
	var payload bytes.Buffer
	if body != nil {
		if err := json.MarshalWrite(&payload, body); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(l.client.URL, "/")+l.path+suffix, &payload)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+l.client.Key)
	req.Header.Set("Content-Type", "application/json")
	if l.Token != "" {
		req.Header.Set("Lock-Token", l.Token)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswer))
	if err != nil || resp.StatusCode < http.StatusMultipleChoices {
		return answer, err
	}
	return nil, refusal(resp.Status, answer)
}

func refusal(status string, answer []byte) error {
	var problem struct {
		Type   string `json:"type"`
		Detail string `json:"detail"`
	}
	switch err := json.Unmarshal(answer, &problem); {
	case err != nil:
		return fmt.Errorf("the server answered %s", status)
	case problem.Type == "/problems/locked":
		return ErrLocked
	case problem.Type == "/problems/lock-lost":
		return ErrLost
	default:
		return fmt.Errorf("the server answered %s: %s", status, problem.Detail)
	}
}
