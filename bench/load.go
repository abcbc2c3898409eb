package main

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// A workload prepares connection number n, untimed, and returns the step that it then repeats.
// Connections are prepared one after another, from 0.
type workload func(c *conn, n int) (step func())

// loaded measures a workload on a new server with an empty database.
func (b *bench) loaded(e engine, p program, work workload) trial {
	return b.fresh(e, p, func(s *server, conns int) (figures, error) { return b.load(s, conns, work, b.wait) })
}

func (b *bench) fresh(e engine, p program, use func(s *server, conns int) (figures, error)) trial {
	return func(conns int) (figures, error) {
		return b.within(e, func(at *site) (figures, error) {
			return at.measure(p, func(s *server) (figures, error) { return use(s, conns) })
		})
	}
}

func (b *bench) wait() error {
	time.Sleep(b.duration)
	return nil
}

// load runs a closed loop on each connection, and measures from the end of a warm-up until `during` returns.
func (b *bench) load(s *server, conns int, work workload, during func() error) (figures, error) {
	clients, steps := make([]*conn, conns), make([]func(), conns)
	for n := range conns {
		clients[n] = dial(s.addr)
		defer clients[n].close()
		steps[n] = work(clients[n], n)
	}

	var stop atomic.Bool
	var running sync.WaitGroup
	from := time.Now().Add(b.duration / 2) // a new server spends its first second growing its heap and its WAL
	for n, c := range clients {
		running.Go(func() {
			for c.err == nil && time.Now().Before(from) {
				steps[n]()
			}
			c.reads, c.writes = c.reads[:0], c.writes[:0]
			for c.err == nil && !stop.Load() {
				steps[n]()
			}
		})
	}
	time.Sleep(time.Until(from))
	err := during()
	stop.Store(true)
	running.Wait()
	elapsed := time.Since(from)

	var reads, writes []time.Duration
	for _, c := range clients {
		err = cmp.Or(err, c.err)
		reads, writes = append(reads, c.reads...), append(writes, c.writes...)
	}
	if err != nil {
		return nil, err
	}
	return summarize(reads, writes, elapsed)
}

func summarize(reads, writes []time.Duration, elapsed time.Duration) (figures, error) {
	rate := float64(len(reads)+len(writes)) / elapsed.Seconds()
	switch {
	case rate == 0:
		return nil, errors.New("no request was answered in time: raise -duration")
	case len(reads) == 0:
		return append(figures{{"writes/s", rate}}, latencies("", writes)...), nil
	case len(writes) == 0:
		return append(figures{{"reads/s", rate}}, latencies("", reads)...), nil
	default:
		return slices.Concat(figures{{"requests/s", rate}}, latencies("read ", reads), latencies("write ", writes)), nil
	}
}

func latencies(prefix string, sample []time.Duration) figures {
	slices.Sort(sample)
	return figures{
		{prefix + "p50 ms", milliseconds(sample[len(sample)/2])},
		{prefix + "p99 ms", milliseconds(sample[len(sample)*99/100])},
	}
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// burst takes a fixed number of steps on each connection.
func burst(s *server, conns, steps int, work workload) error {
	var group errgroup.Group
	for n := range conns {
		c := dial(s.addr)
		step := work(c, n)
		group.Go(func() error {
			defer c.close()
			for range steps {
				step()
			}
			return c.err
		})
	}
	return group.Wait()
}
