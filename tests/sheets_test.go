package tests

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
	"orderd/tests/harness"
)

// sheetCell is a cell as LibreOffice understood it.
type sheetCell struct {
	Type    string   `xml:"urn:oasis:names:tc:opendocument:xmlns:office:1.0 value-type,attr"`
	Value   string   `xml:"value,attr"`
	Formula string   `xml:"formula,attr"`
	Repeats int      `xml:"number-columns-repeated,attr"`
	Shown   []string `xml:"p"`
}

// openInCalc has LibreOffice open an export, and returns the rows of its first sheet, each by column name.
func openInCalc(t *testing.T, export *harness.Response) (rows []map[string]sheetCell) {
	t.Helper()
	calc, dir := testservers.Program(t, "soffice", "libreoffice-calc-nogui"), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "export.xlsx"), []byte(export.Want(200).Body), 0o600))
	convert := exec.CommandContext(t.Context(), calc, "-env:UserInstallation=file://"+dir, "--headless", "--convert-to", "fods", "export.xlsx")
	convert.Dir, convert.Env = dir, append(os.Environ(), "LC_ALL=C.UTF-8")
	output, err := convert.CombinedOutput()
	require.NoError(t, err, string(output))
	text, err := os.ReadFile(filepath.Join(dir, "export.fods"))
	require.NoError(t, err, string(output))
	var book struct {
		Rows []struct {
			Cells []sheetCell `xml:"table-cell"`
		} `xml:"body>spreadsheet>table>table-row"`
	}
	require.NoError(t, xml.Unmarshal(text, &book))
	for _, row := range book.Rows[1:] {
		named, header := map[string]sheetCell{}, book.Rows[0].Cells
		for _, cell := range row.Cells {
			for range min(max(cell.Repeats, 1), len(header)) {
				named[strings.Join(header[0].Shown, "")], header = cell, header[1:]
			}
		}
		if row.Cells[0].Type != "" {
			rows = append(rows, named)
		}
	}
	return rows
}

func TestLibreOfficeReadsAmountsAsNumbersAndTextAsText(t *testing.T) {
	t.Parallel()
	c, customer := harness.Shared(t, harness.SQLite), harness.Unique("c")
	texts := []string{"=1+1", "a;=1+1;b", "Zoë Łukasz", "00123", "2027-01-31T12:00:00Z", `<b>&"_x0041_`, "@SUM(A1)"}
	for i, currency := range []string{"EUR", "JPY", "KWD", "EUR", "EUR", "EUR", "EUR"} {
		price := 1205
		if i == 3 {
			price = 1<<53 - 1
		}
		c.Order("cart", harness.M{
			"customer_id": customer, "currency": currency, "contact": harness.M{"name": texts[i]},
			"lines": []harness.M{{"name": "Mug", "quantity": 1, "unit_price": price}},
		})
	}
	c.Exec(`UPDATE orders SET created_at = 1782943199999999 WHERE customer_id = ?`, customer) // just before midnight in Berlin

	rows := openInCalc(t, c.Admin().Get("/orders?format=xlsx&time_zone=Europe/Berlin&customer_id="+customer))
	require.Len(t, rows, len(texts))
	cell := func(order int, column string) sheetCell {
		found := rows[len(rows)-1-order][column]
		found.Repeats = 0
		return found
	}
	for i, text := range texts {
		assert.Equal(t, sheetCell{Type: "string", Shown: []string{text}}, cell(i, "name"))
	}
	assert.Equal(t, sheetCell{Type: "float", Value: "12.05", Shown: []string{"12.05"}}, cell(0, "total"))
	assert.Equal(t, sheetCell{Type: "float", Value: "0", Shown: []string{"0.00"}}, cell(0, "amount_paid"))
	assert.Equal(t, sheetCell{Type: "float", Value: "1205", Shown: []string{"1205"}}, cell(1, "total"))
	assert.Equal(t, sheetCell{Type: "float", Value: "1.205", Shown: []string{"1.205"}}, cell(2, "total"))
	assert.Equal(t, sheetCell{Type: "string", Shown: []string{"90071992547409.91"}}, cell(3, "total"), "a number would be rounded")
	assert.Equal(t, sheetCell{Type: "date", Shown: []string{"2026-07-01 23:59:59"}}, cell(0, "created_at"))
}
