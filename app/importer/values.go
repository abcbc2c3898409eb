package importer

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"orderd/internal/httpapi"
)

// maxDigits keeps every number, and every sum of a thousand, far inside 64 bits.
const maxDigits = 15

var (
	// A number's groups are of three digits, or of two as in India, and their separator is not the decimal one.
	withPoint = regexp.MustCompile(`^(-?(?:\d+|[1-9]\d{0,2}(?:[,'’ \x{a0}\x{202f}]\d{2,3})*[,'’ \x{a0}\x{202f}]\d{3}))(?:\.(\d+))?$`)
	withComma = regexp.MustCompile(`^(-?(?:\d+|[1-9]\d{0,2}(?:[.'’ \x{a0}\x{202f}]\d{3})+))(?:,(\d+))?$`)
	// shortened is what a spreadsheet makes of a long code of digits.
	shortened = regexp.MustCompile(`^\d(?:[.,]\d+)?E\+\d\d$`)
)

// parseNumber returns a number in units of its last decimal: with 2 decimals, 12.5 is 1250. It never rounds.
// It takes a decimal point or a decimal comma, and refuses a number that would differ between the two.
func parseNumber(text string, decimals int) (int64, error) {
	parts := withPoint.FindStringSubmatch(text)
	if strings.ContainsAny(text, ",") || parts == nil || (len(parts[2]) == 3 && decimals != 3) {
		other := withComma.FindStringSubmatch(text)
		if parts != nil && other != nil {
			return 0, errors.New("the separator may mark decimals or thousands; write the number without a thousands separator, " +
				"and with no more decimals than it needs")
		}
		if parts == nil {
			parts = other
		}
	}
	if parts == nil {
		return 0, errors.New("it must be a number in plain digits, without a symbol, a unit or an exponent")
	}
	fraction := strings.TrimRight(parts[2], "0")
	switch {
	case len(fraction) > decimals && decimals == 0:
		return 0, errors.New("it must be a whole number")
	case len(fraction) > decimals:
		return 0, fmt.Errorf("it must have at most %d decimals", decimals)
	}
	digits := strings.Map(func(c rune) rune {
		if c == '-' || ('0' <= c && c <= '9') {
			return c
		}
		return -1
	}, parts[1]) + fraction + strings.Repeat("0", decimals-len(fraction))
	if len(digits) > maxDigits {
		return 0, errors.New("it is too large")
	}
	return strconv.ParseInt(digits, 10, 64)
}

// number is 0 for a blank cell.
func (r *reading) number(row cells, column string, decimals int) int64 {
	text := r.code(row, column)
	if text == "" || text == "0.00" {
		return 0
	}
	n, err := parseNumber(text, decimals)
	if err != nil {
		r.fail(row, column, "%v", err)
	}
	return n
}

// code reads text that may look like a number. Shopify puts an apostrophe before that, so that spreadsheets leave it alone.
func (r *reading) code(row cells, column string) string {
	text := r.cell(row, column)
	if strings.Contains(text, "E+") && shortened.MatchString(text) {
		r.fail(row, column, "a spreadsheet has cut its digits off and added an exponent; use the file as it was exported")
		return ""
	}
	if len(text) > 1 && text[0] == '\'' && strings.ContainsRune("+-0123456789", rune(text[1])) {
		return text[1:]
	}
	return text
}

// time returns a cell that is blank, or is a time that can be read in only one way.
func (r *reading) time(row cells, column string) string {
	text := r.cell(row, column)
	if text == "" {
		return ""
	}
	if _, err := httpapi.ParseTime(text); err != nil {
		r.fail(row, column, "it must have the year first and a time zone, like 2027-01-31 12:00:00 +0100; use the file as it was exported")
	}
	return text
}

// require reports whether each of the cells is filled in.
func (r *reading) require(row cells, columns ...string) bool {
	before := len(r.faults)
	for _, column := range columns {
		if r.cell(row, column) == "" {
			r.fail(row, column, "it must not be blank")
		}
	}
	return len(r.faults) == before
}
