package workflow

import (
	"slices"
	"strings"
)

// checkGraph finds the mistakes that show only in the whole. It assumes that every state named exists.
func (r *reader) checkGraph(w *Workflow) {
	reachable := w.reach(w.Initial, func(*Transition) bool { return true })
	for _, s := range w.States {
		if !reachable[s.Name] {
			r.failf(s.line, "state %q cannot be reached from %q; add a transition to it, or remove it", s.Name, w.Initial)
		}
		if s.Timeout != nil {
			r.checkTimeout(w, s)
		}
	}
	// Settling happens by itself once the money is there, so a circle of it would never stop.
	settles := func(t *Transition) bool { return t.Effect == Settle }
	for _, t := range w.Transitions {
		if !settles(t) {
			continue
		}
		after := w.reach(t.To, settles)
		if i := slices.IndexFunc(t.From, func(from string) bool { return after[from] }); i >= 0 {
			r.failf(t.line, "settling with %s leads back to %q, so a paid order would settle for ever; change its from or to", t.Name, t.From[i])
		}
	}
}

func (r *reader) checkTimeout(w *Workflow, s *State) {
	switch t := w.Transition(s.Timeout.Apply); {
	case t == nil:
		r.failf(s.Timeout.line, "unknown transition %q; use one of: %s", s.Timeout.Apply, strings.Join(w.Names(), ", "))
	case !slices.Contains(t.From, s.Name):
		r.failf(s.Timeout.line, "the timeout applies %s, which does not leave %q; add the state to that transition's from", t.Name, s.Name)
	case t.To == s.Name:
		r.failf(s.Timeout.line, "the timeout applies %s, which does not leave %q; apply one that goes to another state", t.Name, s.Name)
	}
}

// reach returns start and every state that the chosen transitions lead to from there.
func (w *Workflow) reach(start string, follow func(*Transition) bool) map[string]bool {
	seen := map[string]bool{start: true}
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		for _, t := range w.Leaving(queue[0]) {
			if follow(t) && !seen[t.To] {
				seen[t.To] = true
				queue = append(queue, t.To)
			}
		}
	}
	return seen
}
