package importer

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxTitleRows is how far down the header may be.
const maxTitleRows = 20

var errNoHeader = errors.New("no header")

// table reads a CSV file as spreadsheets save it.
type table struct {
	*source

	csv    *csv.Reader
	header []string
	// columns has the place of each column by its plain name.
	columns   map[string]int
	headerRow int
	// breaks counts the line breaks inside cells so far, which start no row.
	breaks int
}

// cells is one row of a table.
type cells struct {
	Row    int
	Values []string
}

// plain is a column's name without what people vary: On_hand and "on hand" are the same.
func plain(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(name, "_", " "))), " ")
}

// openTable reads up to the header, which is the first row that has the column key.
func (r *run) openTable(key string) (*table, error) {
	for _, separator := range ",;\t|" {
		from, text := r.open()
		t := &table{source: from, csv: csv.NewReader(text)}
		// A quote inside a cell, as in 12" Pizza, is taken as it is. checkShape finds one that is not closed.
		t.csv.Comma, t.csv.FieldsPerRecord, t.csv.LazyQuotes = separator, -1, true
		t.csv.TrimLeadingSpace = separator != '\t'
		for range maxTitleRows {
			row, err := t.read()
			if err != nil {
				break
			}
			if slices.ContainsFunc(row.Values, func(name string) bool { return plain(name) == key }) {
				return t, t.setHeader(row)
			}
		}
	}
	return nil, errNoHeader
}

func (t *table) setHeader(row cells) error {
	t.header, t.headerRow, t.columns = row.Values, row.Row, map[string]int{}
	for i, name := range row.Values {
		if t.has(plain(name)) {
			return atRow(row.Row, "two columns are named %q; remove one", name)
		}
		if name != "" {
			t.columns[plain(name)] = i
		}
	}
	return nil
}

func (t *table) has(column string) bool {
	_, found := t.columns[column]
	return found
}

func (t *table) read() (cells, error) {
	values, err := t.csv.Read()
	if len(values) == 0 {
		return cells{}, err
	}
	line, _ := t.csv.FieldPos(0)
	row := cells{Row: line - t.breaks, Values: values}
	if err != nil {
		return row, atRow(row.Row, "%v", err)
	}
	for i, value := range values {
		if value != "" {
			t.breaks += strings.Count(value, "\n")
			values[i] = strings.TrimSpace(value)
		}
	}
	t.sinceRow = 0
	return row, nil
}

// each calls fn for every row but those that are blank, and those that repeat the header, as where exports were joined.
func (t *table) each(fn func(cells) error) error {
	for {
		row, err := t.read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && slices.ContainsFunc(row.Values, filled) && !slices.Equal(row.Values, t.header) {
			err = fn(row)
		}
		if err != nil {
			return err
		}
	}
}

func filled(value string) bool { return value != "" }

// cell is blank if the table or the row lacks the column.
func (t *table) cell(row cells, column string) string {
	if i, found := t.columns[column]; found && i < len(row.Values) {
		return row.Values[i]
	}
	return ""
}

// checkShape refuses a row whose cells may not be under their headings, or that is not text.
func (t *table) checkShape(row cells) error {
	width := len(t.header)
	if len(row.Values) < width || slices.ContainsFunc(row.Values[width:], filled) {
		return atRow(row.Row, "has %s, but the header has %d; look for a missing quote or separator, or a file that was cut off",
			counted(len(row.Values), "cell"), width)
	}
	for i, value := range row.Values {
		switch {
		case value == "":
		case !utf8.ValidString(value) || strings.ContainsRune(value, 0):
			return atRow(row.Row, "%s is not UTF-8 text; save the file as CSV UTF-8", t.header[i])
		case t.holdsRows(value):
			return atRow(row.Row, "%s seems to hold the next rows; look for a quote that is not closed", t.header[i])
		}
	}
	return nil
}

// holdsRows reports whether a cell has a further line, and enough separators after that line's start for a whole row.
func (t *table) holdsRows(value string) bool {
	_, rest, several := strings.Cut(value, "\n")
	return several && strings.Count(rest, string(t.csv.Comma)) >= len(t.header)-1
}

// reading takes values from the rows of a table, and collects what is wrong with them.
type reading struct {
	*table

	faults []error
}

func (r *reading) fail(row cells, column, format string, args ...any) {
	heading, why := r.header[r.columns[column]], fmt.Sprintf(format, args...)
	r.faults = append(r.faults, atRow(row.Row, "%s is %.60q: %s", heading, r.cell(row, column), why))
}

func (r *reading) err() error { return errors.Join(r.faults...) }
