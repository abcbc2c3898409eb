package words

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"orderd/internal/store"
)

const (
	// maxTerms bounds a search's work, and leaves room for a long number that is written in groups.
	maxTerms = 16
	// BlocksAtOnce is the most blocks that Match takes.
	BlocksAtOnce = 64
)

// Query is what someone searches for. It is for one goroutine.
type Query struct {
	// An order is found if it has all the terms of one reading.
	readings [][]*term
}

// term is one word of a search.
type term struct {
	prefix string
	// id, unless 0, is an order that has the term by being the order of that number.
	id int64
	// perBlock is how many orders in a block had the term when it was last looked up.
	perBlock float64
}

// Parse reads a search. Its error continues the name of what was read: "must have ...".
func Parse(text string) (*Query, error) {
	var terms []*term
	for field := range strings.FieldsFuncSeq(text, func(c rune) bool { return unicode.IsSpace(c) || c == ',' || c == ';' }) {
		if folded, _ := fold(field); len(folded) > 0 {
			id, _ := strconv.ParseUint(strings.TrimPrefix(field, "#"), 10, 63) // it names no order if that fails
			terms = append(terms, &term{prefix: word(folded), id: int64(id)})
		}
	}
	if len(terms) > maxTerms {
		return nil, fmt.Errorf("must have at most %d words", maxTerms)
	}
	q := &Query{}
	if len(terms) > 0 {
		q.readings = append(q.readings, terms)
	}
	// It may also be one number or code that is spaced in another way than the stored one.
	if whole, _ := fold(text); len(terms) > 1 {
		q.readings = append(q.readings, []*term{{prefix: word(whole)}})
	}
	if number, ok := dialled(text); ok {
		q.readings = append(q.readings, []*term{{prefix: number}})
	}
	return q, nil
}

// Match returns the ids, in order, of the orders in the blocks that the search finds.
func (q *Query) Match(from store.Reader, blocks []int64) ([]int64, error) {
	var found []int64
	for _, terms := range q.readings {
		ids, err := matchAll(from, terms, blocks)
		if err != nil {
			return nil, err
		}
		found = append(found, ids...)
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

// matchAll starts with the rarest term, so that a common one is read only in the blocks that can still have a match.
// Until the terms have been counted, it takes the longest for the rarest.
func matchAll(from store.Reader, terms []*term, blocks []int64) (found []int64, _ error) {
	slices.SortFunc(terms, func(a, b *term) int { return cmp.Or(cmp.Compare(a.perBlock, b.perBlock), len(b.prefix)-len(a.prefix)) })
	for i, t := range terms {
		ids, err := t.lookUp(from, blocks)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			ids = slices.DeleteFunc(found, func(id int64) bool {
				_, has := slices.BinarySearch(ids, id)
				return !has
			})
		}
		if found, blocks = ids, BlocksOf(ids); len(found) == 0 {
			break
		}
	}
	return found, nil
}

// The ids come as one text, which is many times faster than a row for each.
var selectIDs = `SELECT COALESCE(string_agg(CAST(order_id AS TEXT), ' '), '') FROM order_words
	WHERE word >= ? AND word < ? AND block IN (?` + strings.Repeat(", ?", BlocksAtOnce-1) + `)`

func (t *term) lookUp(from store.Reader, blocks []int64) (ids []int64, _ error) {
	args := []any{t.prefix, t.prefix + string(utf8.MaxRune)}
	for i := range BlocksAtOnce {
		args = append(args, blocks[i%len(blocks)])
	}
	var list string
	if err := from.Get(&list, selectIDs, args...); err != nil {
		return nil, err
	}
	for text := range strings.FieldsSeq(list) {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	if t.id != 0 && slices.Contains(blocks, t.id/BlockSize) {
		ids = append(ids, t.id)
	}
	t.perBlock = float64(len(ids)) / float64(len(blocks))
	slices.Sort(ids)
	return ids, nil
}

// BlocksOf returns the blocks that have the ids, each once.
func BlocksOf(ids []int64) []int64 {
	blocks := make([]int64, len(ids))
	for i, id := range ids {
		blocks[i] = id / BlockSize
	}
	slices.Sort(blocks)
	return slices.Compact(blocks)
}
