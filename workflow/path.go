package workflow

import "slices"

// Way is the fewest transitions that lead from the initial status to a status.
type Way struct {
	Status string
	// Effects are those of the transitions, in order.
	Effects []Effect
}

// Has reports whether a transition on the way has the effect.
func (w Way) Has(effect Effect) bool { return slices.Contains(w.Effects, effect) }

// Ways returns the way to each status that can be reached, nearest first. Of two ways of one length, the file's order decides.
func (w *Workflow) Ways() []Way {
	ways, seen := []Way{{Status: w.Initial}}, map[string]bool{w.Initial: true}
	for i := 0; i < len(ways); i++ {
		for _, t := range w.Leaving(ways[i].Status) {
			if !seen[t.To] {
				seen[t.To] = true
				ways = append(ways, Way{t.To, append(slices.Clone(ways[i].Effects), t.Effect)})
			}
		}
	}
	return ways
}
