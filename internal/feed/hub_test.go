package feed

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASlowSubscriberIsLeftWithARange(t *testing.T) {
	s := &subscriber{updates: make(chan update, 1)}
	tell := func(from, upTo int64) {
		for position := from; position < upTo; position++ {
			s.tell(update{position, position + 1, [][]entry{{{position: position + 1}}}, maxBacklog / 10})
		}
	}
	tell(0, 5)
	n := <-s.updates
	require.Len(t, n.pages, 5)
	assert.Equal(t, []int64{0, 5, 5}, []int64{n.from, n.upTo, n.pages[4][0].position})

	tell(5, 50_000)
	n = <-s.updates
	assert.Nil(t, n.pages)
	assert.Equal(t, []int64{5, 50_000}, []int64{n.from, n.upTo})
}
