package admin

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// stride is how many rows pass between updates of the bar, which costs more than a row does.
const stride = 1024

// bar shows progress: redrawn on a terminal, and as an occasional line in a log. Its errors are of no consequence.
type bar struct {
	drawn *progressbar.ProgressBar
	out   io.Writer
	rows  int64
}

func newBar(out io.Writer, doing string, total int64) *bar {
	interval := 5 * time.Second
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		interval = 100 * time.Millisecond
	}
	return &bar{out: out, drawn: progressbar.NewOptions64(max(total, 1),
		progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(doing), progressbar.OptionThrottle(interval))}
}

func (b *bar) step() {
	if b.rows++; b.rows%stride == 0 {
		_ = b.drawn.Set64(b.rows)
	}
}

func (b *bar) clear() { _ = b.drawn.Clear() }

func (b *bar) finish() {
	_ = b.drawn.Set64(max(b.rows, 1))
	fmt.Fprintln(b.out)
}
