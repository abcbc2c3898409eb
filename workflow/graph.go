package workflow

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// minLap is the least that a cycle of timeouts may take: every order in it writes events on each lap, and those are kept.
const minLap = time.Minute

// checkGraph finds the mistakes that show only in the whole. It assumes that every state named exists.
func (r *reader) checkGraph(w *Workflow) {
	reachable := w.reach(w.Initial, anyTransition)
	for _, s := range w.States {
		if !reachable[s.Name] && !s.Retired {
			r.Failf(s.line, "state %q cannot be reached from %q; add a transition to it, mark it retired: true, or remove it", s.Name, w.Initial)
		}
		if s.Timeout != nil {
			r.checkTimeout(w, s)
		}
	}
	// Settling happens by itself once the money is there, so a cycle of it would never stop.
	settles := func(t *Transition) bool { return t.Effect == Settle }
	for _, t := range w.Transitions {
		if !settles(t) {
			continue
		}
		after := w.reach(t.To, settles)
		if i := slices.IndexFunc(t.From, func(from string) bool { return after[from] }); i >= 0 {
			r.Failf(t.line, "settling with %s leads back to %q, so a paid order would settle for ever; change its from or to", t.Name, t.From[i])
		}
	}
}

func (r *reader) checkTimeout(w *Workflow, s *State) {
	switch t := w.Transition(s.Timeout.Apply); {
	case t == nil:
		r.Failf(s.Timeout.line, "unknown transition %q; use one of: %s", s.Timeout.Apply, strings.Join(w.Names(), ", "))
	case !slices.Contains(w.Leaving(s.Name), t):
		r.Failf(s.Timeout.line, "the timeout applies %s, which does not leave %q; add the state to that transition's from", t.Name, s.Name)
	case w.spins(s):
		r.Failf(s.Timeout.line, "timeouts lead from %q back to it in under a minute, for ever; make after longer", s.Name)
	}
}

// spins reports whether timeouts alone bring an order back to start in less than minLap.
func (w *Workflow) spins(start *State) bool {
	s, left := start, minLap
	for range w.States {
		if s.Timeout == nil || w.Transition(s.Timeout.Apply) == nil || s.Timeout.After >= left {
			return false
		}
		if s, left = w.State(w.Transition(s.Timeout.Apply).To), left-s.Timeout.After; s == start {
			return true
		}
	}
	return false
}

// Warnings names what is allowed, yet is likely a mistake: a way for a paid order to end without shipping or being voided.
func (w *Workflow) Warnings() (warnings []string) {
	ends := map[string]bool{}
	for _, t := range w.Transitions {
		if t.Effect == Settle {
			maps.Copy(ends, w.reach(t.To, func(t *Transition) bool { return t.Effect != Ship && t.Effect != Void }))
		}
	}
	for _, s := range w.States {
		if ends[s.Name] && len(w.Leaving(s.Name)) == 0 {
			warnings = append(warnings, fmt.Sprintf("%s:%d: a paid order can end in %q without being shipped or voided; "+
				"give a transition on its way effect: ship or effect: void", w.file, s.line, s.Name))
		}
	}
	return warnings
}

func anyTransition(*Transition) bool { return true }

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
