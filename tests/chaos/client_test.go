package chaos

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"orderd/tests/harness"
)

const (
	// repeatPause keeps clients that wait for a restart from taking the processor that it needs.
	repeatPause = 40 * time.Millisecond
	// twinAfter is when a client loses patience and repeats a write that is still under way, as one with a timeout does.
	twinAfter = 250 * time.Millisecond
)

type request struct {
	method, path string
	body         any
	token        string // Lock-Token
	key          string // Idempotency-Key and X-Request-Id, by which the feed names the write
	event        string // the name of the event that the write adds exactly one of, if it is accepted
	mayIdle      bool   // it may be accepted with nothing left to do, and then adds none
}

type answer struct {
	status           int // 0 if there was none
	body             []byte
	replayed         bool
	called, returned time.Duration // since the run began
}

func (a answer) accepted() bool { return a.status/100 == 2 }
func (a answer) unknown() bool  { return a.status == 0 || a.status >= http.StatusInternalServerError }
func (a answer) String() string { return fmt.Sprintf("%d %s", a.status, a.body) }

func (a answer) refusal() string {
	if a.accepted() || a.unknown() {
		return ""
	}
	var problem struct {
		Type string `json:"type"`
	}
	_ = json.Unmarshal(a.body, &problem) // anything else has the code ".", which no model accepts
	return path.Base(problem.Type)
}

func (r *run) parse(a answer) (body members) {
	if !a.unknown() && a.status != http.StatusNoContent {
		if err := json.Unmarshal(a.body, &body); err != nil {
			r.fail("%v: %s", err, a)
		}
	}
	return body
}

// send makes one attempt. It never hangs up, so the node is done with the request, or dead, when it returns.
func (r *run) send(req request) answer {
	client := r.admin
	if req.key != "" {
		client = client.With("Idempotency-Key", req.key).With("X-Request-Id", req.key)
	}
	if req.token != "" {
		client = client.With("Lock-Token", req.token)
	}
	ctx, cancel := context.WithTimeout(r.ctx, harness.Patience)
	defer cancel()
	a := answer{called: time.Since(r.began)}
	if response, err := client.Send(ctx, req.method, req.path, req.body); err == nil {
		defer response.Body.Close()
		if a.body, err = io.ReadAll(response.Body); err == nil {
			a.status, a.replayed = response.StatusCode, response.Header.Get("Idempotent-Replayed") == "true"
		}
	}
	a.returned = time.Since(r.began)
	if ctx.Err() != nil {
		r.fail("%s %s hung", req.method, req.path)
	}
	if a.unknown() && a.status != 0 && a.status != http.StatusServiceUnavailable {
		r.fail("an outage must show as 503, but %s %s got %s", req.method, req.path, a)
	}
	return a
}

// persist repeats try until judge finds an outcome. orderd must recover from every fault unaided.
// The faults' own time does not count: on a busy machine, restarting everything can take half a minute.
func (r *run) persist(req request, try func() []answer, judge func(request, []answer) (answer, bool)) answer {
	var story strings.Builder
	for began := r.calm.read(); ; time.Sleep(repeatPause) {
		answers := try()
		outcome, final := judge(req, answers)
		if final || r.ctx.Err() != nil {
			return outcome
		}
		for _, a := range answers {
			fmt.Fprintf(&story, "%v to %v: %s\n", a.called.Round(time.Millisecond), a.returned.Round(time.Millisecond), a)
		}
		if r.calm.read()-began > harness.Patience {
			r.fail("%s %s never got an outcome:\n%s", req.method, req.path, &story)
		}
	}
}

func (r *run) read(req request) answer {
	return r.persist(req, func() []answer { return []answer{r.send(req)} },
		func(_ request, only []answer) (answer, bool) { return only[0], !only[0].unknown() })
}

// write repeats a request under one key until its outcome is known. The operation lasts from the first attempt to that.
func (r *run) write(req request, twin bool) answer {
	req.key = strconv.FormatInt(r.keys.Add(1), 10)
	called := time.Since(r.began)
	outcome := r.persist(req, func() []answer { return r.attempts(req, twin) }, r.judge)
	outcome.called = called
	if outcome.accepted() && req.event != "" {
		r.receipts.add(req.key, receipt{req.event, req.mayIdle})
	}
	return outcome
}

// attempts sends a write, and a twin of it if asked to or if the first is slow. It returns the answers as they came.
func (r *run) attempts(req request, twin bool) []answer {
	answers := make(chan answer, 2)
	send := func() { answers <- r.send(req) }
	go send()
	if !twin {
		select {
		case a := <-answers:
			return []answer{a}
		case <-time.After(twinAfter):
		}
	}
	go send()
	return []answer{<-answers, <-answers}
}

// judge finds the outcome in the answers to attempts that overlapped. A refusal does not use up the key,
// so it is the outcome only if no other attempt may have got through. `locked` only asks for another try.
func (r *run) judge(req request, answers []answer) (outcome answer, final bool) {
	outcome, doubt := answers[0], false
	for _, a := range answers {
		if a.replayed {
			r.replays.Add(1)
		}
		switch {
		case a.unknown():
			r.unknowns.Add(1)
			doubt = true
		case !outcome.accepted() && a.refusal() != "locked":
			outcome = a
		case a.accepted() && (a.status != outcome.status || !bytes.Equal(a.body, outcome.body)):
			r.fail("%s %s got two answers under one key:\n%s\n%s", req.method, req.path, outcome, a)
		}
	}
	return outcome, outcome.accepted() || !doubt && outcome.refusal() != "locked"
}
