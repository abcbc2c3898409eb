package events

import "orderd/internal/store"

// Reach returns the end of the next step through the feed: the range from after to upTo has at most n events, and ends
// at head or before it. A step starts at the next event, because a restore leaves a gap of years' worth of positions.
func Reach(from store.Reader, after, head int64, n int) (upTo int64, err error) {
	if head-after <= int64(n) {
		return head, nil
	}
	var next int64
	err = from.Get(&next, `SELECT min(position) FROM events WHERE position > ?`, after)
	return min(head, next+int64(n)-1), err
}
