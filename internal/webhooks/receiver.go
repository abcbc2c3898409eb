package webhooks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"orderd/internal/events"
)

const (
	// attemptTimeout is the least that Standard Webhooks recommends.
	attemptTimeout = 15 * time.Second
	// maxAnswer bounds the headers of an answer, and how much of its body is read to keep the connection usable.
	maxAnswer = 64 << 10
	// maxError bounds the stored text of a failure, in characters.
	maxError = 300
	// maxRetryAfter keeps one wrong header from silencing a webhook for days.
	maxRetryAfter = time.Hour
)

// receiver is the way to one webhook's URL. It has connections of its own, so it can starve no other.
type receiver struct {
	url    string
	signer *standardwebhooks.Webhook
	client *http.Client
}

func newReceiver(hook *Webhook, g guard) (*receiver, error) {
	signer, err := standardwebhooks.NewWebhook(hook.Secret)
	return &receiver{string(hook.URL), signer, &http.Client{
		Timeout:       attemptTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		// There is no Proxy: a proxy would dial on our behalf, past the guard.
		Transport: &http.Transport{
			DialContext:            (&net.Dialer{Control: g.control, Timeout: attemptTimeout}).DialContext,
			TLSHandshakeTimeout:    attemptTimeout,
			MaxIdleConnsPerHost:    lanes,
			IdleConnTimeout:        time.Minute,
			MaxResponseHeaderBytes: maxAnswer,
			DisableCompression:     true,
		},
	}}, err
}

// outcome is what came of one attempt. It is zero if none was made.
type outcome struct {
	status  int           // 0 if there was no answer
	failure string        // empty if the receiver took the event
	wait    time.Duration // what a refusal's Retry-After asked for
}

// outage reports whether the failure may be the receiver's own. Any other answer is a verdict on the one event.
func (o outcome) outage() bool {
	return o.failure != "" && (o.status == 0 || o.status == http.StatusTooManyRequests || o.status >= http.StatusInternalServerError)
}

func (r *receiver) post(ctx context.Context, e *events.Event) outcome {
	response, err := r.do(ctx, e)
	if err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err // The URL may hold a secret.
		}
		// The text may quote whatever the receiver sent.
		return outcome{failure: fmt.Sprintf("%.*s", maxError, strings.ToValidUTF8(strings.ReplaceAll(err.Error(), "\x00", ""), "?"))}
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswer)

	status := response.StatusCode
	if status/100 == 2 {
		return outcome{status: status}
	}
	failure := fmt.Sprintf("the receiver answered %d", status)
	if status/100 == 3 {
		failure += ", and redirects are not followed"
	}
	return outcome{status, failure, retryAfter(response.Header.Get("Retry-After"), time.Now())}
}

// retryAfter reads seconds or a date. Anything else asks for no wait.
func retryAfter(header string, now time.Time) time.Duration {
	if at, err := http.ParseTime(header); err == nil {
		return min(max(at.Sub(now), 0), maxRetryAfter)
	}
	seconds, _ := strconv.ParseUint(header, 10, 32) // 0 if it is no number, and the largest if it is too large
	return min(time.Duration(seconds)*time.Second, maxRetryAfter)
}

func (r *receiver) do(ctx context.Context, e *events.Event) (*http.Response, error) {
	body, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	// With the time in it, a receiver does not take a new event for a duplicate when a restored database reuses a position.
	id, now := fmt.Sprintf("evt_%d_%x", e.Position, int64(e.At)), time.Now()
	signature, err := r.signer.Sign(id, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"Content-Type":      {"application/json"},
		"User-Agent":        {"orderd"},
		"Webhook-Id":        {id},
		"Webhook-Timestamp": {strconv.FormatInt(now.Unix(), 10)},
		"Webhook-Signature": {signature},
		// This is not sent. It lets net/http try again when a kept connection turns out to have been closed.
		"Idempotency-Key": nil,
	}
	return r.client.Do(request)
}
