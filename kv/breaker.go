package kv

import (
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// One quick failure may be a stale connection; this many in a row are an outage.
	failuresToOpen = 3
	// Soon enough that recovery is not noticed, and no burden on a store that is starting.
	probeInterval = 250 * time.Millisecond
)

var errNoAnswer = errors.New("it did not answer in time")

// breaker spares callers the wait for a store that is down. It probes in the background, where the usual half-open
// breaker would make one caller after another sit through the timeout.
type breaker struct {
	probe    func() error
	failures atomic.Int32
	cause    atomic.Pointer[error] // set while open
	stopped  chan struct{}
	stop     func()
}

func newBreaker(probe func() error) *breaker {
	stopped := make(chan struct{})
	return &breaker{probe: probe, stopped: stopped, stop: sync.OnceFunc(func() { close(stopped) })}
}

// outage returns the failure that opened the breaker, or nil while it is closed.
func (b *breaker) outage() error {
	if cause := b.cause.Load(); cause != nil {
		return *cause
	}
	return nil
}

// record counts an attempt's outcome. A timeout opens the breaker by itself, since more of them would cost seconds.
func (b *breaker) record(err error) {
	if err == nil {
		b.failures.Store(0)
		return
	}
	if b.failures.Add(1) < failuresToOpen && !errors.Is(err, errNoAnswer) {
		return
	}
	if b.cause.CompareAndSwap(nil, &err) {
		slog.Warn("the kv store is down", "error", err)
		go b.awaitRecovery()
	}
}

func (b *breaker) awaitRecovery() {
	for b.probe() != nil {
		select {
		case <-b.stopped:
			return
		case <-time.After(probeInterval):
		}
	}
	b.failures.Store(0)
	b.cause.Store(nil)
	slog.Info("the kv store is back")
}
