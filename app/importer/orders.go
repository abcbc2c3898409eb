package importer

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/bojanz/currency"
	"golang.org/x/sync/errgroup"

	"orderd/app/admin"
	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/payments"
	"orderd/workflow"
)

// checkedBatch is the name under which batches wait for the second step.
const checkedBatch = "batch"

// orderImport is the import of a file of orders.
type orderImport struct {
	*run

	ways []workflow.Way
	// fresh counts the orders that are to be stored, or were. sums has their totals by currency.
	fresh, known, invalid int
	sums                  map[string]currency.Amount
}

// Orders imports past orders. It skips those whose reference the database has.
func (j *Job) Orders(ctx context.Context) error {
	return j.do(ctx, func(r *run) steps {
		return &orderImport{run: r, ways: j.Flow.Ways(), sums: map[string]currency.Amount{}}
	})
}

// count adds new orders to the result.
func (im *orderImport) count(fresh []*pastOrder) {
	im.fresh += len(fresh)
	for _, past := range fresh {
		// Neither can fail: the currency is checked, and is the same on both sides.
		total, _ := currency.NewAmountFromInt64(past.Order.Total, past.Order.Currency)
		im.sums[past.Order.Currency], _ = total.Add(im.sums[past.Order.Currency])
	}
}

// unknown returns the orders whose references the database lacks.
func unknown(from store.Reader, batch []*pastOrder) ([]*pastOrder, error) {
	references := make([]string, len(batch))
	for i, past := range batch {
		references[i] = *past.Order.Reference
	}
	ids, err := orders.IDsByReference(from, references)
	return slices.DeleteFunc(slices.Clone(batch), func(past *pastOrder) bool { return ids[*past.Order.Reference] != 0 }), err
}

func (im *orderImport) save(ctx context.Context, db *store.DB) error {
	importer, err := orders.NewImporter(ctx, db, im.Flow)
	if err != nil {
		return err
	}
	meter := admin.NewMeter(im.Progress, "storing", int64(im.fresh))
	defer meter.Finish()
	im.fresh = 0
	clear(im.sums)

	group, ctx := errgroup.WithContext(ctx)
	batches := make(chan []*pastOrder)
	group.Go(func() error {
		defer close(batches)
		for {
			var batch []*pastOrder
			if found, err := im.scratch.unshelve(checkedBatch, &batch); !found || err != nil {
				return err
			}
			if err := send(ctx, batches, batch); err != nil {
				return err
			}
		}
	})
	group.Go(func() error {
		for batch := range batches {
			var fresh []*pastOrder
			if err := db.WriteBulk(ctx, func(tx *store.Tx) (err error) {
				fresh, err = insert(tx, importer, im.by, batch)
				return err
			}); err != nil {
				return err
			}
			im.known += len(batch) - len(fresh)
			im.count(fresh)
			meter.Set(int64(im.fresh))
		}
		return nil
	})
	return group.Wait()
}

// insert stores the orders that are still new, and returns them. Another import may have stored some since the check.
func insert(tx *store.Tx, importer orders.Importer, by events.Source, batch []*pastOrder) ([]*pastOrder, error) {
	fresh, err := unknown(tx.Reader, batch)
	if err != nil {
		return nil, err
	}
	plain := make([]*orders.Order, len(fresh))
	for i, past := range fresh {
		plain[i] = past.Order
	}
	if err := importer.Insert(tx, by, plain); err != nil {
		return nil, err
	}
	paid := make(map[int64][]payments.Past, len(fresh))
	for _, past := range fresh {
		paid[past.Order.ID] = past.Payments
	}
	return fresh, payments.Import(tx, plain, paid)
}

func (im *orderImport) result() string {
	text := counted(im.fresh, "order")
	var sums []string
	for _, code := range slices.Sorted(maps.Keys(im.sums)) {
		sums = append(sums, im.sums[code].String())
	}
	if len(sums) > 0 {
		text += ", with totals of " + strings.Join(sums, " and ")
	}
	return text + "." + skipped(im.known, "whose reference is known", im.invalid)
}

func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
