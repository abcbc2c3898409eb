// Package yamlfile reads YAML that people write by hand, and reports each mistake as "file:line: what to change".
package yamlfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"go.yaml.in/yaml/v4"
)

// MaxSize is a hundred times a large workflow; a file beyond it was named by mistake.
const MaxSize = 1 << 20

// Load returns a file's bytes, or just enough of them for [Reader.Document] to refuse it as too large.
func Load(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxSize+1))
}

// Reader takes values out of YAML nodes. It notes a mistake and goes on, so that one run reports them all.
// A nil node is a key that was left out, and reads as empty.
type Reader struct {
	// File is the name that mistakes are reported under.
	File string

	faults []fault
}

type fault struct {
	line    int
	message string
}

// Failf notes a mistake.
func (r *Reader) Failf(line int, format string, args ...any) {
	r.faults = append(r.faults, fault{max(line, 1), fmt.Sprintf(format, args...)})
}

// Mistakes counts those noted so far.
func (r *Reader) Mistakes() int { return len(r.faults) }

// Err returns the mistakes in file order, one a line, or nil.
func (r *Reader) Err() error {
	slices.SortStableFunc(r.faults, func(a, b fault) int { return cmp.Compare(a.line, b.line) })
	errs := make([]error, len(r.faults))
	for i, f := range r.faults {
		errs[i] = fmt.Errorf("%s:%d: %s", r.File, f.line, f.message)
	}
	return errors.Join(errs...)
}

// Document returns the root of a file in UTF-8 or UTF-16, or nil if it is empty.
func (r *Reader) Document(src []byte) *yaml.Node {
	if len(src) > MaxSize {
		r.Failf(1, "the file is larger than 1 MiB; is it the right one?")
		return nil
	}
	var documents []yaml.Node
	if err := yaml.Load(src, &documents, yaml.WithAllDocuments()); err != nil {
		line, message := explainYAML(err, src)
		r.Failf(line, "not valid YAML: %s", message)
		return nil
	}
	var root *yaml.Node
	for _, document := range documents {
		for _, n := range document.Content {
			if root == nil {
				root = resolve(n)
			} else if resolve(n) != nil {
				r.Failf(n.Line, "a second YAML document starts here; remove the --- above")
			}
		}
	}
	return root
}

func explainYAML(err error, src []byte) (line int, message string) {
	e, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return 1, err.Error()
	}
	if e.Stage == yaml.ReaderStage { // which knows only the offset
		return 1 + bytes.Count(src[:min(e.Mark.Index, len(src))], []byte("\n")), e.Message + "; save the file as plain text in UTF-8"
	}
	message = e.Message
	if e.ContextMsg != "" {
		message += fmt.Sprintf(" %s that starts on line %d", e.ContextMsg, e.ContextMark.Line)
	}
	if bytes.ContainsAny(src, "\t\u00a0") {
		message += "; the file has tabs or no-break spaces, where YAML wants plain spaces"
	}
	return e.Mark.Line, message
}
