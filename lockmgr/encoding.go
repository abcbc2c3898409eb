package lockmgr

import (
	"encoding/binary"
	"errors"
	"time"
)

// A stored record is a format byte and the claim, then for each holder a fixed part and the actor's name.
// Numbers are big-endian, and times are microseconds since 1970, 0 for none.
const (
	format     = 1
	headerSize = 1 + 8
	// Owner, fence, granted, expires, shared, and the length of the actor's name.
	holderSize = 16 + 8 + 8 + 8 + 1 + 4
)

var errDamaged = errors.New("the lock's record is damaged, or from a newer orderd")

// Encode returns the record as it is stored: nothing, if it says nothing.
//
//nolint:gosec // Decode undoes the casts, and no name is 4 GiB long.
func (r *Record) Encode() []byte {
	if len(r.Holders) == 0 && r.Claimed.IsZero() {
		return nil
	}
	b := make([]byte, 0, headerSize+len(r.Holders)*holderSize)
	b = appendTime(append(b, format), r.Claimed)
	for i := range r.Holders {
		h := &r.Holders[i]
		b = binary.BigEndian.AppendUint64(append(b, h.Owner[:]...), uint64(h.Fence))
		b = appendTime(appendTime(b, h.Granted), h.Expires)
		var shared byte
		if h.Shared {
			shared = 1
		}
		b = binary.BigEndian.AppendUint32(append(b, shared), uint32(len(h.Actor)))
		b = append(b, h.Actor...)
	}
	return b
}

// Decode replaces r with what Encode returned, in the memory of r.Holders if there is room.
func (r *Record) Decode(b []byte) error {
	r.Holders, r.Claimed = r.Holders[:0], time.Time{}
	if len(b) == 0 {
		return nil
	}
	if len(b) < headerSize || b[0] != format {
		return errDamaged
	}
	r.Claimed = readTime(b[1:])
	for b = b[headerSize:]; len(b) > 0; {
		if len(b) < holderSize {
			return errDamaged
		}
		end := holderSize + int64(binary.BigEndian.Uint32(b[41:]))
		if int64(len(b)) < end {
			return errDamaged
		}
		r.Holders = append(r.Holders, Holder{
			Owner:   Owner(b),
			Fence:   readInt(b[16:]),
			Granted: readTime(b[24:]),
			Expires: readTime(b[32:]),
			Shared:  b[40] == 1,
			Actor:   string(b[holderSize:end]),
		})
		b = b[end:]
	}
	return nil
}

func appendTime(b []byte, t time.Time) []byte {
	var micros int64
	if !t.IsZero() {
		micros = t.UnixMicro()
	}
	return binary.BigEndian.AppendUint64(b, uint64(micros))
}

func readTime(b []byte) time.Time {
	if micros := readInt(b); micros != 0 {
		return time.UnixMicro(micros)
	}
	return time.Time{}
}

func readInt(b []byte) int64 {
	return int64(binary.BigEndian.Uint64(b)) //nolint:gosec // It was written from an int64.
}
