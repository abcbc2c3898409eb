package httpapi

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func TestAFullSheetGoesOnInAnotherAndNoCellIsCutShort(t *testing.T) {
	t.Parallel()
	file := excelize.NewFile()
	book, err := newWorkbook(file, "rows", struct {
		Text string `json:"text"`
	}{}, nil, time.UTC)
	require.NoError(t, err)
	book.maxRows = 3
	longest := strings.Repeat("é", excelize.TotalCellChars)
	for _, text := range []string{"a", longest, longest + "!"} {
		require.NoError(t, book.add(fmt.Appendf(nil, `{"text": %q}`, text)))
	}
	require.NoError(t, book.sheet.Flush())
	saved, err := file.WriteToBuffer()
	require.NoError(t, err)

	opened, err := excelize.OpenReader(saved)
	require.NoError(t, err)
	for sheet, want := range map[string][][]string{"rows": {{"text"}, {"a"}, {longest}}, "rows 2": {{"text"}, {tooLong}}} {
		rows, err := opened.GetRows(sheet)
		require.NoError(t, err)
		require.Equal(t, want, rows)
	}
}
