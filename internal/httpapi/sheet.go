package httpapi

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/xuri/excelize/v2"

	"orderd/problem"
)

// exportSheet sends the rest of the list as a workbook. That is built in a file first, so a slow client holds no memory.
func (l *listing[T]) exportSheet(ctx context.Context, w http.ResponseWriter, zone *time.Location) error {
	file, err := os.CreateTemp("", "orderd-export-")
	if err != nil {
		return problem.Unavailable.New("A spreadsheet needs a folder for temporary files.").Because(err)
	}
	// Without a name, the file cannot outlast a crash. Windows refuses to remove a file that is open.
	if os.Remove(file.Name()) != nil {
		defer os.Remove(file.Name())
	}
	defer file.Close()
	if err := l.buildSheet(ctx, file, zone); err != nil {
		return err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	w.Header().Set("Content-Disposition", `attachment; filename="`+l.Name+`.xlsx"`)
	w.Header().Set("Content-Type", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
	_, err = io.Copy(w, file)
	return err
}

func (l *listing[T]) buildSheet(ctx context.Context, out io.Writer, zone *time.Location) error {
	file := excelize.NewFile()
	defer file.Close()
	// Left to itself, excelize would gather the whole archive in memory.
	file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(out) })
	book, err := newWorkbook(file, l.Name, l.view(new(T)), l.Amounts, zone)
	if err != nil {
		return err
	}
	var lines []byte
	for rows, more := defaultPage, true; more; more = l.after != nil {
		if lines, rows, err = l.next(ctx, lines[:0], '\n', min(2*rows, MaxPage), exportBytes); err != nil {
			return err
		}
		for line := range bytes.Lines(lines) {
			if err := book.add(line); err != nil {
				return err
			}
		}
	}
	if err := book.sheet.Flush(); err != nil {
		return err
	}
	return file.Write(io.Discard)
}
