package server

import (
	"bufio"
	"io"
	"sync"
	"time"
)

const (
	logBuffer = 64 << 10
	// logDelay is how long a line may wait for others, and so the most that a kill -9 can cost the log.
	logDelay = 50 * time.Millisecond
)

// logWriter gathers lines, as a system call for each would cost a tenth of a request.
type logWriter struct {
	mu     sync.Mutex
	out    io.Writer
	buffer *bufio.Writer
}

func newLogWriter(out io.Writer) *logWriter {
	return &logWriter{out: out, buffer: bufio.NewWriterSize(out, logBuffer)}
}

func (l *logWriter) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(line) > l.buffer.Available() {
		l.flushLocked() // keeps lines whole
	}
	if l.buffer.Buffered() == 0 {
		time.AfterFunc(logDelay, l.flush)
	}
	return l.buffer.Write(line)
}

func (l *logWriter) flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.flushLocked()
}

func (l *logWriter) flushLocked() {
	if l.buffer.Flush() != nil {
		l.buffer.Reset(l.out) // or one full disk would end the log for good
	}
}
