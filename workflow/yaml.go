package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A name goes into URLs, metric labels and diagrams as it is.
var validName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

// fault is one mistake in a file.
type fault struct {
	file    string
	line    int
	message string
}

func (f *fault) Error() string { return fmt.Sprintf("%s:%d: %s", f.file, f.line, f.message) }

// reader takes values out of YAML nodes. It notes a mistake and goes on, so that one run reports them all.
// A nil node is a key that was left out, and reads as empty.
type reader struct {
	file   string
	faults []*fault
}

// entry is a key of a mapping with its value.
type entry struct{ key, value *yaml.Node }

func (r *reader) failf(line int, format string, args ...any) {
	r.faults = append(r.faults, &fault{r.file, max(line, 1), fmt.Sprintf(format, args...)})
}

func (r *reader) err() error {
	slices.SortStableFunc(r.faults, func(a, b *fault) int { return cmp.Compare(a.line, b.line) })
	errs := make([]error, len(r.faults))
	for i, f := range r.faults {
		errs[i] = f
	}
	return errors.Join(errs...)
}

// resolve follows an alias, and turns an empty value into an absent one.
func resolve(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if n == nil || n.ShortTag() == "!!null" {
		return nil
	}
	return n
}

// entries returns a mapping's entries in file order.
func (r *reader) entries(n *yaml.Node, what string) []entry {
	if n == nil {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		r.failf(n.Line, "%s must be a mapping, written as key: value", what)
		return nil
	}
	var entries []entry
	lines := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := pair[0]
		if first, seen := lines[key.Value]; seen {
			r.failf(key.Line, "%s has %q twice, first on line %d; remove or rename one", what, key.Value, first)
			continue
		}
		lines[key.Value] = key.Line
		entries = append(entries, entry{key, resolve(pair[1])})
	}
	return entries
}

// fields reads a mapping with fixed keys, which starts on the given line.
func (r *reader) fields(n *yaml.Node, line int, what string, required []string, optional ...string) map[string]*yaml.Node {
	known := slices.Concat(required, optional)
	fields := map[string]*yaml.Node{}
	for _, e := range r.entries(n, what) {
		switch {
		case slices.Contains(known, e.key.Value):
			fields[e.key.Value] = e.value
		case e.value == nil && n.Style&yaml.FlowStyle != 0:
			r.failf(e.key.Line, "unknown key %q in %s; inside { }, put quotes around text that has a comma", e.key.Value, what)
		default:
			r.failf(e.key.Line, "unknown key %q in %s; use one of: %s", e.key.Value, what, strings.Join(known, ", "))
		}
	}
	for _, key := range required {
		if fields[key] == nil && (n == nil || n.Kind == yaml.MappingNode) {
			r.failf(line, "%s needs %q", what, key)
		}
	}
	return fields
}

// items returns a list's items. A lone value counts as a list of one.
func (r *reader) items(n *yaml.Node, what string) []*yaml.Node {
	if n == nil {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	var items []*yaml.Node
	for _, item := range n.Content {
		if value := resolve(item); value != nil {
			items = append(items, value)
		} else {
			r.failf(item.Line, "%s has an empty item; remove it", what)
		}
	}
	return items
}

// text returns a scalar. It returns "" only for an absent node or after noting a mistake.
func (r *reader) text(n *yaml.Node, what string) string {
	switch {
	case n == nil:
	case n.Style&yaml.TaggedStyle != 0 || n.Tag == "!":
		// Otherwise `! a` would lose its negation without a word.
		r.failf(n.Line, "%s starts with !, which YAML reads as a tag; put quotes around it", what)
	case n.Kind != yaml.ScalarNode:
		r.failf(n.Line, "%s must be a single value; put quotes around text that starts with [ or {", what)
	case strings.TrimSpace(n.Value) == "":
		r.failf(n.Line, "%s is blank; give it a value", what)
	default:
		return strings.TrimSpace(n.Value)
	}
	return ""
}

func (r *reader) name(n *yaml.Node, what string) string {
	name := r.text(n, what)
	if name != "" && !validName.MatchString(name) {
		r.failf(n.Line, "%q cannot be %s; start with a letter, and use at most 64 of A-Z a-z 0-9 _ -", name, what)
	}
	return name
}

// choice returns a scalar that must be one of known.
func (r *reader) choice(n *yaml.Node, what string, known []string) string {
	value := r.text(n, "the "+what)
	if value != "" && !slices.Contains(known, value) {
		r.failf(n.Line, "unknown %s %q; use one of: %s", what, value, strings.Join(known, ", "))
	}
	return value
}

func (r *reader) choices(n *yaml.Node, what string, known []string) []string {
	items := r.items(n, "the list of "+what+"s")
	values := make([]string, 0, len(items))
	for _, item := range items {
		value := r.choice(item, what, known)
		if value != "" && slices.Contains(values, value) {
			r.failf(item.Line, "%s %q is listed twice; remove one", what, value)
		}
		values = append(values, value)
	}
	return values
}
