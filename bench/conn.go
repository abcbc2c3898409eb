package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"slices"
	"strconv"
	"time"
)

// connLife ends a run whose server hangs. The longest use of one connection is an export of every order.
const connLife = 15 * time.Minute

// conn is a keep-alive HTTP/1.1 client that reuses its buffers: net/http's client would take more of the
// shared cores than the server under test. The first error sticks, so a workload reads as a list of requests.
type conn struct {
	socket net.Conn
	in     *bufio.Reader
	out    []byte
	err    error

	credential string
	newKey     func(dst []byte) []byte // if set, appends an Idempotency-Key for each request

	body          []byte          // the last answer; of a chunked one, only the start
	took          time.Duration   // how long it took
	reads, writes []time.Duration // every latency since the last reset
}

func dial(addr string) *conn {
	socket, err := net.Dial("tcp", addr)
	if err != nil {
		return &conn{err: err}
	}
	return &conn{socket: socket, in: bufio.NewReader(socket), credential: adminKey, err: socket.SetDeadline(time.Now().Add(connLife))}
}

func (c *conn) close() {
	if c.socket != nil {
		c.socket.Close()
	}
}

// start begins a request with its method and the start of its path, as in "GET /orders/".
func (c *conn) start(line string) *conn {
	c.out = c.out[:0]
	return c.text(line)
}

func (c *conn) text(s string) *conn {
	c.out = append(c.out, s...)
	return c
}

func (c *conn) number(n int64) *conn {
	c.out = strconv.AppendInt(c.out, n, 10)
	return c
}

// send finishes the request and reads its answer. Any status but want is an error.
func (c *conn) send(want int, body []byte, headers ...string) *conn {
	if c.err != nil {
		return c
	}
	line := len(c.out)
	c.text(" HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ").text(c.credential)
	if c.newKey != nil {
		c.out = c.newKey(c.text("\r\nIdempotency-Key: ").out)
	}
	for _, header := range headers {
		c.text("\r\n").text(header)
	}
	c.text("\r\nContent-Length: ").number(int64(len(body))).text("\r\n\r\n")
	c.out = append(c.out, body...)

	began := time.Now()
	status, err := c.roundTrip()
	c.took = time.Since(began)
	switch {
	case err != nil:
		c.err = fmt.Errorf("%s: %w", c.out[:line], err)
	case status != want:
		c.err = fmt.Errorf("%s: status %d, want %d: %.500s", c.out[:line], status, want, c.body)
	case c.out[0] == 'G':
		c.reads = append(c.reads, c.took)
	default:
		c.writes = append(c.writes, c.took)
	}
	return c
}

func (c *conn) roundTrip() (status int, err error) {
	if _, err := c.socket.Write(c.out); err != nil {
		return 0, err
	}
	length, chunked := 0, false
	for {
		line, err := c.in.ReadSlice('\n')
		if err != nil {
			return 0, err
		}
		if len(line) <= len("\r\n") {
			break
		}
		if rest, ok := bytes.CutPrefix(line, []byte("HTTP/1.1 ")); ok {
			status = int(leadingNumber(rest))
		} else if rest, ok := bytes.CutPrefix(line, []byte("Content-Length: ")); ok {
			length = int(leadingNumber(rest))
		} else if bytes.HasPrefix(line, []byte("Transfer-Encoding: chunked")) {
			chunked = true
		}
	}
	if chunked {
		return status, c.readChunked()
	}
	c.body = slices.Grow(c.body[:0], length)[:length]
	_, err = io.ReadFull(c.in, c.body)
	return status, err
}

// readChunked keeps only the start of the answer, which may be an export of a million orders.
func (c *conn) readChunked() error {
	chunks := httputil.NewChunkedReader(c.in)
	kept := bytes.NewBuffer(c.body[:0])
	if _, err := kept.ReadFrom(io.LimitReader(chunks, 4<<20)); err != nil {
		return err
	}
	c.body = kept.Bytes()
	if _, err := io.Copy(io.Discard, chunks); err != nil {
		return err
	}
	_, err := c.in.Discard(len("\r\n"))
	return err
}

// member returns the last answer from the value of the first member of that name onwards.
func (c *conn) member(name string) []byte {
	_, rest, found := bytes.Cut(c.body, []byte(`"`+name+`":`))
	if !found && c.err == nil {
		c.err = fmt.Errorf("no %q in the answer %.500s", name, c.body)
	}
	return rest
}

func (c *conn) id() int64 { return leadingNumber(c.member("id")) }

// textMember reads a string that needs no escapes, such as a token.
func (c *conn) textMember(name string) string {
	value, _, _ := bytes.Cut(bytes.TrimPrefix(c.member(name), []byte(`"`)), []byte(`"`))
	return string(value)
}

func leadingNumber(b []byte) (n int64) {
	for _, digit := range b {
		if digit < '0' || digit > '9' {
			break
		}
		n = n*10 + int64(digit-'0')
	}
	return n
}
