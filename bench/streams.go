package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

const (
	idleStreams  = 1000
	delaySamples = 100
	// Writes come after a random pause of up to this, so that they fall into step with no node's polling.
	delayPause = 100 * time.Millisecond
)

// besideIdleStreams opens an editor's streams, which may read no event of an order.
func (b *bench) besideIdleStreams(s *server, conns int) (figures, error) {
	c := dial(s.addr)
	defer c.close()
	editor := c.start("POST /keys").send(201, []byte(`{"name":"editor","role":"editor"}`)).textMember("key")
	if c.err != nil {
		return nil, c.err
	}
	streams := make([]io.ReadCloser, idleStreams)
	for i := range streams {
		var err error
		if streams[i], err = openStream(s.addr, editor); err != nil {
			return nil, err
		}
		defer streams[i].Close()
	}
	measured, err := b.load(s, conns, lifecycle, b.wait)

	// A stream that had been dropped would have cost nothing.
	c.start("POST /articles").send(201, []byte(`{"title":"Still there?"}`))
	if err = cmp.Or(err, c.err); err != nil {
		return nil, err
	}
	for _, stream := range streams {
		if event, err := nextEvent(stream); !strings.Contains(event, "article.created") {
			return nil, errors.Join(fmt.Errorf("a stream's first event is %q, want the article's", event), err)
		}
	}
	return measured, nil
}

func openStream(addr, credential string) (io.ReadCloser, error) {
	request, err := http.NewRequest(http.MethodGet, "http://"+addr+"/events/stream?after=0", nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+credential)
	answer, err := (&http.Client{Timeout: connLife}).Do(request)
	if err != nil {
		return nil, err
	}
	if answer.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("GET /events/stream: %s", answer.Status), answer.Body.Close())
	}
	return answer.Body, nil
}

// nextEvent may read past the event, unless stream is a bufio.Reader.
func nextEvent(stream io.Reader) (string, error) {
	lines := bufio.NewReader(stream)
	for {
		if line, err := lines.ReadString('\n'); err != nil || strings.HasPrefix(line, "data:") {
			return line, err
		}
	}
}

// streamDelay times writes to one server, from their start until their event arrives in a stream of the other.
func streamDelay(writer, reader *server) (figures, error) {
	stream, err := openStream(reader.addr, adminKey)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	c, lines := dial(writer.addr), bufio.NewReader(stream)
	defer c.close()
	delays := make([]time.Duration, delaySamples)
	for i := range delays {
		time.Sleep(rand.N(delayPause))
		began := time.Now()
		if c.start("POST /articles").send(201, []byte(`{"title":"News"}`)); c.err != nil {
			return nil, c.err
		}
		if _, err := nextEvent(lines); err != nil {
			return nil, err
		}
		delays[i] = time.Since(began)
	}
	return latencies("", delays), nil
}

func (b *bench) delayAcrossNodes(first *server, _ int) (measured figures, err error) {
	err = first.serve(b.orderd(), func(second *server) error {
		measured, err = streamDelay(first, second)
		return err
	})
	return measured, err
}
