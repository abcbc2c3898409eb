package httpapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"orderd/internal/store"
	"orderd/problem"
)

const (
	defaultPage = 50
	// MaxPage is the most rows in a page.
	MaxPage = 500
	// MaxPageBytes ends a page early, as 500 articles could be 500 MiB.
	MaxPageBytes = 8 << 20
	// maxViewTime ends a page early whose rows are costly to show, as an order's are if its guards are. Usual rows take microseconds.
	maxViewTime = 500 * time.Millisecond
)

// List describes a list of rows of type T. Pages continue from the last row's key, not from an offset,
// so each costs the same, and rows that arrive meanwhile shift nothing.
type List[T any] struct {
	// Name is the file name of an export.
	Name string
	// Select is the query up to its WHERE.
	Select string
	// Order is the comma-separated integer columns that order the list, and Key gives their values. They are unique together.
	Order       string
	Key         func(*T) []int64
	OldestFirst bool
	// Filters are the query parameters that narrow the list.
	Filters map[string]Filter
	// Time, unless empty, is the column that the parameters from and until bound.
	Time string
	// Amounts names the members that are money, in the row's member currency. A list that has any can be a spreadsheet.
	Amounts []string
	// Read, unless nil, stands in for Select where no one query gives the rows. It passes on the rows that meet where and
	// follow the key after, in the list's order, until each returns false. That happens by the row number limit.
	Read func(ctx context.Context, where []Condition, after []int64, limit int, each func(*T) bool) error
}

// listing is one request's walk through a list.
type listing[T any] struct {
	*List[T]

	db    *store.DB
	view  func(*T) any
	where []Condition
	after []int64 // the key of the last row read; nil at the start and at the end
}

// Handler makes the handler of a list that every caller of its route sees whole.
func (l *List[T]) Handler(db *store.DB) func(*Request) (Answer, error) {
	return func(r *Request) (Answer, error) { return l.Answer(r, db, nil) }
}

// Params returns the request's query parameters, which must be this list's.
func (l *List[T]) Params(r *Request) (map[string]string, error) {
	known := append(slices.Sorted(maps.Keys(l.Filters)), "limit", "cursor", "format")
	if l.Time != "" {
		known = append(known, "from", "until", "time_zone")
	}
	return r.Query(known...)
}

// Answer serves a page, or an export, of the rows that meet scope and the request's filters.
// view gives what the caller is shown of a row; nil shows the row itself.
func (l *List[T]) Answer(r *Request, db *store.DB, view func(*T) any, scope ...Condition) (Answer, error) {
	params, err := l.Params(r)
	if err != nil {
		return Answer{}, err
	}
	return l.AnswerTo(r.Context(), params, db, view, scope...)
}

// AnswerTo is Answer for a handler that has read the Params itself.
func (l *List[T]) AnswerTo(ctx context.Context, params map[string]string, db *store.DB, view func(*T) any, scope ...Condition,
) (Answer, error) {
	walk := &listing[T]{List: l, db: db, view: view, where: slices.Clone(scope)}
	if view == nil {
		walk.view = func(row *T) any { return row }
	}
	for _, name := range slices.Sorted(maps.Keys(l.Filters)) {
		if value, ok := params[name]; ok {
			condition, err := l.Filters[name](value)
			if err != nil {
				return Answer{}, problem.Invalid("", "The query parameter %s %v.", name, err)
			}
			walk.where = append(walk.where, condition)
		}
	}
	period, err := ParsePeriod(params)
	if err != nil {
		return Answer{}, err
	}
	walk.where = append(walk.where, period.Conditions(l.Time)...)
	limit, err := Limit(params)
	if err != nil {
		return Answer{}, err
	}
	if walk.after, err = parseCursor(params["cursor"], strings.Count(l.Order, ",")+1); err != nil {
		return Answer{}, err
	}
	switch format := params["format"]; format {
	case "", "json":
		return walk.page(ctx, limit)
	case "csv", "ndjson":
		return inTurn(ctx, exports, func(w http.ResponseWriter) error { return walk.export(ctx, w, format) }), nil
	case "xlsx":
		if l.Amounts != nil {
			return inTurn(ctx, sheets, func(w http.ResponseWriter) error { return walk.exportSheet(ctx, w, period.Zone) }), nil
		}
	}
	return Answer{}, problem.Invalid("", "The query parameter format must be json, csv or ndjson, or xlsx for a list of amounts.")
}

