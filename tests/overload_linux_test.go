package tests

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

const (
	floodConnections = 2000
	// floodMemory is the most that the server may ever hold during the flood, which offers it several times as much.
	floodMemory = 384 << 20
)

// flood talks to a node over bare connections, so that it can stop in mid-request.
type flood struct {
	*harness.Cluster

	t    *testing.T
	open []net.Conn
}

func (f *flood) dial(n int) []net.Conn {
	for range n {
		conn, err := net.Dial("tcp", f.Node(0).Addr)
		require.NoError(f.t, err)
		require.NoError(f.t, conn.SetDeadline(time.Now().Add(harness.Patience)))
		f.open = append(f.open, conn)
	}
	return f.open[len(f.open)-n:]
}

func (f *flood) hangUp() {
	for _, conn := range f.open {
		conn.Close()
	}
	f.open = nil
}

func (f *flood) head(framing string) string {
	return "POST /orders HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer " + f.AdminKey + "\r\n" + framing + "\r\n\r\n"
}

func (f *flood) sized(length int) string { return f.head(fmt.Sprint("Content-Length: ", length)) }

// ask sends text on each of n new connections. The channel gives each status, or 0 where there was none.
func (f *flood) ask(n int, text string) <-chan int {
	statuses, bytes := make(chan int, n), []byte(text)
	for _, conn := range f.dial(n) {
		go conn.Write(bytes) //nolint:errcheck // a server that refuses stops reading
		go func() {
			answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
			if err != nil {
				statuses <- 0
				return
			}
			statuses <- answer.StatusCode
			answer.Body.Close()
		}()
	}
	return statuses
}

func tally(statuses <-chan int, n int) map[int]int {
	counts := map[int]int{}
	for range n {
		counts[<-statuses]++
	}
	return counts
}

func (f *flood) settle(goroutines int) {
	f.hangUp()
	harness.Eventually(f.t, "the flood's goroutines have ended", func() bool {
		return f.Admin().Get("/runtime").Want(200).Int("goroutines") <= goroutines
	})
}

// Refusals are shown to be quick without a clock: they come although their requests are never finished.
func TestOverload(t *testing.T) {
	f := &flood{Cluster: harness.Start(t, harness.SQLite, harness.Options{}), t: t}
	defer f.hangUp()
	f.Order("delivered")
	const slack = 5 // the database's pool may have grown
	idle := f.Admin().Get("/runtime").Want(200).Int("goroutines") + slack
	const order, mebibyte = `{"currency": "EUR"}`, 1 << 20

	t.Log("a write on each of many connections is made or refused, and none is lost")
	counts := tally(f.ask(floodConnections, f.sized(len(order))+order), floodConnections)
	assert.Equal(t, floodConnections, counts[201]+counts[503], counts)
	assert.Positive(t, counts[201], "a flood must not shut every write out")
	assert.Equal(t, 1+counts[201], f.QueryInt(`SELECT count(*) FROM orders`))
	f.settle(idle)

	t.Log("bodies that are too large")
	assert.Equal(t, map[int]int{413: 200}, tally(f.ask(200, f.sized(1<<30)), 200))
	endless := f.head("Transfer-Encoding: chunked") + "40000000\r\n" + strings.Repeat(" ", 2*mebibyte)
	assert.Equal(t, map[int]int{413: 8}, tally(f.ask(8, endless), 8))
	assert.Equal(t, map[int]int{431: 8}, tally(f.ask(8, f.head("Cookie: "+strings.Repeat("a", 64<<10))), 8))
	f.settle(idle)

	t.Log("bodies that would swell when they are decoded")
	var members strings.Builder
	for i := 0; members.Len() < mebibyte-100; i++ {
		fmt.Fprintf(&members, `"%x":0,`, i)
	}
	for _, body := range []string{
		`{"metadata":{` + members.String() + `"":0}}`,
		`{"metadata":` + strings.Repeat("[", mebibyte-20),
		`{"metadata":` + strings.Repeat(`{"a":`, mebibyte/5-20),
		`{"lines":[` + strings.Repeat("{},", mebibyte/3-20) + "{}]}",
		`{"lines":[` + strings.Repeat("null,", mebibyte/5-20) + "null]}",
	} {
		assert.Equal(t, map[int]int{400: 24}, tally(f.ask(24, f.sized(len(body))+body), 24), body[:20])
	}
	f.settle(idle)

	t.Log("senders that stall, in their headers or half way through a large body")
	const large, mayStay = floodConnections / 2, 100
	silent := f.dial(floodConnections - large)
	for _, conn := range silent {
		_, err := io.WriteString(conn, "POST /orders HTTP/1.1\r\nHost: sh")
		require.NoError(t, err)
	}
	assert.Equal(t, map[int]int{503: large - mayStay}, tally(f.ask(large, f.sized(mebibyte)+strings.Repeat(" ", mebibyte/2)), large-mayStay))
	f.Order("delivered")
	for _, conn := range silent {
		_, err := io.Copy(io.Discard, conn)
		require.NotErrorIs(t, err, os.ErrDeadlineExceeded, "the server never hung up")
	}
	f.settle(idle)
	f.Admin().Post("/articles", harness.M{"title": "There is room again", "body": strings.Repeat("a", mebibyte-100)}).Want(201)

	assertPeakMemory(t, f.Node(0), floodMemory)
}

func TestStalledReadersLeaveTheWALAndMemoryBounded(t *testing.T) {
	// A reader that pinned the WAL would take it to about twice its bound. Memory needs room for a collector that runs late.
	const writers, maxWAL, maxMemory = 50, 128 << 20, 160 << 20
	writes := 50_000
	if raceDetector() {
		writes = 500
	}
	c := harness.Start(t, harness.SQLite, harness.Options{})
	admin := c.Admin().Unchecked().With("Accept-Encoding", "identity")
	openStream(t, admin, "after=0")
	fillSockets(admin)
	export, err := admin.Send(t.Context(), http.MethodGet, "/articles?format=ndjson", nil)
	require.NoError(t, err)
	defer export.Body.Close()
	require.Equal(t, 200, export.StatusCode)

	article := `{"title": "Short", "body": "` + strings.Repeat("x", 1000) + `"}`
	peak := slices.Max(harness.Together(t, writers, func(int) (peak int) {
		for range writes / writers {
			admin.Post("/articles", article).Want(201)
			wal, err := os.Stat(c.DB + "-wal")
			require.NoError(t, err)
			peak = max(peak, int(wal.Size()))
		}
		return peak
	}))
	t.Logf("the WAL peaked at %d MiB", peak>>20)
	assert.Less(t, peak, maxWAL)
	assertPeakMemory(t, c.Node(0), maxMemory)
}

func raceDetector() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func assertPeakMemory(t *testing.T, node *harness.Node, limit int) {
	t.Helper()
	if raceDetector() {
		return // Its own memory is many times the server's.
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", node.PID()))
	require.NoError(t, err)
	kibibytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	require.NoError(t, err)
	t.Logf("the server's memory peaked at %d MiB", kibibytes>>10)
	assert.Less(t, kibibytes<<10, limit)
}
