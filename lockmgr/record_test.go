package lockmgr

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var epoch = time.UnixMicro(1_800_000_000_000_000)

func holder(id byte, shared bool, ttl time.Duration) Holder {
	return Holder{Owner: Owner{id}, Actor: "päcker", Shared: shared, Fence: int64(id), Granted: epoch, Expires: epoch.Add(ttl)}
}

func TestOnlySharedHoldersShare(t *testing.T) {
	for _, first := range []bool{false, true} {
		for _, second := range []bool{false, true} {
			var r Record
			require.True(t, r.Acquire(holder(1, first, time.Second)))
			assert.Equal(t, first && second, r.Acquire(holder(2, second, time.Second)), "shared: %v, then %v", first, second)
		}
	}
}

func TestSharedHoldersAreBounded(t *testing.T) {
	var r Record
	for range MaxHolders {
		require.True(t, r.Acquire(holder(1, true, time.Second)))
	}
	assert.False(t, r.Acquire(holder(2, true, time.Second)))
}

func TestEachHolderLapsesAtItsOwnTime(t *testing.T) {
	r := Record{Holders: []Holder{holder(1, true, time.Second), holder(2, true, time.Minute)}}
	assert.Equal(t, epoch.Add(time.Minute), r.Ends())
	assert.Zero(t, r.Expire(epoch.Add(time.Second-time.Microsecond)))
	assert.Equal(t, 1, r.Expire(epoch.Add(time.Second)))

	_, refreshed := r.Refresh(Owner{1}, epoch.Add(time.Hour))
	_, released := r.Release(Owner{1})
	assert.False(t, refreshed)
	assert.False(t, released)
	assert.Equal(t, []Holder{holder(2, true, time.Minute)}, r.Holders)
}

func TestClaimBarsNewSharedHolders(t *testing.T) {
	r := Record{Holders: []Holder{holder(1, true, time.Hour)}}
	require.True(t, r.Claim(epoch))
	assert.False(t, r.Claim(epoch.Add(ClaimTTL/4)), "a fresh claim costs no write")
	assert.True(t, r.Claim(epoch.Add(ClaimTTL/2)))
	assert.False(t, r.Open(true))

	r.Release(Owner{1})
	assert.False(t, r.Open(true), "the free lock is kept for the waiter")
	require.True(t, r.Acquire(holder(2, false, time.Hour)))
	assert.False(t, r.Claim(epoch), "against an exclusive holder")
	r.Release(Owner{2})
	assert.True(t, r.Open(true))
}

func TestClaimSpansThePauseBetweenRequestsAndThenEnds(t *testing.T) {
	for waited := time.Duration(0); waited < 3*ClaimTTL; waited += ClaimTTL / 10 {
		r := Record{Holders: []Holder{holder(1, true, time.Hour)}}
		for look := time.Duration(0); look <= waited; look += ClaimTTL / 10 {
			r.Claim(epoch.Add(look))
		}
		r.Expire(epoch.Add(waited + 4*askAgainAfter))
		assert.False(t, r.Open(true), waited)
		r.Expire(epoch.Add(waited + ClaimTTL))
		assert.True(t, r.Open(true), waited)
	}
}

func TestAnyHistoryKeepsExclusionAndSurvivesStorage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, now := Record{Holders: []Holder{}}, epoch
		for id := range byte(50) {
			now = now.Add(time.Duration(rapid.IntRange(0, 300).Draw(t, "ms")) * time.Millisecond)
			r.Expire(now)
			other := Owner{rapid.ByteMax(id).Draw(t, "owner")}
			switch rapid.IntRange(0, 3).Draw(t, "rule") {
			case 0:
				r.Acquire(holder(id, rapid.Bool().Draw(t, "shared"), now.Sub(epoch)+time.Second))
			case 1:
				r.Refresh(other, now.Add(time.Second))
			case 2:
				r.Release(other)
			case 3:
				r.Claim(now)
			}
			for _, h := range r.Holders {
				require.True(t, h.Shared || len(r.Holders) == 1)
				require.True(t, h.Expires.After(now))
			}
			stored := Record{Holders: []Holder{}}
			require.NoError(t, stored.Decode(r.Encode()))
			require.Equal(t, r, stored)
		}
	})
}

func TestDamagedRecordIsAnError(t *testing.T) {
	r := Record{Holders: []Holder{holder(1, false, time.Second)}}
	b := r.Encode()
	for n := 1; n < len(b); n++ {
		if n != headerSize {
			require.ErrorIs(t, r.Decode(b[:n]), errDamaged, "cut at %d", n)
		}
	}
	b[0]++
	require.ErrorIs(t, r.Decode(b), errDamaged)
}
