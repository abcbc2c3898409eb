package ratelimit

import (
	"errors"
	"fmt"
	"time"
)

// Policy is a way of counting.
type Policy string

const (
	// FixedWindow admits Limit tokens in each Interval, which starts at a key's first hit.
	FixedWindow Policy = "fixed_window"
	// SlidingWindow also counts the window before, weighted by what is left of the current one, so that a key cannot
	// spend two windows' tokens around their boundary.
	SlidingWindow Policy = "sliding_window"
	// TokenBucket holds up to Limit tokens and regains Refill of them in each Interval, continuously.
	TokenBucket Policy = "token_bucket"
)

// These bounds keep every sum of tokens and times far inside 64 bits.
const (
	maxTokens   = 1_000_000_000_000
	maxInterval = 366 * 24 * time.Hour
	maxRefill   = 10 * maxInterval
	// Stores expire records, and the API reports waits, in milliseconds.
	minInterval = time.Millisecond
)

// Config describes a limit.
type Config struct {
	Policy   Policy
	Limit    int64
	Interval time.Duration
	// Refill is for TokenBucket alone.
	Refill int64
}

// Validate says what is wrong with c, if anything.
func (c Config) Validate() error {
	bucket := c.Policy == TokenBucket
	switch {
	case !bucket && c.Policy != FixedWindow && c.Policy != SlidingWindow:
		return fmt.Errorf("policy must be %s, %s or %s, not %q", FixedWindow, SlidingWindow, TokenBucket, c.Policy)
	case c.Limit < 1 || c.Limit > maxTokens:
		return fmt.Errorf("limit must be from 1 to %d", maxTokens)
	case c.Interval < minInterval || c.Interval > maxInterval:
		return errors.New("interval must be from 1ms to 8784h (366 days)")
	case !bucket && c.Refill != 0:
		return fmt.Errorf("refill is only for a %s", TokenBucket)
	case bucket && (c.Refill < 1 || c.Refill > maxTokens):
		return fmt.Errorf("refill must be from 1 to %d", maxTokens)
	case c.Window() > maxRefill:
		return errors.New("the bucket must be able to fill within ten years")
	}
	return nil
}

// Window is the time in which a key is granted Limit tokens: the interval, or what an empty bucket takes to fill.
func (c Config) Window() time.Duration {
	if c.Policy == TokenBucket {
		return time.Duration(scaleUp(int64(c.Interval), c.Limit, c.Refill))
	}
	return c.Interval
}
