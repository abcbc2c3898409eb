package workflow

import (
	"fmt"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v4"

	"orderd/internal/access"
	"orderd/internal/yamlfile"
)

// A name goes into URLs, metric labels and diagrams as it is.
var validName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

// reader reads the parts of a workflow.
type reader struct{ yamlfile.Reader }

// Load reads and checks a workflow file.
func Load(path string) (*Workflow, error) {
	src, err := yamlfile.Load(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, src)
}

// Parse checks a workflow in UTF-8 or UTF-16. Its error has a line "name:line: what to change" for each mistake.
func Parse(name string, src []byte) (*Workflow, error) {
	r := &reader{yamlfile.Reader{File: name}}
	root := r.Document(src)
	if err := r.Err(); err != nil {
		return nil, err
	}
	w := r.workflow(root)
	if r.Mistakes() == 0 { // A misspelt name would also show as a gap in the graph.
		w.startMachines()
		r.checkGraph(w)
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	return w, nil
}

func (r *reader) workflow(root *yaml.Node) *Workflow {
	w := &Workflow{file: r.File, states: map[string]*State{}, transitions: map[string]*Transition{}}
	fields := r.Fields(root, 1, "the workflow", []string{"initial", "states", "transitions"})
	states, transitions := r.Entries(fields["states"], "states"), r.Entries(fields["transitions"], "transitions")
	if len(states) == 0 {
		if r.Mistakes() == 0 {
			r.Failf(fields["states"].Line, "states is empty; add at least the initial one")
		}
		return w
	}
	w.statesLine = fields["states"].Line

	var names []string
	for _, e := range states {
		s := r.state(e)
		w.States, w.states[s.Name], names = append(w.States, s), s, append(names, s.Name)
	}
	w.Initial = r.Choice(fields["initial"], "state", names)
	for _, e := range transitions {
		t := r.transition(e, names)
		w.Transitions, w.transitions[t.Name] = append(w.Transitions, t), t
	}
	return w
}

func (r *reader) state(e yamlfile.Entry) *State {
	s := &State{Name: r.name(e.Key, "a state's name"), line: e.Key.Line}
	fields := r.Fields(e.Value, s.line, "state "+s.Name, nil, "editable", "timeout", "retired")
	s.Editable, s.Retired = r.flag(fields["editable"], "editable"), r.flag(fields["retired"], "retired")
	if n := fields["timeout"]; n != nil {
		s.Timeout = r.timeout(n, "the timeout of "+s.Name)
	}
	return s
}

func (r *reader) flag(n *yaml.Node, what string) (on bool) {
	if n != nil && n.Decode(&on) != nil {
		r.Failf(n.Line, "%s must be true or false", what)
	}
	return on
}

func (r *reader) timeout(n *yaml.Node, what string) *Timeout {
	fields := r.Fields(n, n.Line, what, []string{"after", "apply"}, "when")
	t := &Timeout{After: r.Duration(fields["after"], "after"), Apply: r.Text(fields["apply"], "apply"), line: n.Line}
	if fields["when"] != nil {
		t.When = new(Condition)
		r.condition(t.When, fields["when"], what, "when")
	}
	return t
}

func (r *reader) transition(e yamlfile.Entry, states []string) *Transition {
	t := &Transition{Name: r.name(e.Key, "a transition's name"), line: e.Key.Line, Guards: []*Guard{}}
	what := "transition " + t.Name
	fields := r.Fields(e.Value, t.line, what, []string{"from", "to"}, "roles", "effect", "guards")
	t.From = r.Choices(fields["from"], "state", states)
	if n := fields["from"]; n != nil && len(t.From) == 0 {
		r.Failf(n.Line, "%s starts from no state; list at least one", what)
	}
	t.To = r.Choice(fields["to"], "state", states)
	t.Roles = r.Choices(fields["roles"], "role", access.RoleNames)
	t.Effect = Effect(r.Choice(fields["effect"], "effect", []string{string(Settle), string(Void), string(Ship)}))
	for _, n := range r.Items(fields["guards"], "guards") {
		g := r.guard(n, t)
		if g.Code != "" && slices.ContainsFunc(t.Guards, func(other *Guard) bool { return other.Code == g.Code }) {
			r.Failf(n.Line, "%s has two guards with the code %q; rename one", what, g.Code)
		}
		t.Guards = append(t.Guards, g)
	}
	return t
}

func (r *reader) guard(n *yaml.Node, t *Transition) *Guard {
	fields := r.Fields(n, n.Line, "a guard of "+t.Name, []string{"code", "require", "message"})
	g := &Guard{Code: r.name(fields["code"], "a guard's code"), Message: r.Text(fields["message"], "message")}
	r.condition(&g.Condition, fields["require"], "guard "+g.Code, "require")
	if g.names["holds_stock"] {
		r.Failf(fields["require"].Line, "guard %s: holds_stock is only for a timeout's when", g.Code)
	}
	return g
}

func (r *reader) condition(c *Condition, n *yaml.Node, owner, key string) {
	if c.Require = r.Text(n, key); c.Require == "" {
		return
	}
	c.where = fmt.Sprintf("%s:%d", r.File, n.Line)
	if err := c.compile(); err != nil {
		r.Failf(n.Line, "%s: %s; %s must be a true-or-false expression over the order's members and role", owner, brief(err), key)
	}
}

func (r *reader) name(n *yaml.Node, what string) string {
	name := r.Text(n, what)
	if name != "" && !validName.MatchString(name) {
		r.Failf(n.Line, "%q cannot be %s; start with a letter, and use at most 64 of A-Z a-z 0-9 _ -", name, what)
	}
	return name
}
