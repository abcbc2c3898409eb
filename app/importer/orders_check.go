package importer

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"orderd/app/admin"
	"orderd/internal/store"
	"orderd/payments"
	"orderd/problem"
)

// entry is one order as a reader found it. Building it is most of a check's work, and may be done on any goroutine.
type entry struct {
	row int
	// position is how many bytes of the file were read by then.
	position int64
	build    func() (*pastOrder, error)
}

// building is a batch of entries whose results are there once done is closed.
type building struct {
	entries []entry
	built   []*pastOrder
	faults  []error
	done    chan struct{}
}

func startBuilding(entries []entry) *building {
	b := &building{entries, make([]*pastOrder, len(entries)), make([]error, len(entries)), make(chan struct{})}
	go func() {
		defer close(b.done)
		for i, e := range entries {
			b.built[i], b.faults[i] = e.build()
		}
	}()
	return b
}

// check builds several batches at once, and then compares them, in the file's order, with those before and with the database.
func (im *orderImport) check(ctx context.Context, db *store.DB) error {
	meter := admin.NewMeter(im.Progress, "checking", im.size)
	defer meter.Finish()
	group, ctx := errgroup.WithContext(ctx)
	batches := make(chan *building, min(runtime.GOMAXPROCS(0), 4))
	group.Go(func() error {
		defer close(batches)
		return im.read(func(entries []entry) error { return send(ctx, batches, startBuilding(entries)) })
	})
	group.Go(func() error {
		for b := range batches {
			<-b.done
			if err := im.admit(ctx, db, b); err != nil {
				return err
			}
			meter.Set(b.entries[len(b.entries)-1].position)
		}
		return nil
	})
	return group.Wait()
}

// read cuts the file into batches.
func (im *orderImport) read(emit func([]entry) error) error {
	read := im.readShopify
	switch im.first {
	case '{':
		read = im.readNDJSON
	case '[':
		return fmt.Errorf("%s is a JSON array, and must have an order on each line; `jq -c '.[]'` converts it", im.File)
	}
	var batch []entry
	err := read(func(e entry) (err error) {
		if batch = append(batch, e); len(batch) == batchSize || e.position-batch[0].position > batchBytes {
			err, batch = emit(batch), nil
		}
		return err
	})
	if err != nil || len(batch) == 0 {
		return err
	}
	return emit(batch)
}

func (im *orderImport) refuse(row int, fault error) {
	im.invalid++
	im.found.fault(row, fault)
}

// admit shelves those of the orders that are valid and new.
func (im *orderImport) admit(ctx context.Context, db *store.DB, b *building) (err error) {
	var batch []*pastOrder
	for i, past := range b.built {
		row, fault := b.entries[i].row, b.faults[i]
		if fault == nil {
			past.row = row
			if fault, err = im.repeated(past); err != nil {
				return err
			}
		}
		if fault != nil {
			im.refuse(row, fault)
		} else {
			batch = append(batch, past)
		}
	}
	if db != nil {
		if batch, err = im.compare(db.Read(ctx), batch); err != nil {
			return err
		}
	}
	for _, past := range batch {
		for _, note := range past.notes {
			im.found.notes.add(note)
		}
	}
	if im.count(batch); im.DryRun || len(batch) == 0 {
		return nil
	}
	return im.scratch.shelve(checkedBatch, batch)
}

// repeated returns a fault if an earlier row has the order's reference, or one of its payments.
func (im *orderImport) repeated(past *pastOrder) (fault, err error) {
	earlier, err := im.scratch.see(*past.Order.Reference, past.row)
	if earlier != 0 {
		return fmt.Errorf("the order %q is in row %d too", *past.Order.Reference, earlier), err
	}
	for _, p := range past.Payments {
		if err != nil {
			break
		}
		// No reference has a NUL in it.
		if earlier, err = im.scratch.see("\x00"+strings.ToLower(p.Provider)+"\x00"+p.ExternalID, past.row); earlier != 0 {
			return fmt.Errorf("the %s payment %q is in row %d too", p.Provider, p.ExternalID, earlier), err
		}
	}
	return nil, err
}

// compare returns the orders that the database lacks, and that have none of its payments.
func (im *orderImport) compare(from store.Reader, batch []*pastOrder) ([]*pastOrder, error) {
	var ids []string
	for _, past := range batch {
		for _, p := range past.Payments {
			ids = append(ids, p.ExternalID)
		}
	}
	// Payments are read first. If another import of this file stores an order in between, it is then known, and is no clash.
	inUse, err := payments.IDsInUse(from, ids)
	if err != nil {
		return nil, err
	}
	fresh, err := unknown(from, batch)
	if err != nil {
		return nil, err
	}
	im.known += len(batch) - len(fresh)
	var kept []*pastOrder
	for _, past := range fresh {
		switch err := clash(from, past, inUse); {
		case problem.Duplicate.Matches(err):
			im.refuse(past.row, err)
		case err != nil:
			return nil, err
		default:
			kept = append(kept, past)
		}
	}
	return kept, nil
}

func clash(from store.Reader, past *pastOrder, inUse []string) error {
	for _, p := range past.Payments {
		if err := p.Check(from, inUse); err != nil {
			return fmt.Errorf("the %s payment %q cannot be stored: %w", p.Provider, p.ExternalID, err)
		}
	}
	return nil
}
