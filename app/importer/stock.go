package importer

import (
	"context"
	"errors"
	"slices"

	"orderd/app/admin"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/stock"
)

// surveyed is how many SKUs share one reading of the placed orders. It bounds memory, and few shops have more.
const surveyed = 50_000

// stockImport is the import of a stock file.
type stockImport struct {
	*run

	recount bool
	// available says that the file's figures leave out what is reserved.
	available             bool
	fresh, known, invalid int
}

// count is all that the file has of one SKU.
type count struct {
	Rowid int64  `db:"rowid"`
	SKU   string `db:"sku"`
	Units int64  `db:"units"`
	Row   int    `db:"row"`
}

// Stock imports counts of stock. It leaves the SKUs that are tracked already as they are, unless recount is set.
func (j *Job) Stock(ctx context.Context, recount bool) error {
	if !orders.StockSource(j.Flow).Ship {
		return errors.New("stock cannot be tracked, because no transition of the workflow has effect: ship")
	}
	return j.do(ctx, func(r *run) steps { return &stockImport{run: r, recount: recount} })
}

func (im *stockImport) check(ctx context.Context, db *store.DB) error {
	if err := im.read(ctx); err != nil {
		return err
	}
	if err := im.scratch.GetContext(ctx, &im.invalid, `SELECT count(*) FROM counts WHERE invalid`); err != nil {
		return err
	}
	return im.eachPage(ctx, func(page []count) (err error) {
		for _, c := range page {
			if c.Units < 0 && !im.available {
				im.found.notes.add(atRow(c.Row, "%q has %d on hand, and is counted as 0", c.SKU, c.Units))
			}
		}
		items := im.items(page)
		if db != nil {
			items, err = im.wanted(db.Read(ctx), items)
		}
		im.fresh, im.known = im.fresh+len(items), im.known+len(page)-len(items)
		return err
	})
}

func (im *stockImport) eachPage(ctx context.Context, fn func([]count) error) error {
	const query = `SELECT rowid AS rowid, sku, units, row FROM counts WHERE rowid > ? AND NOT invalid ORDER BY rowid LIMIT ?`
	for after := int64(0); ; {
		var page []count
		if err := im.scratch.SelectContext(ctx, &page, query, after, surveyed); err != nil || len(page) == 0 {
			return explainScratch(err)
		}
		if err := fn(page); err != nil {
			return err
		}
		after = page[len(page)-1].Rowid
	}
}

func (im *stockImport) items(page []count) []stock.Item {
	items := make([]stock.Item, len(page))
	for i, c := range page {
		if !im.available {
			c.Units = max(0, c.Units)
		}
		items[i] = stock.Item{SKU: c.SKU, Count: &c.Units, PlusReserved: im.available}
	}
	return items
}

// wanted returns the items that are not to be skipped.
func (im *stockImport) wanted(from store.Reader, items []stock.Item) ([]stock.Item, error) {
	if im.recount {
		return items, nil
	}
	skus := make([]string, len(items))
	for i, item := range items {
		skus[i] = item.SKU
	}
	tracked, err := stock.Levels(from, skus)
	return slices.DeleteFunc(slices.Clone(items), func(item stock.Item) bool { return tracked[item.SKU].Version > 0 }), err
}

func (im *stockImport) save(ctx context.Context, db *store.DB) error {
	all := im.fresh + im.known
	meter := admin.NewMeter(im.Progress, "storing", int64(all))
	defer meter.Finish()
	im.fresh, im.known = 0, 0
	return im.eachPage(ctx, func(page []count) error {
		items := im.items(page)
		survey, err := orders.StockSource(im.Flow).Survey(db.List(ctx), items)
		if err != nil {
			return err
		}
		for batch := range slices.Chunk(items, batchSize) {
			var adjusted []stock.Item
			if err := db.WriteBulk(ctx, func(tx *store.Tx) (err error) {
				if adjusted, err = im.wanted(tx.Reader, batch); len(adjusted) > 0 && err == nil {
					_, err = survey.Adjust(tx, im.by, stock.Request{Items: adjusted, Reason: new("import")})
				}
				return err
			}); err != nil {
				return err
			}
			im.fresh, im.known = im.fresh+len(adjusted), im.known+len(batch)-len(adjusted)
			meter.Set(int64(im.fresh + im.known))
		}
		return nil
	})
}

func (im *stockImport) result() string {
	return counted(im.fresh, "SKU") + "." + skipped(im.known, "that orderd tracks already; --recount sets those too", im.invalid)
}
