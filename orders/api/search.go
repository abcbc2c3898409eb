package api

import (
	"context"
	"fmt"
	"slices"

	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/internal/words"
)

const (
	// nearOrders is how many orders a search tests one by one before it turns to the words.
	nearOrders = 2000
	// idsAtOnce is how many of the orders that have the words are tested against the filters together.
	idsAtOnce = 128
)

// block is words.BlockSize orders with neighbouring ids.
type block struct {
	Number int64      `db:"number"`
	Oldest store.Time `db:"oldest"`
	Newest store.Time `db:"newest"`
}

// head is a place that none of the block's orders stands before.
func (b block) head() place { return place{b.Newest, (b.Number + 1) * words.BlockSize} }

// selectBlocks hops from block to block, as ids have gaps after a restore.
var selectBlocks = fmt.Sprintf(`
	WITH RECURSIVE blocks (number) AS (
		SELECT min(id) / %[1]d FROM orders
		UNION ALL
		SELECT (SELECT min(id) FROM orders WHERE id >= (number + 1) * %[1]d) / %[1]d FROM blocks WHERE number IS NOT NULL
	) SELECT number,
		(SELECT min(created_at) FROM orders WHERE id / %[1]d = number) AS oldest,
		(SELECT max(created_at) FROM orders WHERE id / %[1]d = number) AS newest
	FROM blocks WHERE number IS NOT NULL`, words.BlockSize)

// search is filtered for a request with q. It works from both ends, so that neither a planner nor a count has to choose.
//
// First it tests the next orders that pass the filters for the words. That settles it if the words are common, or if the
// filters are narrow. Otherwise it takes the orders that have the words, newest block first, and tests those against the filters.
func (f *finder) search(ctx context.Context, where []httpapi.Condition, after place, limit int) ([]place, error) {
	near, err := f.filtered(ctx, where, after, nearOrders)
	if err != nil {
		return nil, err
	}
	found, err := f.withWords(f.db.List(ctx), near, limit)
	if err != nil || len(found) == limit || len(near) < nearOrders {
		return found, err
	}
	further, err := f.byWords(f.db.List(ctx), where, near[len(near)-1], limit-len(found))
	return append(found, further...), err
}

// withWords returns the first limit of the places whose orders have the words.
func (f *finder) withWords(from store.Reader, places []place, limit int) (found []place, _ error) {
	read, matches := map[int64]bool{}, map[int64]bool{}
	for some := range slices.Chunk(places, words.BlocksAtOnce) {
		if unread := slices.DeleteFunc(words.BlocksOf(idsOf(some)), func(number int64) bool { return read[number] }); len(unread) > 0 {
			ids, err := f.query.Match(from, unread)
			if err != nil {
				return nil, err
			}
			for _, number := range unread {
				read[number] = true
			}
			for _, id := range ids {
				matches[id] = true
			}
		}
		for _, p := range some {
			if matches[p.ID] {
				found = append(found, p)
			}
		}
		if len(found) >= limit {
			return found[:limit], nil
		}
	}
	return found, nil
}

// byWords returns the places of the first limit orders that follow after, have the words and meet where.
func (f *finder) byWords(from store.Reader, where []httpapi.Condition, after place, limit int) (found []place, _ error) {
	blocks, err := f.blocksAfter(from, after)
	if err != nil {
		return nil, err
	}
	// Blocks may overlap in time, so a full page is not enough: the next block must have nothing newer than its last order.
	settled := func(next block) bool { return len(found) == limit && found[limit-1].compare(next.head()) < 0 }
	for count := 2; len(blocks) > 0 && !settled(blocks[0]); count = min(2*count, words.BlocksAtOnce) {
		batch := blocks[:min(count, len(blocks))]
		blocks = blocks[len(batch):]
		ids, blockOf, err := f.matchIn(from, batch)
		if err != nil {
			return nil, err
		}
		for some := range slices.Chunk(ids, idsAtOnce) {
			if settled(blockOf(some[0])) {
				break
			}
			passed, err := among[place](from, placeList.Select, some, idsAtOnce, where)
			if err != nil {
				return nil, err
			}
			found = append(found, slices.DeleteFunc(passed, func(p place) bool { return p.compare(after) <= 0 })...)
			slices.SortFunc(found, place.compare)
			found = found[:min(len(found), limit)]
		}
	}
	return found, nil
}

// matchIn returns the orders that have the words, block by block in the order given, and the way from an id to its block.
func (f *finder) matchIn(from store.Reader, blocks []block) (ids []int64, blockOf func(int64) block, err error) {
	numbers, rank := make([]int64, len(blocks)), map[int64]int{}
	for i, b := range blocks {
		numbers[i], rank[b.Number] = b.Number, i
	}
	ids, err = f.query.Match(from, numbers)
	slices.SortFunc(ids, func(a, b int64) int { return rank[a/words.BlockSize] - rank[b/words.BlockSize] })
	return ids, func(id int64) block { return blocks[rank[id/words.BlockSize]] }, err
}

// blocksAfter returns the blocks that can have orders between a place and the earliest time, newest first.
// An export reads the list of blocks once.
func (f *finder) blocksAfter(from store.Reader, after place) ([]block, error) {
	if f.blocks == nil {
		if err := from.Select(&f.blocks, selectBlocks); err != nil {
			return nil, err
		}
		slices.SortFunc(f.blocks, func(a, b block) int { return a.head().compare(b.head()) })
	}
	return slices.DeleteFunc(slices.Clone(f.blocks), func(b block) bool {
		return b.Newest < f.earliest || place{b.Oldest, b.Number * words.BlockSize}.compare(after) <= 0
	}), nil
}
