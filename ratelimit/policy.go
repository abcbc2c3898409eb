package ratelimit

import (
	"encoding/binary"
	"math/bits"
)

// usage is a key's record. Times are Unix nanoseconds, and all arithmetic is on integers: a fraction of a token is
// never stored, so frequent calls cannot round a refill away.
type usage struct {
	start    int64 // of the current window, or since when a bucket has been refilling
	used     int64 // tokens taken since start; a bucket's reservations take it above the limit
	previous int64 // tokens taken in the window before; sliding windows only
}

// rule is a policy's arithmetic.
type rule interface {
	// advance forgets what no longer counts at now.
	advance(u usage, now int64) usage
	// counted is how many tokens count against the limit at now, for a usage advanced to it.
	counted(u usage, now int64) int64
	// fallsTo is the first instant at which no more than n tokens count. More than n count now.
	fallsTo(u usage, n int64) int64
	// expiry is when u becomes the same as no record.
	expiry(u usage) int64
}

func (c Config) rule() rule {
	switch c.Policy {
	case FixedWindow:
		return fixedWindow{int64(c.Interval)}
	case SlidingWindow:
		return slidingWindow{int64(c.Interval)}
	case TokenBucket:
	}
	return tokenBucket{int64(c.Interval), c.Refill}
}

type fixedWindow struct{ interval int64 }

func (w fixedWindow) advance(u usage, now int64) usage {
	if now >= w.expiry(u) {
		return usage{start: now}
	}
	return u
}

func (fixedWindow) counted(u usage, _ int64) int64   { return u.used }
func (w fixedWindow) fallsTo(u usage, _ int64) int64 { return w.expiry(u) }
func (w fixedWindow) expiry(u usage) int64           { return u.start + w.interval }

type slidingWindow struct{ interval int64 }

func (w slidingWindow) advance(u usage, now int64) usage {
	switch {
	case now >= w.expiry(u):
		return usage{start: now}
	case now >= u.start+w.interval:
		return w.next(u)
	}
	return u
}

func (w slidingWindow) counted(u usage, now int64) int64 {
	left := min(u.start+w.interval-now, w.interval)
	return u.used + scaleDown(u.previous, left, w.interval)
}

func (w slidingWindow) fallsTo(u usage, n int64) int64 {
	if u.used > n {
		u = w.next(u)
	}
	// The weight is rounded down, so it fits as soon as previous * left / interval < n - used + 1.
	left := scaleUp(w.interval, n-u.used+1, u.previous) - 1
	return u.start + w.interval - left
}

func (w slidingWindow) expiry(u usage) int64 { return u.start + 2*w.interval }
func (w slidingWindow) next(u usage) usage {
	return usage{start: u.start + w.interval, previous: u.used}
}

type tokenBucket struct{ interval, refill int64 }

func (b tokenBucket) advance(u usage, now int64) usage {
	if b.counted(u, now) <= 0 {
		return usage{start: now}
	}
	// Whole intervals are settled exactly, which keeps the numbers small in a bucket that is never full.
	whole := max(now-u.start, 0) / b.interval
	return usage{start: u.start + whole*b.interval, used: u.used - whole*b.refill}
}

func (b tokenBucket) counted(u usage, now int64) int64 {
	return u.used - scaleDown(b.refill, max(now-u.start, 0), b.interval)
}

func (b tokenBucket) fallsTo(u usage, n int64) int64 {
	return u.start + scaleUp(b.interval, u.used-n, b.refill)
}

func (b tokenBucket) expiry(u usage) int64 { return b.fallsTo(u, 0) }

// saturated is 73 years of nanoseconds: beyond any valid result, and safe to add to a time.
const saturated = 1 << 61

// scaleDown is a * b / c rounded down, and scaleUp the same rounded up. The product may exceed 64 bits.
func scaleDown(a, b, c int64) int64 { return scale(a, b, c, 0) }
func scaleUp(a, b, c int64) int64   { return scale(a, b, c, c-1) }

//nolint:gosec // No operand is negative, and the result is capped.
func scale(a, b, c, bias int64) int64 {
	high, low := bits.Mul64(uint64(a), uint64(b))
	low, carry := bits.Add64(low, uint64(bias), 0)
	if high += carry; high >= uint64(c) {
		return saturated
	}
	quotient, _ := bits.Div64(high, low, uint64(c))
	return int64(min(quotient, saturated))
}

const usageSize = 3 * 8

//nolint:gosec // No field is negative.
func (u usage) encode() []byte {
	record := make([]byte, usageSize)
	binary.BigEndian.PutUint64(record, uint64(u.start))
	binary.BigEndian.PutUint64(record[8:], uint64(u.used))
	binary.BigEndian.PutUint64(record[16:], uint64(u.previous))
	return record
}

// decode takes a missing or torn record for a key that was last used in 1970.
//
//nolint:gosec // The inverse of encode.
func decode(record []byte) usage {
	if len(record) != usageSize {
		return usage{}
	}
	return usage{
		start:    int64(binary.BigEndian.Uint64(record)),
		used:     int64(binary.BigEndian.Uint64(record[8:])),
		previous: int64(binary.BigEndian.Uint64(record[16:])),
	}
}
