package importer

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"orderd/internal/httpapi"
	"orderd/problem"
	"orderd/workflow"
)

// readNDJSON emits the orders of the file.
func (im *orderImport) readNDJSON(emit func(entry) error) error {
	from, text := im.open()
	for row := 1; ; row++ {
		line, err := readLine(text)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return atRow(row, "%v", err)
		case string(line) == "{":
			return atRow(row, "an order is spread over several lines; `jq -c .` puts each on one")
		}
		if from.sinceRow = 0; len(line) == 0 {
			continue
		}
		if err := emit(entry{row, from.position.Load(), func() (*pastOrder, error) { return im.fromJSON(line) }}); err != nil {
			return err
		}
	}
}

// readLine takes a last line that has no line end too.
func readLine(text *bufio.Reader) ([]byte, error) {
	line, err := text.ReadBytes('\n')
	if len(line) > 0 && errors.Is(err, io.EOF) {
		err = nil
	}
	return bytes.TrimSpace(line), err
}

func (im *orderImport) fromJSON(line []byte) (*pastOrder, error) {
	if !utf8.Valid(line) {
		return nil, errors.New("is not UTF-8 text; save the file as UTF-8")
	}
	var in orderInput
	if err := httpapi.DecodeDocument(line, &in); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(im.ways, func(way workflow.Way) bool { return way.Status == in.Status.Value })
	if i < 0 {
		statuses := make([]string, len(im.ways))
		for i, way := range im.ways {
			statuses[i] = way.Status
		}
		return nil, problem.Invalid("/status", "must be one of: %s", strings.Join(statuses, ", "))
	}
	return in.pastOrder(im.Flow, im.ways[i], false)
}
