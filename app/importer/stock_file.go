package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"orderd/app/admin"
	"orderd/internal/httpapi"
	"orderd/orders"
	"orderd/stock"
)

// The plain names of the columns of a stock file.
var (
	onHandColumns    = []string{"on hand", "on hand (current)", "quantity", "qty", "count", "stock"}
	availableColumns = []string{"available", "available (not editable)"}
	// variantColumns tell one of Shopify's variants from another.
	variantColumns = []string{"handle", "option1 value", "option2 value", "option3 value"}
	// In Shopify's file of available units, every column but those and these is a location.
	productColumns = []string{"title", "option1 name", "option2 name", "option3 name", "sku", "hs code", "coo"}
)

// stockFile is a table of SKUs and quantities.
type stockFile struct {
	*table

	shopify bool
	// quantities are the columns that add up to a row's units.
	quantities []string
	available  bool
}

func (r *run) openStock() (*stockFile, error) {
	t, err := r.openTable("sku")
	if errors.Is(err, errNoHeader) {
		return nil, fmt.Errorf("%s must be a CSV file with a header that has the column SKU", r.File)
	}
	if err != nil {
		return nil, err
	}
	f := &stockFile{table: t, shopify: t.has("handle") && t.has("option1 value")}
	present := func(columns []string) []string {
		return slices.DeleteFunc(slices.Clone(columns), func(column string) bool { return !t.has(column) })
	}
	if f.quantities = present(onHandColumns); len(f.quantities) == 0 {
		f.quantities, f.available = present(availableColumns), true
	}
	if len(f.quantities) > 1 {
		return nil, atRow(t.headerRow, "the columns %q may each be the quantity; rename all but one", f.quantities)
	}
	if len(f.quantities) == 0 && f.shopify && !t.has("location") {
		for _, name := range t.header {
			if name != "" && !slices.Contains(variantColumns, plain(name)) && !slices.Contains(productColumns, plain(name)) {
				f.quantities = append(f.quantities, plain(name))
			}
		}
	}
	if len(f.quantities) == 0 {
		return nil, atRow(t.headerRow, "no column has the quantity; name it Quantity, On hand or Available")
	}
	return f, nil
}

// units adds up a row. stocked is false for a variant that Shopify keeps at none of the row's locations.
func (f *stockFile) units(row cells) (units int64, stocked bool, _ error) {
	if err := f.checkShape(row); err != nil {
		return 0, false, err
	}
	r, columns := reading{table: f.table}, f.quantities
	if f.cell(row, "on hand (new)") != "" && !f.available {
		columns = []string{"on hand (new)"}
	}
	for _, column := range columns {
		if text := f.cell(row, column); f.shopify && (text == "" || strings.EqualFold(text, "not stocked")) {
			continue
		}
		r.require(row, column)
		units, stocked = units+r.number(row, column, 0), true
		if units < 0 && !f.shopify && !f.available {
			r.fail(row, column, "it must not be negative")
		}
	}
	sku := r.code(row, "sku")
	if !f.shopify && r.require(row, "sku") && strings.EqualFold(sku, "total") {
		r.fail(row, "sku", "remove the row of totals")
	}
	var faults httpapi.Faults
	faults.Text("/SKU", &sku, httpapi.MaxName)
	return units, stocked, errors.Join(r.err(), faults.Err())
}

// read checks the rows, and adds them up by SKU in the scratch database.
func (im *stockImport) read(ctx context.Context) error {
	f, err := im.openStock()
	if err != nil {
		return err
	}
	im.available = f.available
	if f.available {
		names := make([]string, len(f.quantities))
		for i, column := range f.quantities {
			names[i] = f.header[f.columns[column]]
		}
		im.found.notes.add(atRow(f.headerRow, "%s is read as the available units, so what orders reserve is added", strings.Join(names, " + ")))
	}
	meter := admin.NewMeter(im.Progress, "checking", im.size)
	defer meter.Finish()
	return f.each(func(row cells) error {
		meter.Set(f.position.Load())
		return im.addRow(ctx, f, row)
	})
}

func (im *stockImport) addRow(ctx context.Context, f *stockFile, row cells) error {
	units, stocked, fault := f.units(row)
	sku := stock.Normal((&reading{table: f.table}).code(row, "sku"))
	switch {
	case fault != nil:
	case !stocked:
		if !slices.ContainsFunc(f.quantities, func(column string) bool { return filled(f.cell(row, column)) }) {
			im.found.notes.add(atRow(row.Row, "%q has no quantity, and the row is left out", sku))
		}
		return nil
	case sku == "":
		im.found.notes.add(atRow(row.Row, "%.60q has no SKU, and is left out", cmp.Or(f.cell(row, "title"), f.cell(row, "handle"))))
		return nil
	default:
		twice, err := im.repeats(f, row, sku)
		if err != nil {
			return err
		}
		if twice != 0 {
			fault = fmt.Errorf("%q is in row %d too; keep one row, or add a column Location to have them added up", sku, twice)
		}
	}
	if fault != nil {
		im.found.fault(row.Row, fault)
	}
	// One bad row makes its SKU's sum wrong, so the whole SKU is left out.
	_, err := im.scratch.ExecContext(ctx, `INSERT INTO counts (sku, units, row, invalid) VALUES (?, ?, ?, ?)
		ON CONFLICT (sku) DO UPDATE SET units = min(units + excluded.units, ?), invalid = invalid OR excluded.invalid`,
		sku, units, row.Row, fault != nil, orders.MaxAmount)
	return explainScratch(err)
}

// repeats returns an earlier row that counts the same things, or 0. Shopify lets several variants have one SKU, and counts each.
func (im *stockImport) repeats(f *stockFile, row cells, sku string) (int, error) {
	key := []string{sku, f.cell(row, "location")}
	earlier, err := im.scratch.see(strings.Join(key, "\x00"), row.Row)
	if err != nil || !f.shopify {
		return earlier, err
	}
	for _, column := range variantColumns {
		key = append(key, f.cell(row, column))
	}
	same, err := im.scratch.see(strings.Join(key, "\x00"), row.Row)
	if earlier != 0 && same == 0 {
		im.found.notes.add(atRow(row.Row, "the variant in row %d has the SKU %q too; their units are added up", earlier, sku))
	}
	return same, err
}
