package reports

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"orderd/internal/httpapi"
	"orderd/internal/store"
)

// dayRow is one day's money, in one currency, through one provider. Its members are also the columns of an export.
type dayRow struct {
	Day            string `db:"-"               json:"day"`
	Currency       string `db:"currency"        json:"currency"`
	Provider       string `db:"provider"        json:"provider"`
	Payments       int64  `db:"payments"        json:"payments"`
	AmountPaid     int64  `db:"amount_paid"     json:"amount_paid"`
	Refunds        int64  `db:"refunds"         json:"refunds"`
	AmountRefunded int64  `db:"amount_refunded" json:"amount_refunded"`

	// start is a time before which its day has no money in the period. position is its place among the day's rows.
	start    store.Time
	position int64
}

var dailyList = httpapi.List[dayRow]{
	Name:  "daily",
	Order: "start, position", Key: func(row *dayRow) []int64 { return []int64{int64(row.start), row.position} },
	Time:    "day",
	Amounts: []string{"amount_paid", "amount_refunded"},
}

func (s *Service) daily(r *httpapi.Request) (httpapi.Answer, error) {
	params, err := dailyList.Params(r)
	if err != nil {
		return httpapi.Answer{}, err
	}
	period, err := httpapi.ParsePeriod(params)
	if err != nil {
		return httpapi.Answer{}, err
	}
	if _, given := params["limit"]; !given {
		params["limit"] = strconv.Itoa(httpapi.MaxPage) // so that a month is one page
	}
	list := dailyList
	list.Read = func(ctx context.Context, _ []httpapi.Condition, after []int64, _ int, each func(*dayRow) bool) error {
		return eachRow(s.db.List(ctx), period, after, each)
	}
	return list.AnswerTo(r.Context(), params, s.db, nil)
}

// eachRow passes on the period's rows that follow the key after, until each returns false.
// It jumps over the days without money, so a page's work is bounded by its rows, however long the period is.
func eachRow(from store.Reader, period httpapi.Period, after []int64, each func(*dayRow) bool) error {
	start, until := *cmp.Or(period.From, new(-farAway)), *cmp.Or(period.Until, new(farAway))
	sent := int64(-1) // the position of the first day's last row that is already sent
	if after != nil {
		start, sent = max(start, store.Time(after[0])), after[1]
	}
	for quiet := true; start < until; sent = -1 {
		if quiet {
			next, err := nextMoment(from, start)
			if err != nil || next == nil || *next >= until {
				return err
			}
			start = *next
		}
		day, end := dayOf(start, period.Zone)
		rows, err := sumUp(from, start, min(end, until))
		if err != nil {
			return err
		}
		for i, row := range rows {
			row.Day, row.start, row.position = day, start, int64(i)
			if row.position > sent && !each(&row) {
				return nil
			}
		}
		start, quiet = end, len(rows) == 0
	}
	return nil
}

// farAway is beyond any time that can be stored.
const farAway = store.Time(1 << 62)

// dayOf names the day that has a moment, and returns when the next day begins. That is not always 24 hours after it began.
func dayOf(at store.Time, zone *time.Location) (day string, end store.Time) {
	year, month, date := at.Time().In(zone).Date()
	// Where clocks go back across midnight, a moment can show yesterday's date after today has begun.
	for midnight := time.Date(year, month, date, 0, 0, 0, 0, time.UTC); ; midnight = midnight.AddDate(0, 0, 1) {
		if end = httpapi.StartOfDay(midnight.AddDate(0, 0, 1), zone); end > at {
			return midnight.Format(time.DateOnly), end
		}
	}
}
