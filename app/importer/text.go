package importer

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxRow is the most bytes of one row, as of a request's body. Without a limit, one stray quote would read the whole file into memory.
const maxRow = 1 << 20

var errLongRow = errors.New("is longer than 1 MiB; look for a quote that is not closed, or for missing line ends")

// source reads the file from its start, and counts how far it has come.
type source struct {
	from     io.Reader
	position atomic.Int64
	// sinceRow is the bytes that were read since the last row ended.
	sinceRow int
}

// open returns the file as UTF-8 text.
func (r *run) open() (*source, *bufio.Reader) {
	s := &source{from: io.NewSectionReader(r.file, 0, r.size)}
	return s, bufio.NewReader(transform.NewReader(s, unicode.BOMOverride(transform.Nop)))
}

// checkStart returns the first character of the text. It refuses the files that no reader could make sense of.
func (r *run) checkStart() (byte, error) {
	const enough = 4096
	_, text := r.open()
	start, err := text.Peek(enough)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	switch start = bytes.TrimSpace(start); {
	case len(start) == 0:
		return 0, fmt.Errorf("%s is empty", r.File)
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return 0, fmt.Errorf("%s is a ZIP file or a workbook; unpack it, or save it as CSV UTF-8", r.File)
	case bytes.ContainsRune(start, '\r') && !bytes.ContainsRune(start, '\n'):
		return 0, fmt.Errorf("%s has the line ends of old Macs (CR); save it with LF or CRLF, as CSV UTF-8 does", r.File)
	}
	return start[0], nil
}

func (s *source) Read(p []byte) (int, error) {
	if s.sinceRow > maxRow {
		return 0, errLongRow
	}
	n, err := s.from.Read(p)
	s.position.Add(int64(n))
	s.sinceRow += n
	return n, err
}
