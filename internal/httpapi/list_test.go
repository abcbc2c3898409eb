package httpapi

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAPageOfCostlyRowsEndsEarlyAndGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		list := List[int64]{
			Order: "id", Key: func(id *int64) []int64 { return []int64{*id} },
			Read: func(_ context.Context, _ []Condition, after []int64, _ int, each func(*int64) bool) error {
				for id := append(after, 0)[0] + 1; each(new(id)); {
					id++
				}
				return nil
			},
		}
		costly := func(id *int64) any {
			time.Sleep(maxViewTime * 2 / 5)
			return id
		}
		first, err := list.AnswerTo(t.Context(), nil, nil, costly)
		require.NoError(t, err)
		require.JSONEq(t, `{"data": [1, 2, 3], "next_cursor": "WzNd"}`, string(first.Raw))
		second, err := list.AnswerTo(t.Context(), map[string]string{"cursor": "WzNd"}, nil, costly)
		require.NoError(t, err)
		require.Contains(t, string(second.Raw), `[4,5,6]`)
	})
}
