package httpapi

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // so that time zones work in a container that has no files for them

	"orderd/internal/store"
	"orderd/problem"
)

// spelledTime is RFC 3339, and the ways in which databases and languages commonly depart from it: a space for the T, and an
// offset without a colon or minutes. In a query, a + that was not percent-encoded arrives as a space.
var spelledTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:[.,]\d+)?) ??(?:Z|([-+ ])(\d\d):?(\d\d)?)$`)

// ParseTime reads a time with any offset. Its error continues the name of what was read: "must be ...".
func ParseTime(text string) (store.Time, error) {
	var standard string
	if m := spelledTime.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text))); m != nil {
		standard = m[1] + "T" + m[2] + cmp.Or(strings.TrimSpace(m[3]), "+") + cmp.Or(m[4], "00") + ":" + cmp.Or(m[5], "00")
	}
	at, err := time.Parse(time.RFC3339, standard)
	if year := at.UTC().Year(); err != nil || year < 0 || year > 9999 {
		return 0, errors.New("must be an RFC 3339 time, like 2027-01-31T12:00:00Z")
	}
	return store.TimeOf(at), nil
}

// TimeFilter binds the value, a time, to the ? in sql.
func TimeFilter(sql string) Filter {
	return func(value string) (Condition, error) {
		at, err := ParseTime(value)
		return Where(sql, at), err
	}
}

// Period is what the query parameters from, until and time_zone ask for. From is inclusive, and Until is not. Either may be nil.
type Period struct {
	From, Until *store.Time
	Zone        *time.Location
}

// ParsePeriod reads the three parameters. Each bound is a time, or a day in the time zone.
func ParsePeriod(params map[string]string) (p Period, err error) {
	// "Local" would be the server's own zone, which differs from node to node.
	if p.Zone, err = time.LoadLocation(params["time_zone"]); err != nil || p.Zone == time.Local { //nolint:gosmopolitan // refused
		return p, problem.Invalid("", "The query parameter time_zone must be a name like Europe/Berlin.")
	}
	if p.From, err = p.bound(params, "from"); err != nil {
		return p, err
	}
	p.Until, err = p.bound(params, "until")
	return p, err
}

func (p Period) bound(params map[string]string, name string) (*store.Time, error) {
	text, given := params[name]
	if !given {
		return nil, nil //nolint:nilnil // no bound
	}
	if day, err := time.Parse(time.DateOnly, strings.TrimSpace(text)); err == nil {
		return new(StartOfDay(day, p.Zone)), nil
	}
	at, err := ParseTime(text)
	if err != nil {
		return nil, problem.Invalid("", "The query parameter %s must be a day like 2027-01-31, or a time like 2027-01-31T12:00:00Z.", name)
	}
	return &at, nil
}

// StartOfDay returns the first moment, in zone, of the calendar day that date has.
func StartOfDay(date time.Time, zone *time.Location) store.Time {
	// Clocks may skip a midnight or repeat it, and time.Date does not say what it then gives. So this goes through the zone's
	// offsets, from the day before, to the first under which a clock shows midnight or later.
	midnight := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, time.UTC)
	for since := midnight.AddDate(0, 0, -1).In(zone); ; {
		_, offset := since.Zone()
		_, change := since.ZoneBounds()
		start := max(store.TimeOf(since), store.TimeOf(midnight).Add(-time.Duration(offset)*time.Second))
		// Late in a leap year, ZoneBounds can name a change that has passed, where there is none.
		if !change.After(since) || start < store.TimeOf(change) {
			return start
		}
		since = change
	}
}

// Conditions bound a column by the period.
func (p Period) Conditions(column string) (where []Condition) {
	if p.From != nil {
		where = append(where, Where(column+" >= ?", *p.From))
	}
	if p.Until != nil {
		where = append(where, Where(column+" < ?", *p.Until))
	}
	return where
}
