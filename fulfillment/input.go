package fulfillment

import (
	"maps"
	"net/url"
	"strings"

	"orderd/internal/httpapi"
)

// request is the body of any new record. The exported fields are the members that all kinds take.
type request struct {
	ExternalID *string            `json:"external_id"`
	Version    httpapi.Opt[int64] `json:"version"`
	DryRun     httpapi.Opt[bool]  `json:"dry_run"`

	lines  parts // nil stands for all that is open
	parcel Parcel
	reason *string
	amount *int64
}

// input is the body of one kind of record. Its Check fills in the request.
type input interface {
	httpapi.Input
	checked() *request
}

func (in *request) checked() *request { return in }

// repeats reports whether the request asks for what first recorded. The reason does not count, and nor does tracking
// that has since been corrected, as a late retry still has the old one.
func (in *request) repeats(first *record, voided bool) bool {
	type units struct {
		id, quantity int64
		restock      bool
	}
	tell := func(lines parts) map[units]int {
		told := map[units]int{}
		for _, p := range lines {
			told[units{p.ID, p.Quantity, p.Restock}]++
		}
		return told
	}
	return (in.lines == nil || maps.Equal(tell(in.lines), tell(first.Lines))) &&
		first.Amount == in.wants(first, voided) &&
		(first.CorrectedAt != nil || in.parcel.same(first.Parcel))
}

// wants returns the amount that the request asks for, if it names the units of first.
func (in *request) wants(first *record, voided bool) (amount int64) {
	switch {
	case in.amount != nil:
		return *in.amount
	case voided && first.Amount == 0: // it may have been made after the void
		return 0
	}
	for _, p := range first.Lines {
		amount += p.Worth
	}
	return amount
}

type lineInput struct {
	ID       httpapi.Opt[int64] `json:"id"`
	Quantity httpapi.Opt[int64] `json:"quantity"`
}

func (in lineInput) Check(f *httpapi.Faults) {
	f.Required("/id", in.ID.Set)
	if f.Required("/quantity", in.Quantity.Set) && in.Quantity.Value < 1 {
		f.Add("/quantity", "must be 1 or more")
	}
}

func (in lineInput) part() part { return part{ID: in.ID.Value, Quantity: in.Quantity.Value} }

type returnLineInput struct {
	lineInput

	Restock httpapi.Opt[bool] `json:"restock"`
}

func (in returnLineInput) part() part {
	return part{ID: in.ID.Value, Quantity: in.Quantity.Value, Restock: in.Restock.Value}
}

type anyLineInput interface {
	httpapi.Input
	part() part
}

func readLines[L anyLineInput](f *httpapi.Faults, sent httpapi.Opt[[]L]) (lines parts) {
	// An empty list must not pass for none, which would ship everything.
	if sent.Set && len(sent.Value) == 0 {
		f.Add("/lines", "must name at least one line")
	}
	for i, line := range sent.Value {
		f.Item("/lines", i, line)
		lines = append(lines, line.part())
	}
	return lines
}

func (in *request) check(f *httpapi.Faults) {
	if in.ExternalID != nil {
		in.ExternalID = new(strings.TrimSpace(*in.ExternalID))
	}
	f.Name("/external_id", in.ExternalID)
	f.Text("/reason", in.reason, httpapi.MaxNote)
	in.parcel.check(f)
}

// check also takes the white space off what a scanner or a form gave, and takes a blank for none.
func (p *Parcel) check(f *httpapi.Faults) {
	for _, text := range []**string{&p.Carrier, &p.Tracking, &p.TrackingURL, &p.Location} {
		if *text == nil {
			continue
		}
		*text = new(strings.TrimSpace(**text))
		if **text == "" {
			*text = nil
		}
	}
	f.Name("/carrier", p.Carrier)
	f.Name("/tracking", p.Tracking)
	f.Name("/location", p.Location)
	f.Text("/tracking_url", p.TrackingURL, httpapi.MaxNote)
	if p.TrackingURL == nil {
		return
	}
	// Pages make a link of it, and javascript: must never be one.
	if link, err := url.Parse(*p.TrackingURL); err != nil || link.Host == "" || (link.Scheme != "http" && link.Scheme != "https") {
		f.Add("/tracking_url", "must be an http or https URL")
	}
}

type shipmentInput struct {
	request
	Parcel

	Lines httpapi.Opt[[]lineInput] `json:"lines"`
}

func (in *shipmentInput) Check(f *httpapi.Faults) {
	in.lines, in.parcel = readLines(f, in.Lines), in.Parcel
	in.request.check(f)
}

type cancellationInput struct {
	request

	Lines  httpapi.Opt[[]lineInput] `json:"lines"`
	Reason *string                  `json:"reason"`
}

func (in *cancellationInput) Check(f *httpapi.Faults) {
	f.Required("/lines", in.Lines.Set)
	in.lines, in.reason = readLines(f, in.Lines), in.Reason
	in.check(f)
}

type returnInput struct {
	request

	Lines  httpapi.Opt[[]returnLineInput] `json:"lines"`
	Reason *string                        `json:"reason"`
	Amount httpapi.Opt[int64]             `json:"amount"`
}

func (in *returnInput) Check(f *httpapi.Faults) {
	f.Required("/lines", in.Lines.Set)
	if in.Amount.Value < 0 {
		f.Add("/amount", "must be 0 or more, in minor units")
	}
	in.lines, in.reason, in.amount = readLines(f, in.Lines), in.Reason, in.Amount.Ptr()
	in.check(f)
}

type correctionInput struct {
	Version     httpapi.Opt[int64]       `json:"version"`
	Carrier     httpapi.Nullable[string] `json:"carrier"`
	Tracking    httpapi.Nullable[string] `json:"tracking"`
	TrackingURL httpapi.Nullable[string] `json:"tracking_url"`
	Location    httpapi.Nullable[string] `json:"location"`

	sent Parcel
}

func (in *correctionInput) Check(f *httpapi.Faults) {
	in.sent = Parcel{in.Carrier.Value, in.Tracking.Value, in.TrackingURL.Value, in.Location.Value}
	in.sent.check(f)
}

// merge returns p with the members that were sent.
func (in *correctionInput) merge(p Parcel) Parcel {
	if in.Carrier.Set {
		p.Carrier = in.sent.Carrier
	}
	if in.Tracking.Set {
		p.Tracking = in.sent.Tracking
	}
	if in.TrackingURL.Set {
		p.TrackingURL = in.sent.TrackingURL
	}
	if in.Location.Set {
		p.Location = in.sent.Location
	}
	return p
}

type reversalInput struct {
	Version httpapi.Opt[int64] `json:"version"`
	Reason  *string            `json:"reason"`
}

func (in *reversalInput) Check(f *httpapi.Faults) { f.Text("/reason", in.Reason, httpapi.MaxNote) }
