package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// callTimeout is far above orderd's own wait for a lock, so it only ends a call that is lost.
const callTimeout = 30 * time.Second

// errRefused means that nothing changed, and that a repeat would not help. After any other error, repeat with the same key.
var errRefused = errors.New("refused")

// client calls orderd with a key. A key never goes to a browser.
type client struct{ url, key string }

// call sends a request such as "POST /orders", and reads the answer into result.
func (c client) call(ctx context.Context, route, idempotencyKey string, body, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()

	var sent bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&sent).Encode(body); err != nil {
			return err
		}
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, &sent)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.key)
	if idempotencyKey != "" {
		request.Header.Set("Idempotency-Key", idempotencyKey)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		problem, _ := io.ReadAll(response.Body)
		if response.StatusCode < http.StatusInternalServerError && response.Header.Get("Retry-After") == "" {
			return fmt.Errorf("%s: %w: %s", route, errRefused, problem)
		}
		return fmt.Errorf("%s: %s", route, problem)
	}
	return json.NewDecoder(response.Body).Decode(result)
}
