package tests

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

const (
	// busySlack is added to a promised time, for a busy machine. It keeps 5 s apart from the 10 s timeouts, and 10 s from 15 s.
	busySlack = 4 * time.Second
	exitTime  = 5 * time.Second
)

// beginWrite sends the headers of a POST /orders and returns once the handler waits for the body, newOrderBody.
func beginWrite(t *testing.T, c *harness.Cluster) (net.Conn, *bufio.Reader) {
	t.Helper()
	conn, err := net.Dial("tcp", c.Node(0).Addr)
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(harness.Patience)))
	_, err = fmt.Fprintf(conn, "POST /orders HTTP/1.1\r\nHost: orderd\r\nAuthorization: Bearer %s\r\n"+
		"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n", c.AdminKey, len(newOrderBody))
	require.NoError(t, err)
	answers := bufio.NewReader(conn)
	require.Equal(t, http.StatusContinue, readStatus(t, answers))
	return conn, answers
}

func readStatus(t *testing.T, answers *bufio.Reader) int {
	t.Helper()
	answer, err := http.ReadResponse(answers, nil)
	require.NoError(t, err)
	require.NoError(t, answer.Body.Close())
	return answer.StatusCode
}

func TestSIGTERMAnswersWritesInFlightAndClosesStreams(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Nodes: 1}, func(t *testing.T, c *harness.Cluster) {
		node := c.Node(0)
		stream, err := c.Admin().Send(t.Context(), http.MethodGet, "/events/stream", nil)
		require.NoError(t, err)
		defer stream.Body.Close()
		require.Equal(t, 200, stream.StatusCode)
		conn, answers := beginWrite(t, c)

		node.Signal(syscall.SIGTERM)
		signalled := time.Now()
		_, err = io.Copy(io.Discard, stream.Body)
		require.NoError(t, err, "the stream ends in good order")
		harness.Eventually(t, "it takes no new connection", func() bool { return c.Anonymous().MayFail().Get("/healthz").Err != nil })
		_, err = io.WriteString(conn, newOrderBody)
		require.NoError(t, err)
		require.Equal(t, 201, readStatus(t, answers))
		require.Zero(t, node.Wait())
		require.Less(t, time.Since(signalled), exitTime+busySlack)

		node.Start()
		require.Len(t, c.Admin().All("/orders"), 1)
	})
}

func TestSIGTERMDoesNotWaitForAClientThatStalls(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	_, answers := beginWrite(t, c)
	signalled := time.Now()
	require.Zero(t, c.Node(0).Terminate())
	require.Less(t, time.Since(signalled), exitTime+busySlack)

	// Had it waited for the body's own timeout, it would have answered 400.
	_, err := answers.ReadByte()
	require.Error(t, err)
}
