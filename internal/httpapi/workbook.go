package httpapi

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/bojanz/currency"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/xuri/excelize/v2"
)

const (
	// maxSheetBytes of rows keep a sheet's XML, with its markup and escapes, under the 4 GiB that an entry of a plain zip file holds.
	maxSheetBytes = 400 << 20
	// maxExact is the first number with more digits than a spreadsheet keeps.
	maxExact    = 1e15
	columnWidth = 19 // fits a time
	tooLong     = "(too long for a cell: ask for format=ndjson)"
)

// workbook lays out rows of JSON as cells. It goes on in a new sheet when one is full.
type workbook struct {
	file    *excelize.File
	name    string
	columns []string
	amounts []string
	zone    *time.Location
	// maxRows is a sheet's, with its header.
	maxRows int

	styles              map[string]int // by number format
	sheet               *excelize.StreamWriter
	sheets, rows, bytes int
}

// newWorkbook starts the first sheet. The members of blank are the columns.
func newWorkbook(file *excelize.File, name string, blank any, amounts []string, zone *time.Location) (*workbook, error) {
	b := &workbook{file: file, name: name, amounts: amounts, zone: zone, maxRows: excelize.TotalRows, styles: map[string]int{}}
	sample, err := json.Marshal(blank)
	if err != nil {
		return nil, err
	}
	if b.columns, _, err = flatten(&jsontext.Decoder{}, sample); err != nil {
		return nil, err
	}
	if err := file.SetSheetName(file.GetSheetName(0), name); err != nil {
		return nil, err
	}
	return b, b.startSheet(name)
}

func (b *workbook) startSheet(name string) (err error) {
	b.sheets, b.rows, b.bytes = b.sheets+1, 0, 0
	if b.sheet, err = b.file.NewStreamWriter(name); err != nil {
		return err
	}
	if err := b.sheet.SetColWidth(1, len(b.columns), columnWidth); err != nil {
		return err
	}
	if err := b.sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return err
	}
	header := make([]any, len(b.columns))
	for i, column := range b.columns {
		header[i] = column
	}
	return b.write(header)
}

func (b *workbook) nextSheet() error {
	if err := b.sheet.Flush(); err != nil {
		return err
	}
	name := b.name + " " + strconv.Itoa(b.sheets+1)
	if _, err := b.file.NewSheet(name); err != nil {
		return err
	}
	return b.startSheet(name)
}

func (b *workbook) write(cells []any) error {
	b.rows++
	return b.sheet.SetRow("A"+strconv.Itoa(b.rows), cells)
}

func (b *workbook) add(object []byte) error {
	if b.rows == b.maxRows || b.bytes > maxSheetBytes {
		if err := b.nextSheet(); err != nil {
			return err
		}
	}
	b.bytes += len(object)
	var row map[string]jsontext.Value
	if err := json.Unmarshal(object, &row); err != nil {
		return err
	}
	decimals, _ := currency.GetDigits(unquote(row["currency"]))
	cells := make([]any, len(b.columns))
	for i, column := range b.columns {
		value, format := b.convert(column, row[column], int(decimals))
		style, err := b.style(format)
		if err != nil {
			return err
		}
		if value != nil {
			cells[i] = excelize.Cell{Value: value, StyleID: style}
		}
	}
	return b.write(cells)
}

// convert returns a member's cell and its number format. Only the column's name makes a text a time, never its look.
func (b *workbook) convert(column string, value jsontext.Value, decimals int) (cell any, format string) {
	switch kind := value.Kind(); {
	case len(value) == 0 || kind == 'n':
		return nil, ""
	case kind == 't' || kind == 'f':
		return kind == 't', ""
	case kind == '0' && slices.Contains(b.amounts, column):
		return numberCell(string(value), decimals)
	case kind == '0':
		return numberCell(string(value), 0)
	case kind != '"':
		return textCell(string(value))
	}
	text := unquote(value)
	if at, err := time.Parse(time.RFC3339, text); err == nil && strings.HasSuffix(column, "_at") {
		// A cell has no zone. Without the fraction, the last moment of a day cannot be shown as the next day.
		_, offset := at.In(b.zone).Zone()
		return at.UTC().Add(time.Duration(offset) * time.Second).Truncate(time.Second), "yyyy-mm-dd hh:mm:ss"
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil && column == "day" {
		return day, "yyyy-mm-dd"
	}
	return textCell(text)
}

// numberCell moves an integer's point to the left. A number that a spreadsheet would round becomes text.
func numberCell(integer string, decimals int) (cell any, format string) {
	number, _ := strconv.ParseFloat(integer, 64) // it is JSON
	if math.Abs(number) >= maxExact {
		point := len(integer) - decimals
		return textCell(strings.TrimSuffix(integer[:point]+"."+integer[point:], "."))
	}
	return number / math.Pow10(decimals), strconv.FormatFloat(0, 'f', decimals, 64)
}

// textCell has the format @, under which even an edit does not turn the text into a formula.
func textCell(text string) (cell any, format string) {
	if len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
		text = tooLong
	}
	return text, "@"
}

func (b *workbook) style(format string) (id int, err error) {
	id, known := b.styles[format]
	if !known && format != "" {
		id, err = b.file.NewStyle(&excelize.Style{CustomNumFmt: &format})
		b.styles[format] = id
	}
	return id, err
}

func unquote(value jsontext.Value) string {
	text, _ := jsontext.AppendUnquote(nil, value) // empty for anything but a string
	return string(text)
}
