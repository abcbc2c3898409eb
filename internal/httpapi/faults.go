package httpapi

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/bojanz/currency"

	"orderd/problem"
)

const (
	// MaxName is the length, in characters, of names and ids.
	MaxName = 255
	// MaxNote is the length, in characters, of a reason or a memo.
	MaxNote = 2000
	// MaxAmount is the largest amount or sum: the largest integer that JavaScript reads exactly.
	MaxAmount = 1<<53 - 1
	// maxFaults keeps the answer to a thousand bad lines short.
	maxFaults = 20
)

// Faults collects what is wrong with a body, so that one answer can name it all.
type Faults struct {
	list       []problem.Fault
	outOfRange *problem.Problem
}

// Add records a fault. The text continues the member's name: "must be ...".
func (f *Faults) Add(pointer, format string, args ...any) {
	if len(f.list) < maxFaults {
		f.list = append(f.list, problem.Fault{Pointer: pointer, Detail: fmt.Sprintf(format, args...)})
	}
}

// Item checks item i of the list at pointer.
func (f *Faults) Item(pointer string, i int, item Input) {
	next := len(f.list)
	item.Check(f)
	for ; next < len(f.list); next++ {
		f.list[next].Pointer = fmt.Sprintf("%s/%d%s", pointer, i, f.list[next].Pointer)
	}
}

// OutOfRange records an amount that is well formed but cannot be held. It is a 422, unless there are other faults.
func (f *Faults) OutOfRange(format string, args ...any) {
	if f.outOfRange == nil {
		f.outOfRange = problem.AmountOutOfRange.New(format, args...)
	}
}

// Required records a fault unless the member is set, and reports whether it is.
func (f *Faults) Required(pointer string, set bool) bool {
	if !set {
		f.Add(pointer, "is required")
	}
	return set
}

// Text checks the length, in characters, of a member that may be absent.
func (f *Faults) Text(pointer string, text *string, limit int) {
	if text != nil && utf8.RuneCountInString(*text) > limit {
		f.Add(pointer, "must be at most %d characters long", limit)
	}
}

// NotBlank checks that a member, if present, holds more than white space.
func (f *Faults) NotBlank(pointer string, text *string) {
	if text != nil && strings.TrimSpace(*text) == "" {
		f.Add(pointer, "must not be blank")
	}
}

// Name checks a name or an id that may be absent.
func (f *Faults) Name(pointer string, name *string) {
	f.NotBlank(pointer, name)
	f.Text(pointer, name, MaxName)
}

// RequiredName checks a name or an id that must be there.
func (f *Faults) RequiredName(pointer string, name Opt[string]) {
	f.Required(pointer, name.Set)
	f.Name(pointer, name.Ptr())
}

// Currency checks a required ISO 4217 code, and puts it in upper case.
func (f *Faults) Currency(pointer string, code *Opt[string]) {
	code.Value = strings.TrimSpace(code.Value)
	ascii := len(code.Value) == 3
	code.Value = strings.ToUpper(code.Value)
	if f.Required(pointer, code.Set) && (!ascii || !currency.IsValid(code.Value)) {
		f.Add(pointer, "must be an ISO 4217 currency code, like EUR")
	}
}

// Amount checks a required amount of money to be moved.
func (f *Faults) Amount(pointer string, amount Opt[int64]) {
	if f.Required(pointer, amount.Set) && amount.Value < 1 {
		f.Add(pointer, "must be 1 or more, in minor units")
	}
	if amount.Value > MaxAmount {
		f.OutOfRange("An amount is at most %d.", MaxAmount)
	}
}

// Err returns the problem that the faults make, or nil.
func (f *Faults) Err() error {
	switch {
	case len(f.list) > 0:
		return problem.InvalidAll(f.list)
	case f.outOfRange != nil:
		return f.outOfRange
	}
	return nil
}
