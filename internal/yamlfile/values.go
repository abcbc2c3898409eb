package yamlfile

import (
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

// Entry is a key of a mapping with its value, which is nil if it is empty.
type Entry struct{ Key, Value *yaml.Node }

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

// Entries returns a mapping's entries in file order.
func (r *Reader) Entries(n *yaml.Node, what string) []Entry {
	if n == nil {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		r.Failf(n.Line, "%s must be a mapping, written as key: value", what)
		return nil
	}
	var entries []Entry
	lines := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := pair[0]
		if first, seen := lines[key.Value]; seen {
			r.Failf(key.Line, "%s has %q twice, first on line %d; remove or rename one", what, key.Value, first)
			continue
		}
		lines[key.Value] = key.Line
		entries = append(entries, Entry{key, resolve(pair[1])})
	}
	return entries
}

// Fields reads a mapping with fixed keys, which starts on the given line.
func (r *Reader) Fields(n *yaml.Node, line int, what string, required []string, optional ...string) map[string]*yaml.Node {
	known := slices.Concat(required, optional)
	fields := map[string]*yaml.Node{}
	for _, e := range r.Entries(n, what) {
		switch {
		case slices.Contains(known, e.Key.Value):
			fields[e.Key.Value] = e.Value
		case e.Value == nil && n.Style&yaml.FlowStyle != 0:
			r.Failf(e.Key.Line, "unknown key %q in %s; inside { }, put quotes around text that has a comma", e.Key.Value, what)
		default:
			r.Failf(e.Key.Line, "unknown key %q in %s; use one of: %s", e.Key.Value, what, strings.Join(known, ", "))
		}
	}
	for _, key := range required {
		if fields[key] == nil && (n == nil || n.Kind == yaml.MappingNode) {
			r.Failf(line, "%s needs %q", what, key)
		}
	}
	return fields
}

// Items returns a list's items. A lone value counts as a list of one.
func (r *Reader) Items(n *yaml.Node, what string) []*yaml.Node {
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
			r.Failf(item.Line, "%s has an empty item; remove it", what)
		}
	}
	return items
}

// Text returns a scalar. It returns "" only for an absent node or after noting a mistake.
func (r *Reader) Text(n *yaml.Node, what string) string {
	switch {
	case n == nil:
	case n.Style&yaml.TaggedStyle != 0 || n.Tag == "!":
		// Otherwise `! a` would lose its negation without a word.
		r.Failf(n.Line, "%s starts with !, which YAML reads as a tag; put quotes around it", what)
	case n.Kind != yaml.ScalarNode:
		r.Failf(n.Line, "%s must be a single value; put quotes around text that starts with [ or {", what)
	case strings.TrimSpace(n.Value) == "":
		r.Failf(n.Line, "%s is blank; give it a value", what)
	default:
		return strings.TrimSpace(n.Value)
	}
	return ""
}

// Duration returns a length of time of a millisecond or more.
func (r *Reader) Duration(n *yaml.Node, what string) time.Duration {
	text := r.Text(n, what)
	d, err := time.ParseDuration(text)
	if text != "" && (err != nil || d < time.Millisecond) {
		r.Failf(n.Line, "%s is %q; write a duration of 1ms or more, like 90s, 15m, 1h30m, or 168h for 7 days", what, text)
	}
	return d
}

// Choice returns a scalar that must be one of known.
func (r *Reader) Choice(n *yaml.Node, what string, known []string) string {
	value := r.Text(n, "the "+what)
	if value != "" && !slices.Contains(known, value) {
		r.Failf(n.Line, "unknown %s %q; use one of: %s", what, value, strings.Join(known, ", "))
	}
	return value
}

// Choices returns a list of scalars, each one of known and none twice.
func (r *Reader) Choices(n *yaml.Node, what string, known []string) []string {
	items := r.Items(n, "the list of "+what+"s")
	values := make([]string, 0, len(items))
	for _, item := range items {
		value := r.Choice(item, what, known)
		if value != "" && slices.Contains(values, value) {
			r.Failf(item.Line, "%s %q is listed twice; remove one", what, value)
		}
		values = append(values, value)
	}
	return values
}
