package workflow

import (
	"fmt"
	"regexp"
	"strings"
)

// notMermaidID matches the names that Mermaid would read as syntax.
var notMermaidID = regexp.MustCompile(`(?i)-|^(state|note|class|classDef|style|click|href|default|direction|scale|end|as|stateDiagram)$`)

// Mermaid draws the workflow as a Mermaid state diagram.
func (w *Workflow) Mermaid() string {
	var b strings.Builder
	b.WriteString("stateDiagram-v2\n")
	ids := map[string]string{}
	for i, s := range w.States {
		ids[s.Name] = s.Name
		if notMermaidID.MatchString(s.Name) {
			ids[s.Name] = fmt.Sprintf("_%d", i) // No state's name starts with an underscore.
			fmt.Fprintf(&b, "    state %q as %s\n", s.Name, ids[s.Name])
		}
	}
	fmt.Fprintf(&b, "    [*] --> %s\n", ids[w.Initial])
	for _, t := range w.Transitions {
		for _, from := range t.From {
			fmt.Fprintf(&b, "    %s --> %s: %s\n", ids[from], ids[t.To], w.label(from, t))
		}
	}
	for _, s := range w.States {
		if len(w.Leaving(s.Name)) == 0 {
			fmt.Fprintf(&b, "    %s --> [*]\n", ids[s.Name])
		}
	}
	return b.String()
}

// Dot draws the workflow for Graphviz.
func (w *Workflow) Dot() string {
	var b strings.Builder
	b.WriteString("digraph workflow {\n    rankdir=LR;\n    node [shape=box, style=rounded];\n    _start [shape=point];\n")
	fmt.Fprintf(&b, "    _start -> %q;\n", w.Initial)
	for _, t := range w.Transitions {
		for _, from := range t.From {
			fmt.Fprintf(&b, "    %q -> %q [label=%q];\n", from, t.To, w.label(from, t))
		}
	}
	b.WriteString("}\n")
	return b.String()
}

// label names an arrow, with the delay if a timer takes it.
func (w *Workflow) label(from string, t *Transition) string {
	timeout := w.State(from).Timeout
	if timeout == nil || timeout.Apply != t.Name {
		return t.Name
	}
	after := strings.Replace(timeout.After.String(), "m0s", "m", 1)
	return fmt.Sprintf("%s (after %s)", t.Name, strings.Replace(after, "h0m", "h", 1))
}
