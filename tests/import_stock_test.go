package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

func TestEachFormOfStockFileGivesTheSameCounts(t *testing.T) {
	t.Parallel()
	const variant = "Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO,"
	harness.EachPrivate(t, onBothEngines, func(t *testing.T, c *harness.Cluster) {
		skuOrder(c, "paid", skuLine("007", 2))
		for form, file := range map[string]string{
			"plain":         "\ufeffsku;name;On_hand\r\n 007 ;Mug;12\r\n",
			"by location":   "SKU,Location,Qty\n007,Bonn,5\n007,Graz,7\n",
			"available":     "SKU,Available\n007,10\n",
			"a column each": variant + "Bonn,Graz,Shop\nmug,Mug,Size,S,'007,,,11,-1,not stocked\ncap,Cap,Size,S,,,,3,3,3\n",
			"one SKU twice": variant + "Bonn\nmug,Mug,Size,S,007,,,4\nmug,Mug,Size,L,007,,,6\n",
			"all states":    variant + "Location,Committed,Available,On hand\nmug,Mug,Size,S,007,,,Bonn,9,1,10\nmug,Mug,Size,S,007,,,Graz,0,2,2\n",
			"with bins": variant + "Location,Bin name,Available (not editable),On hand (current),On hand (new)\n" +
				"mug,Mug,Size,S,007,,,Bonn,A1,1,1,9\n" +
				"mug,Mug,Size,S,007,,,Graz,,3,3,\ntea,Tea,Size,S,TEA,,,Graz,,not stocked,not stocked,\n",
		} {
			t.Log(form)
			assert.Contains(t, mustImport(t, c, "stock", file), "Imported 1 SKU.\n")
			wantStock(t, c, "007", 12, 2)
			c.Admin().Delete("/stock?sku=007").Want(204)
		}
	})
}

func TestAStockImportLeavesTrackedSKUsAloneUnlessItRecounts(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, onBothEngines, func(t *testing.T, c *harness.Cluster) {
		const file = "SKU,Quantity\nMUG,12\nTEA,0\n"
		countStock(c, "MUG", 5)
		assert.Contains(t, runImport(c, "stock", file, "--recount", "--dry-run").Stdout, "Would import 2 SKUs.")
		assert.Contains(t, mustImport(t, c, "stock", file), "Imported 1 SKU. Skipped 1 that orderd tracks already")
		assert.Contains(t, mustImport(t, c, "stock", file), "Imported 0 SKUs. Skipped 2")
		assert.Len(t, c.Admin().All("/stock/adjustments"), 2)
		wantStock(t, c, "MUG", 5, 0)
		wantStock(t, c, "TEA", 0, 0)
		mustImport(t, c, "stock", file, "--recount")
		wantStock(t, c, "MUG", 12, 0)
	})
}

func TestABadRowKeepsItsWholeSKUOutOfStock(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	const file = "SKU,Location,Quantity\nMUG,Bonn,5\nMUG,Graz,1.5\nTEA,Bonn,1\nTEA,Bonn,2\nCAP,Bonn,-1\nPEN,Bonn,\n,Bonn,3\nINK,Bonn,4\n"
	refused := runImport(c, "stock", file)
	assert.Equal(t, 1, refused.Code)
	assert.Equal(t, `row 3: Quantity is "1.5": it must be a whole number
row 5: "TEA" is in row 4 too; keep one row, or add a column Location to have them added up
row 6: Quantity is "-1": it must not be negative
row 7: Quantity is "": it must not be blank
row 8: SKU is "": it must not be blank
`, refused.Stdout)
	assert.Empty(t, c.Admin().All("/stock"))
	mustImport(t, c, "stock", file, "--skip-invalid")
	assert.Equal(t, []string{"INK"}, harness.Strs(c.Admin().All("/stock"), "sku"))
	assert.Contains(t, runImport(c, "stock", "SKU,Qty,Name\nMUG,1,\"Mug\nTEA,2,Tea\n").Stdout, "row 2: Name seems to hold the next rows")
	assert.Contains(t, runImport(c, "stock", "SKU,Stock,Quantity\nMUG,1,2\n").Stderr, "may each be the quantity")
}
