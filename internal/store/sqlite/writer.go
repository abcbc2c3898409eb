package sqlite

import (
	"context"
	"errors"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"

	"orderd/internal/store/engine"
	"orderd/problem"
)

const (
	// maxQueued writes take a fraction of a second. Past that, a quick 503 serves callers better than a longer queue.
	maxQueued = 4096
	// carefulBatches is how many batches use savepoints after one needed them. It bounds the work that is done twice (see runLast).
	carefulBatches = 100
	// lockPoll is how often BEGIN tries for the write lock while another process has it. SQLite itself would try ever more rarely,
	// and so miss the short gaps between an import's commits.
	lockPoll = time.Millisecond
)

// writer owns SQLite's one write connection. It runs the writes that are waiting,
// commits them with one fsync, and only then answers them.
type writer struct {
	*connection

	path     string
	pool     *sqlx.DB
	patience time.Duration

	gate    sync.RWMutex // keeps senders off a closed queue
	closed  bool
	queue   chan *job
	stopped chan struct{}

	files     files
	lost      atomic.Pointer[error]     // which file is lost, once one is
	failing   atomic.Bool               // a batch has failed since Ready last tried a write
	busySince atomic.Pointer[time.Time] // when the open batch began

	// Only the loop's goroutine touches these.
	gather     gatherer
	careful    int   // how many more batches get savepoints
	wrote      bool  // the running write may have changed something
	broken     error // why the open batch must be abandoned
	committing bool
	rescued    bool
	wal        *os.File
	nextTrim   time.Time
}

type job struct {
	fn   func(engine.Tx) error
	err  error
	done sync.WaitGroup
}

func (w *writer) write(ctx context.Context, fn func(engine.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if lost := w.lost.Load(); lost != nil {
		return engine.Unavailable(*lost)
	}
	j := &job{fn: fn}
	j.done.Add(1)
	if !w.enqueue(j) {
		return problem.Unavailable.New("The server cannot take more writes right now.")
	}
	j.done.Wait()
	return j.err
}

func (w *writer) enqueue(j *job) bool {
	w.gate.RLock()
	defer w.gate.RUnlock()
	if w.closed {
		return false
	}
	select {
	case w.queue <- j:
		return true
	default:
		return false
	}
}

// loop runs on a context that nobody cancels: the driver would roll back the whole batch.
func (w *writer) loop(ctx context.Context) {
	defer close(w.stopped)
	w.waitForLocks(ctx, lockPoll)
	batch := make([]*job, 0, maxBatch)
	watch := time.NewTicker(watchInterval)
	defer watch.Stop()
	for open := true; open; w.rescueIfLost(ctx) {
		var first *job
		select {
		case first, open = <-w.queue:
		case <-watch.C:
		}
		if first == nil {
			_ = w.checkFiles() // it keeps what it finds
			continue
		}
		w.busySince.Store(new(time.Now()))
		batch = w.runBatch(ctx, append(batch, first))
		w.busySince.Store(nil)
		w.answer(batch)
		clear(batch)
		batch, w.broken = batch[:0], nil
		w.tendWAL(ctx)
	}
}

func (w *writer) answer(batch []*job) {
	w.gather.committed(len(batch))
	w.noteFailure()
	for _, j := range batch {
		// Refusals are void too: they may rest on a write of this batch that is now undone.
		if w.broken != nil {
			j.err = engine.Unavailable(w.broken)
		}
		j.done.Done()
	}
}

// runBatch runs the write in batch and those that join it, and commits them.
func (w *writer) runBatch(ctx context.Context, batch []*job) []*job {
	if w.begin(ctx); w.broken != nil {
		// All that wait are refused together. Otherwise each would take its own turn at waiting for the lock.
		for range len(w.queue) {
			batch = append(batch, <-w.queue)
		}
	}
	w.careful = max(0, w.careful-1)
	for w.gather.open(); w.broken == nil; {
		if w.runLast(ctx, batch); w.broken != nil {
			break
		}
		next := w.gather.next(len(batch))
		if next == nil {
			break
		}
		batch = append(batch, next)
	}
	started := time.Now()
	if w.commit(ctx); w.broken == nil {
		engine.ObserveCommit(len(batch), started)
		// Only a check after the commit shows that the commit went to files that a restart will find.
		w.broken = w.checkFiles()
	} else if !w.raw.AutoCommit() {
		// If this fails too, so does the next BEGIN, and the rollback is tried again.
		_, _ = w.conn.ExecContext(ctx, "ROLLBACK")
	}
	return batch
}

func (w *writer) commit(ctx context.Context) {
	w.committing = true
	w.control(ctx, "COMMIT")
	w.committing = false
}

// waitForLocks sets how long a statement waits for another connection. If that fails, the last setting holds, which is only slower.
func (w *writer) waitForLocks(ctx context.Context, wait time.Duration) {
	_, _ = w.conn.ExecContext(ctx, "PRAGMA busy_timeout = "+strconv.FormatInt(wait.Milliseconds(), 10))
}

func (w *writer) begin(ctx context.Context) {
	if lost := w.lost.Load(); lost != nil {
		w.broken = *lost
		return
	}
	for started := time.Now(); ; w.broken = nil {
		w.control(ctx, "BEGIN IMMEDIATE")
		if codeOf(w.broken) != sqlite3.ErrBusy || time.Since(started) > w.patience {
			return
		}
	}
}

// runLast runs the batch's newest write. A savepoint copies every page that its write touches, and nearly all writes either
// succeed or are refused before they change anything. So there is none until one fails later than that: then the batch
// is rolled back, and its writes run again, each in a savepoint.
func (w *writer) runLast(ctx context.Context, batch []*job) {
	j := batch[len(batch)-1]
	if w.careful > 0 {
		w.runInSavepoint(ctx, j)
		return
	}
	w.wrote = false
	if j.err = engine.Call(j.fn, w); j.err == nil || !w.wrote {
		return
	}
	w.careful = carefulBatches
	if w.control(ctx, "ROLLBACK"); w.broken == nil {
		w.begin(ctx)
	}
	for _, again := range batch {
		w.runInSavepoint(ctx, again)
	}
}

func (w *writer) runInSavepoint(ctx context.Context, j *job) {
	w.control(ctx, "SAVEPOINT job")
	if j.err = engine.Call(j.fn, w); j.err != nil {
		w.control(ctx, "ROLLBACK TO job")
	}
	w.control(ctx, "RELEASE job")
}

func (w *writer) stop() error {
	w.gate.Lock()
	if !w.closed {
		w.closed = true
		close(w.queue)
	}
	w.gate.Unlock()
	<-w.stopped
	_ = w.wal.Close() // it may never have been opened
	defer w.files.header.Close()
	return errors.Join(w.close(), w.pool.Close())
}
