package store

import (
	"bytes"
	"io"
	"net"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// Relay stands between a node and its PostgreSQL, on loopback.
type Relay struct {
	URL string
	// RoundTrips counts the times that a node has spoken and then been answered.
	RoundTrips atomic.Int64
	// LoseCommitReply cuts the connection, once, in place of the next answer to a COMMIT.
	LoseCommitReply atomic.Bool
}

func NewRelay(t *testing.T, source string) *Relay {
	t.Helper()
	address, err := url.Parse(source)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	server := address.Host
	address.Host = listener.Addr().String()
	r := &Relay{URL: address.String()}
	go func() {
		for node, err := listener.Accept(); err == nil; node, err = listener.Accept() {
			go r.carry(node, server)
		}
	}()
	return r
}

func (r *Relay) carry(node net.Conn, address string) {
	defer node.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	var asked atomic.Bool
	go func() {
		defer server.Close()
		_, _ = io.Copy(tap{server, func([]byte) bool { asked.Store(true); return true }}, node)
	}()
	_, _ = io.Copy(tap{node, func(answer []byte) bool {
		if asked.Swap(false) {
			r.RoundTrips.Add(1)
		}
		return !bytes.Contains(answer, []byte("COMMIT\x00")) || !r.LoseCommitReply.Swap(false)
	}}, server)
}

type tap struct {
	to   io.Writer
	pass func([]byte) bool
}

func (t tap) Write(p []byte) (int, error) {
	if !t.pass(p) {
		return 0, io.ErrClosedPipe
	}
	return t.to.Write(p)
}
