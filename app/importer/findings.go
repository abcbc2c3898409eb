package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"orderd/problem"
)

// maxListed is enough faults to see what is wrong with a file. Past that they only repeat.
const maxListed = 100

// findings are what the check has to say. A fault keeps an order or a SKU from being stored, and a note does not.
type findings struct{ faults, notes listing }

type listing struct {
	first []rowError
	count int
}

// rowError is something about one row of the file. Rows are numbered as a spreadsheet shows them.
type rowError struct {
	row  int
	text string
}

func (e rowError) Error() string { return fmt.Sprintf("row %d: %s", e.row, e.text) }

func atRow(row int, format string, args ...any) rowError {
	return rowError{row, fmt.Sprintf(format, args...)}
}

func (l *listing) add(e rowError) {
	if l.count++; len(l.first) < maxListed {
		l.first = append(l.first, e)
	}
}

// fault lists each thing that err says is wrong. row is for an error that does not name its own.
func (f *findings) fault(row int, err error) {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range several.Unwrap() {
			f.fault(row, err)
		}
		return
	}
	if own, ok := errors.AsType[rowError](err); ok {
		f.faults.add(own)
		return
	}
	members, ok := problem.From(err).Members["errors"].([]problem.Fault)
	if !ok {
		f.faults.add(rowError{row, err.Error()})
	}
	for i := range members {
		f.faults.add(rowError{row, problem.InvalidAll(members[i:]).Detail})
	}
}

func (f *findings) write(out io.Writer) {
	f.notes.write(out, "note: ", "notes")
	f.faults.write(out, "", "errors")
}

func (l *listing) write(out io.Writer, prefix, plural string) {
	slices.SortStableFunc(l.first, func(a, b rowError) int { return cmp.Compare(a.row, b.row) })
	for _, e := range l.first {
		fmt.Fprintln(out, prefix+e.Error())
	}
	if more := l.count - len(l.first); more > 0 {
		fmt.Fprintf(out, "... and %d more %s\n", more, plural)
	}
}

// counted writes a number with its noun.
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// skipped ends a result with what was left out. known continues a number, like "that the database has already".
func skipped(already int, known string, invalid int) (text string) {
	if already > 0 {
		text += fmt.Sprintf(" Skipped %d %s.", already, known)
	}
	if invalid > 0 {
		text += fmt.Sprintf(" Skipped %d with errors.", invalid)
	}
	return text
}
