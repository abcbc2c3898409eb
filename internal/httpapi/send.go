package httpapi

import (
	"bytes"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/gzhttp"

	"orderd/problem"
)

// WriteTimeout is how long a client may leave an answer unread. A stream gets it anew with each write.
const WriteTimeout = time.Minute

// These header values are shared by all answers, and never changed.
var (
	jsonType = []string{"application/json"}
	noStore  = []string{"no-store"}
	noSniff  = []string{"nosniff"}
)

var buffers = sync.Pool{New: func() any { return bytes.NewBuffer(make([]byte, 0, 4<<10)) }}

func borrowBuffer() *bytes.Buffer {
	buffer := buffers.Get().(*bytes.Buffer) //nolint:forcetypeassert // the pool holds nothing else
	buffer.Reset()
	return buffer
}

func send(w *recorder, r *Request, a Answer) error {
	reading := r.Route.Method == http.MethodGet
	if reading {
		r.Reply["Cache-Control"], r.Reply["X-Content-Type-Options"] = noStore, noSniff
	}
	if a.Stream != nil {
		return sendStream(w, r, a.Stream, a.Live)
	}
	if a.Body != nil {
		buffer := borrowBuffer()
		defer buffers.Put(buffer)
		if err := json.MarshalWrite(buffer, a.Body); err != nil {
			return err
		}
		a.Raw = buffer.Bytes()
	}
	if err := r.reserveAnswer(len(a.Raw), reading); err != nil {
		return err
	}
	if a.Location != "" {
		r.Reply["Location"] = []string{a.Location}
	}
	if a.Replayed {
		r.Reply.Set("Idempotent-Replayed", "true")
	}
	if a.Version != 0 {
		r.Reply["Etag"] = []string{`"` + strconv.FormatInt(a.Version, 10) + `"`}
		if reading && r.hasVersion(a.Version) {
			a.Status, a.Raw = http.StatusNotModified, nil
		}
	}
	sendJSON(w, r, a.Status, a.Raw)
	return nil
}

func sendStream(w *recorder, r *Request, stream func(http.ResponseWriter) error, live bool) (err error) {
	w.streaming = true
	if live {
		return stream(w)
	}
	compress(w, r, func(w http.ResponseWriter) { err = stream(w) })
	return err
}

func sendJSON(w http.ResponseWriter, r *Request, status int, body []byte) {
	if len(body) > 0 {
		r.Reply["Content-Type"] = jsonType
		body = append(body, '\n') // for terminals
	}
	if len(body) < gzhttp.DefaultMinSize {
		write(w, status, body)
		return
	}
	r.Reply["Content-Length"] = []string{strconv.Itoa(len(body))}
	compress(w, r, func(w http.ResponseWriter) { write(w, status, body) })
}

// sendProblem counts a problem as any other answer, because a conflict carries the whole thing that it is about.
func sendProblem(w http.ResponseWriter, r *Request, p *problem.Problem) {
	held := &heldBody{ResponseWriter: w}
	p.Write(held, r.ID)
	_ = r.reserveAnswer(held.body.Len(), false) // it refuses only reads
	_, _ = held.body.WriteTo(w)                 // fails only if the client has left
}

// heldBody passes on all of an answer but its body.
type heldBody struct {
	http.ResponseWriter

	body bytes.Buffer
}

func (h *heldBody) Write(p []byte) (int, error) { return h.body.Write(p) }

func write(w http.ResponseWriter, status int, body []byte) {
	w.WriteHeader(status)
	_, _ = w.Write(body) // fails only if the client has left
}

// compressor leaves ETags alone: a version is the same however it travels.
var compressor, _ = gzhttp.NewWrapper(gzhttp.EnableZstd(false), gzhttp.CompressionLevel(1))

// compress runs write on a writer that compresses, if the client asks for that and the answer reaches 1 KiB.
func compress(w http.ResponseWriter, r *Request, write func(http.ResponseWriter)) {
	compressor(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { write(w) }))(w, r.Request)
}

// recorder notes the status that was sent.
type recorder struct {
	http.ResponseWriter

	status    int
	streaming bool
}

func (w *recorder) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *recorder) Write(p []byte) (int, error) {
	if w.status == 0 {
		w.status = http.StatusOK
	}
	if w.streaming {
		// This fails only on a closed connection, and then so does the write.
		_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(WriteTimeout))
	}
	return w.ResponseWriter.Write(p)
}

// Unwrap lets an http.ResponseController reach the connection.
func (w *recorder) Unwrap() http.ResponseWriter { return w.ResponseWriter }
