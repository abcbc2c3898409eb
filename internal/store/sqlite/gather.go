package sqlite

import "time"

const (
	// maxBatch and maxBatchTime bound how long a batch's first write waits for those behind it.
	maxBatch     = 512
	maxBatchTime = 20 * time.Millisecond
	// linger is the longest that a batch waits for writes that have not arrived.
	linger = 2 * time.Millisecond
	// minCrowd is the fewest writers that are worth waiting for.
	minCrowd = 16
	// crowdDecay shrinks the remembered number of writers after each batch, so that a peak counts for only a second or two.
	crowdDecay = 0.999
)

// gatherer decides where each batch ends.
//
// A batch takes every write that is waiting. Under load it also waits until it has half of the writers that were lately
// seen at once: they are on their way back from the last commit, and a commit for the first few would hold up the rest.
type gatherer struct {
	queue   <-chan *job
	crowd   float64 // the most writes that were lately in the writer at once
	started time.Time
	overdue <-chan time.Time // nil until the batch first waits
}

func (g *gatherer) open() { g.started, g.overdue = time.Now(), nil }

// next returns the write that joins a batch of that size, or nil when it is time to commit.
func (g *gatherer) next(size int) *job {
	switch {
	case size >= maxBatch || time.Since(g.started) > maxBatchTime:
		return nil
	case len(g.queue) > 0:
		return <-g.queue
	case g.crowd < minCrowd || float64(size) >= g.crowd/2:
		return nil
	case g.overdue == nil:
		g.overdue = time.After(linger)
	}
	select {
	case j := <-g.queue:
		return j
	case <-g.overdue:
		g.crowd = 0 // the expected writers did not come, so stop expecting them
		return nil
	}
}

// committed notes the size of a batch, before its writes are answered.
func (g *gatherer) committed(size int) { g.crowd = max(g.crowd*crowdDecay, float64(size+len(g.queue))) }
