package httpapi

import (
	"bytes"
	"context"
	"encoding/csv"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// exportBytes is what an export reads at once, and so about what a client that stops reading keeps in memory.
const exportBytes = 256 << 10

// export sends the rest of the list. It reads a page, lets go of the database, and only then sends it,
// so a slow client holds neither a connection nor the WAL.
func (l *listing[T]) export(ctx context.Context, w http.ResponseWriter, format string) error {
	lines, rows, err := l.next(ctx, nil, '\n', defaultPage, exportBytes)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Disposition", `attachment; filename="`+l.Name+"."+format+`"`)
	w.Header().Set("Content-Type", "application/x-ndjson")
	send := func(lines []byte) error {
		_, err := w.Write(lines)
		return err
	}
	if format == "csv" {
		w.Header().Set("Content-Type", "text/csv; charset=utf-8")
		if send, err = startCSV(csv.NewWriter(w), l.view(new(T))); err != nil {
			return err
		}
	}
	for {
		if err := send(lines); err != nil || l.after == nil {
			return err
		}
		// PostgreSQL sends every row that is asked for, so after large rows it is asked for few.
		if lines, rows, err = l.next(ctx, lines[:0], '\n', min(2*rows, MaxPage), exportBytes); err != nil {
			return err
		}
	}
}

// startCSV writes a header of the members of blank, and returns the function that writes lines of JSON under it.
func startCSV(out *csv.Writer, blank any) (func(lines []byte) error, error) {
	sample, err := json.Marshal(blank)
	if err != nil {
		return nil, err
	}
	var dec jsontext.Decoder
	header, _, err := flatten(&dec, sample)
	if err != nil {
		return nil, err
	}
	return func(lines []byte) error {
		for line := range bytes.Lines(lines) {
			_, cells, err := flatten(&dec, line)
			if err != nil {
				return err
			}
			if err := out.Write(cells); err != nil {
				return err
			}
		}
		out.Flush()
		return out.Error()
	}, out.Write(header)
}

// flatten splits a JSON object into its names and its cells. Arrays and objects stay JSON.
func flatten(dec *jsontext.Decoder, object []byte) (names, cells []string, _ error) {
	dec.Reset(bytes.NewBuffer(object), jsontext.AllowDuplicateNames(true))
	if _, err := dec.ReadToken(); err != nil {
		return nil, nil, err
	}
	for dec.PeekKind() == '"' {
		name, err := dec.ReadToken()
		if err != nil {
			return nil, nil, err
		}
		names = append(names, name.String())
		value, err := dec.ReadValue()
		if err != nil {
			return nil, nil, err
		}
		cells = append(cells, cell(value))
	}
	return names, cells, nil
}

func cell(value jsontext.Value) string {
	switch value.Kind() { //nolint:exhaustive // the rest stay as they are
	case 'n':
		return ""
	case '"':
		text, _ := jsontext.AppendUnquote(nil, value) // the decoder has checked it
		return defuse(string(text))
	}
	return string(value)
}

// defuse puts an apostrophe before text that a spreadsheet would run as a formula.
func defuse(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}
