package admin

import "io"

// Meter is the progress bar, for the commands of other packages.
type Meter struct{ bar *bar }

// NewMeter starts to show progress towards total.
func NewMeter(out io.Writer, doing string, total int64) Meter {
	return Meter{newBar(out, doing, total)}
}

// Set says how far the work has come.
func (m Meter) Set(done int64) {
	m.bar.rows = done
	_ = m.bar.drawn.Set64(done)
}

// Finish ends the bar's line.
func (m Meter) Finish() { m.bar.finish() }
