package workflow

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/expr-lang/expr/file"
	"go.yaml.in/yaml/v4"
)

// maxFileSize is a hundred times a large workflow; a file beyond it was named by mistake.
const maxFileSize = 1 << 20

// Load reads and checks a workflow file.
func Load(path string) (*Workflow, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	src, err := io.ReadAll(io.LimitReader(f, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	return Parse(path, src)
}

// Parse checks a workflow in UTF-8 or UTF-16. Its error has a line "name:line: what to change" for each mistake.
func Parse(name string, src []byte) (*Workflow, error) {
	if len(src) > maxFileSize {
		return nil, &fault{name, 1, "the file is larger than 1 MiB, which is too large for a workflow"}
	}
	r := &reader{file: name}
	root := r.document(src)
	if err := r.err(); err != nil {
		return nil, err
	}
	w := r.workflow(root)
	if len(r.faults) == 0 { // A misspelt name would also show as a gap in the graph.
		r.checkGraph(w)
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	w.machines.New = w.newMachine
	return w, nil
}

func (r *reader) document(src []byte) *yaml.Node {
	var documents []yaml.Node
	if err := yaml.Load(src, &documents, yaml.WithAllDocuments()); err != nil {
		line, message := explainYAML(err, src)
		r.failf(line, "not valid YAML: %s", message)
		return nil
	}
	var root *yaml.Node
	for _, document := range documents {
		for _, n := range document.Content {
			if root == nil {
				root = resolve(n)
			} else if resolve(n) != nil {
				r.failf(n.Line, "a second YAML document starts here; remove the --- above")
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

func (r *reader) workflow(root *yaml.Node) *Workflow {
	w := &Workflow{file: r.file, states: map[string]*State{}, transitions: map[string]*Transition{}, leaving: map[string][]*Transition{}}
	fields := r.fields(root, 1, "the workflow", []string{"initial", "states", "transitions"})
	states, transitions := r.entries(fields["states"], "states"), r.entries(fields["transitions"], "transitions")
	if len(states) == 0 {
		if len(r.faults) == 0 {
			r.failf(fields["states"].Line, "states is empty; add at least the initial one")
		}
		return w
	}
	w.statesLine = fields["states"].Line

	var names []string
	for _, e := range states {
		s := r.state(e)
		w.States, w.states[s.Name], names = append(w.States, s), s, append(names, s.Name)
	}
	w.Initial = r.choice(fields["initial"], "state", names)
	for _, e := range transitions {
		t := r.transition(e, names)
		w.Transitions, w.transitions[t.Name] = append(w.Transitions, t), t
		for _, from := range t.From {
			w.leaving[from] = append(w.leaving[from], t)
		}
	}
	return w
}

func (r *reader) state(e entry) *State {
	s := &State{Name: r.name(e.key, "a state's name"), line: e.key.Line}
	fields := r.fields(e.value, s.line, "state "+s.Name, nil, "editable", "timeout")
	if n := fields["editable"]; n != nil && n.Decode(&s.Editable) != nil {
		r.failf(n.Line, "editable must be true or false")
	}
	if n := fields["timeout"]; n != nil {
		s.Timeout = r.timeout(n, "the timeout of "+s.Name)
	}
	return s
}

func (r *reader) timeout(n *yaml.Node, what string) *Timeout {
	fields := r.fields(n, n.Line, what, []string{"after", "apply"})
	t := &Timeout{Apply: r.text(fields["apply"], "apply"), line: n.Line}
	if after := r.text(fields["after"], "after"); after != "" {
		var err error
		if t.After, err = time.ParseDuration(after); err != nil || t.After < time.Millisecond {
			r.failf(fields["after"].Line, "after is %q; write a duration of 1ms or more, like 90s, 15m, 1h30m, or 168h for 7 days", after)
		}
	}
	return t
}

func (r *reader) transition(e entry, states []string) *Transition {
	t := &Transition{Name: r.name(e.key, "a transition's name"), line: e.key.Line, Guards: []*Guard{}, reads: map[string]bool{}}
	what := "transition " + t.Name
	fields := r.fields(e.value, t.line, what, []string{"from", "to"}, "roles", "effect", "guards")
	t.From = r.choices(fields["from"], "state", states)
	if n := fields["from"]; n != nil && len(t.From) == 0 {
		r.failf(n.Line, "%s starts from no state; list at least one", what)
	}
	t.To = r.choice(fields["to"], "state", states)
	t.Roles = r.choices(fields["roles"], "role", Roles)
	t.Effect = Effect(r.choice(fields["effect"], "effect", []string{string(Settle), string(Void)}))
	for _, n := range r.items(fields["guards"], "guards") {
		g := r.guard(n, t)
		if g.Code != "" && slices.ContainsFunc(t.Guards, func(other *Guard) bool { return other.Code == g.Code }) {
			r.failf(n.Line, "%s has two guards with the code %q; rename one", what, g.Code)
		}
		t.Guards = append(t.Guards, g)
	}
	return t
}

func (r *reader) guard(n *yaml.Node, t *Transition) *Guard {
	fields := r.fields(n, n.Line, "a guard of "+t.Name, []string{"code", "require", "message"})
	g := &Guard{
		Code:    r.name(fields["code"], "a guard's code"),
		Require: r.text(fields["require"], "require"),
		Message: r.text(fields["message"], "message"),
	}
	if g.Require == "" {
		return g
	}
	if err := g.compile(t.reads); err != nil {
		reason := err.Error()
		if e, ok := errors.AsType[*file.Error](err); ok {
			reason = e.Message // without the drawing of the expression, which takes several lines
		}
		r.failf(fields["require"].Line, "guard %s: %s; require must be a true-or-false expression over the order's members and role",
			g.Code, reason)
	}
	return g
}