// Limit returns the page size that a query asks for.
func Limit(params map[string]string) (int, error) {
	text, given := params["limit"]
	if !given {
		return defaultPage, nil
	}
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 1 || limit > MaxPage {
		return 0, problem.Invalid("", "The query parameter limit must be a whole number from 1 to %d.", MaxPage)
	}
	return limit, nil
}

func (l *listing[T]) page(ctx context.Context, limit int) (Answer, error) {
	body, _, err := l.next(ctx, []byte(`{"data":[`), ',', limit, PageBytes(ctx))
	body = append(bytes.TrimSuffix(body, []byte(",")), `],"next_cursor":`...)
	if l.after == nil {
		body = append(body, "null"...)
	} else {
		key, _ := json.Marshal(l.after) // integers always encode
		body = strconv.AppendQuote(body, base64.RawURLEncoding.EncodeToString(key))
	}
	return Answer{Status: http.StatusOK, Raw: append(body, '}')}, err
}

// next appends rows to b as JSON, each followed by end, until it has limit rows, b has maxBytes, or maxViewTime is spent.
// It leaves l.after nil if no more follow.
func (l *listing[T]) next(ctx context.Context, b []byte, end byte, limit, maxBytes int) (_ []byte, rows int, err error) {
	var last *T
	var after []int64
	var viewTime time.Duration
	readErr := l.read(ctx, limit+1, func(row *T) bool {
		if rows == limit || len(b) >= maxBytes || viewTime > maxViewTime {
			after = l.Key(last)
			return false
		}
		began := time.Now()
		shown := l.view(row)
		viewTime += time.Since(began)
		out := bytes.NewBuffer(b)
		err = json.MarshalWrite(out, shown)
		b, rows, last = append(out.Bytes(), end), rows+1, row
		return err == nil
	})
	l.after = after
	return b, rows, cmp.Or(readErr, err)
}

func (l *listing[T]) read(ctx context.Context, limit int, each func(*T) bool) error {
	if l.Read != nil {
		return l.Read(ctx, l.where, l.after, limit, each)
	}
	query, args := l.query(limit)
	return store.Each(l.db.List(ctx), query, args, each)
}

func (l *listing[T]) query(limit int) (query string, args []any) {
	beyond, direction := "<", " DESC"
	if l.OldestFirst {
		beyond, direction = ">", " ASC"
	}
	where := l.where
	if l.after != nil {
		cursor := Where("(" + l.Order + ") " + beyond + " (?" + strings.Repeat(", ?", len(l.after)-1) + ")")
		for _, part := range l.after {
			cursor.args = append(cursor.args, part)
		}
		where = append([]Condition{cursor}, where...)
	}
	first := " ORDER BY " + strings.ReplaceAll(l.Order, ",", direction+",") + direction + " LIMIT ?"
	alternatives := expand(where)
	parts := make([]string, len(alternatives))
	for i, a := range alternatives {
		parts[i], args = l.Select+" WHERE "+a.sql, append(args, a.args...)
		// SQLite merges the parts of a union by itself. PostgreSQL does so only if each is ordered and limited.
		if len(parts) > 1 && l.db.Shared() {
			parts[i], args = "("+parts[i]+first+")", append(args, limit)
		}
	}
	return strings.Join(parts, " UNION ALL ") + first, append(args, limit)
}

func parseCursor(cursor string, columns int) (key []int64, _ error) {
	if cursor == "" {
		return nil, nil
	}
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(text, &key) != nil || len(key) != columns {
		return nil, problem.Invalid("", "The query parameter cursor must be a next_cursor of this list.")
	}
	return key, nil
}
