package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A greed is one caller's load, beside which a bystander is measured.
type greed struct {
	name     string
	engine   engine
	workflow string            // the built-in one, if empty
	seed     func(*site) error // optional
	// start prepares through c, which has the admin's key, and sets the load going.
	start func(g *greedyCaller, c *conn)
}

// greedy measures each load once, for twice -duration. -entries scales the large databases.
func (b *bench) greedy() error {
	const title = "A bystander beside a greedy caller, one run each"
	var rows []row
	for _, load := range b.greeds() {
		if !b.only.MatchString(title + ": " + load.name) {
			continue
		}
		measured, err := b.within(cmp.Or(load.engine, sqlite), func(at *site) (figures, error) { return b.beside(at, load) })
		if err != nil {
			return fmt.Errorf("%s: %w", load.name, err)
		}
		rows = append(rows, row{contender{name: load.name}, measured})
	}
	printRows(title, rows)
	return nil
}

func (b *bench) beside(at *site, load greed) (figures, error) {
	if load.seed != nil {
		if err := load.seed(at); err != nil {
			return nil, err
		}
	}
	orderd := b.orderd()
	if load.workflow != "" {
		file := filepath.Join(at.dir, "workflow.yaml")
		if err := os.WriteFile(file, []byte(load.workflow), 0o600); err != nil {
			return nil, err
		}
		orderd = b.orderd("--workflow", file)
	}
	return at.measure(orderd, func(s *server) (figures, error) {
		c := dial(s.addr)
		defer c.close()
		key := c.start("POST /keys").send(201, []byte(`{"name":"bystander","role":"backend"}`)).textMember("key")
		order := c.createOrder(orderBody("bystander"))

		ctx, stop := context.WithCancel(context.Background())
		g := &greedyCaller{ctx: ctx, server: s}
		defer g.running.Wait()
		defer stop()
		if load.start(g, c); c.err != nil {
			return nil, c.err
		}
		return watchBystander(s, 2*b.duration, []probe{
			{"read", requestText(fmt.Sprint("GET /orders/", order), key, "")},
			{"list", requestText("GET /orders?customer_id=bystander", key, "")},
			{"write", requestText("POST /orders", key, string(orderBody("bystander")))},
			{"/readyz", requestText("GET /readyz", "", "")},
		})
	})
}

// A probe is a request that the bystander repeats.
type probe struct{ name, request string }

// watchBystander counts refusals rather than stop at one, so that a server that fails this can be measured too.
func watchBystander(s *server, span time.Duration, probes []probe) (measured figures, _ error) {
	const pause = 5 * time.Millisecond // the bystander is not to be a load itself
	var running sync.WaitGroup
	var refused atomic.Int64
	took, failures := make([][]time.Duration, len(probes)), make([]error, len(probes))
	end := time.Now().Add(span)
	for i, p := range probes {
		running.Go(func() {
			c := dial(s.addr)
			defer c.close()
			for c.err == nil && time.Now().Before(end) {
				began := time.Now()
				if c.exchange(p.request) >= 300 {
					refused.Add(1)
				}
				took[i] = append(took[i], time.Since(began))
				time.Sleep(pause)
			}
			failures[i] = c.err
		})
	}
	running.Wait()
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	for i, p := range probes {
		measured = append(measured, latencies(p.name+" ", took[i])[1])
	}
	return append(measured, figure{"refused", float64(refused.Load())}), nil
}

func requestText(line, credential, body string, headers ...string) string {
	if credential != "" {
		headers = append(headers, "Authorization: Bearer "+credential)
	}
	head := slices.Concat([]string{line + " HTTP/1.1", "Host: localhost", fmt.Sprint("Content-Length: ", len(body))}, headers)
	return strings.Join(head, "\r\n") + "\r\n\r\n" + body
}

// exchange sends a whole request, and returns the status, whichever it is.
func (c *conn) exchange(request string) (status int) {
	if c.err == nil {
		c.start(request)
		status, c.err = c.roundTrip()
	}
	return status
}

// greedyCaller makes a load until its context ends. It does not care what it is answered.
type greedyCaller struct {
	*server

	ctx     context.Context
	running sync.WaitGroup
}

// each runs use on n connections, and closes them when use returns or the load ends.
func (g *greedyCaller) each(n int, use func(*conn)) {
	for range n {
		g.running.Go(func() {
			for g.ctx.Err() == nil {
				c := dial(g.addr)
				if c.err != nil {
					return
				}
				forget := context.AfterFunc(g.ctx, c.close)
				use(c)
				forget()
				c.close()
			}
		})
	}
}

// stall sends text on n connections, and then neither sends nor reads.
func (g *greedyCaller) stall(n int, text string) {
	g.each(n, func(c *conn) {
		_, _ = io.WriteString(c.socket, text)
		<-g.ctx.Done()
	})
}

// repeat sends the requests that next gives on n connections, each as soon as the last is answered.
func (g *greedyCaller) repeat(n int, next func() string) {
	g.each(n, func(c *conn) {
		for c.err == nil {
			c.exchange(next())
		}
	})
}
