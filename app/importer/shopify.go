package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"orderd/internal/httpapi"
)

// shopifyColumns are those of Shopify's order CSV without which money, units or a status would come out wrong.
var shopifyColumns = []string{
	"Name", "Financial Status", "Fulfillment Status", "Currency", "Subtotal", "Shipping", "Taxes", "Total", "Discount Amount",
	"Created at", "Lineitem quantity", "Lineitem name", "Lineitem price",
}

// openShopify opens Shopify's order CSV, which has a row for each item. An order's own fields are on one of its rows.
func (r *run) openShopify() (*table, error) {
	t, err := r.openTable("lineitem quantity")
	if errors.Is(err, errNoHeader) {
		return nil, fmt.Errorf("%s must be Shopify's order CSV, with its header and the column Lineitem quantity, "+
			"or NDJSON with an order on each line", r.File)
	}
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(shopifyColumns), func(column string) bool { return t.has(plain(column)) })
	if len(missing) > 0 {
		return nil, atRow(t.headerRow, "these columns of Shopify's order CSV are missing: %s", strings.Join(missing, ", "))
	}
	if i, found := t.columns["canceled at"]; found {
		t.columns["cancelled at"] = i
	}
	return t, nil
}

// eachRun calls fn with each run of adjacent rows that have one name. head is the place in it of the row with the order's
// own fields, or -1.
func eachRun(t *table, fn func(name string, rows []cells, head int) error) error {
	var rows []cells
	end := func() error {
		if len(rows) == 0 {
			return nil
		}
		return fn(t.cell(rows[0], "name"), rows, slices.IndexFunc(rows, func(row cells) bool { return t.cell(row, "total") != "" }))
	}
	err := t.each(func(row cells) error {
		if len(rows) > 0 && t.cell(row, "name") != t.cell(rows[0], "name") {
			if err := end(); err != nil {
				return err
			}
			rows = nil
		}
		if len(rows) <= httpapi.MaxItems { // one more than is allowed shows that there are too many
			rows = append(rows, row)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return end()
}

// strayPrefix begins the name under which an order's stray rows are shelved.
const strayPrefix = "rows of "

// shelveStrays reads the whole file, and sets aside the rows that are apart from their order, as in a file that was sorted.
func (r *run) shelveStrays() (found bool, _ error) {
	t, err := r.openShopify()
	if err != nil {
		return false, err
	}
	err = eachRun(t, func(name string, rows []cells, head int) error {
		if head >= 0 {
			return nil
		}
		found = true
		return r.scratch.shelve(strayPrefix+name, rows)
	})
	return found, err
}

// withStrays adds an order's stray rows to the others, and takes them off the shelf.
func (r *run) withStrays(name string, rows []cells) ([]cells, error) {
	for {
		var more []cells
		if found, err := r.scratch.unshelve(strayPrefix+name, &more); !found || err != nil {
			slices.SortFunc(rows, func(a, b cells) int { return cmp.Compare(a.Row, b.Row) })
			return rows, err
		}
		if len(rows) <= httpapi.MaxItems {
			rows = append(rows, more...)
		}
	}
}

// readShopify emits the orders of the file.
func (im *orderImport) readShopify(emit func(entry) error) error {
	strays, err := im.shelveStrays()
	if err != nil {
		return err
	}
	t, err := im.openShopify()
	if err != nil {
		return err
	}
	err = eachRun(t, func(name string, rows []cells, head int) (err error) {
		if head < 0 {
			return nil
		}
		own := rows[head]
		if strays {
			if rows, err = im.withStrays(name, rows); err != nil {
				return err
			}
		}
		return emit(entry{own.Row, t.position.Load(), func() (*pastOrder, error) { return im.fromShopify(t, own, rows) }})
	})
	if err != nil || !strays {
		return err
	}
	return im.emitOrphans(emit)
}

// emitOrphans emits a fault for each order that has only stray rows.
func (im *orderImport) emitOrphans(emit func(entry) error) error {
	t, err := im.openShopify()
	if err != nil {
		return err
	}
	return eachRun(t, func(name string, _ []cells, _ int) error {
		rows, err := im.withStrays(name, nil)
		if err != nil || len(rows) == 0 {
			return err
		}
		fault := cmp.Or(t.checkShape(rows[0]), fmt.Errorf("no row with the Name %.60q has a Total", name))
		return emit(entry{rows[0].Row, im.size, func() (*pastOrder, error) { return nil, fault }})
	})
}
