package api

import (
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/commit"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
)

// NewOrder is an order as it is sent to be created.
type NewOrder struct {
	Currency    httpapi.Opt[string] `json:"currency"`
	Lines       []LineInput         `json:"lines"`
	TaxIncluded httpapi.Opt[bool]   `json:"tax_included"`
	CustomerID  *string             `json:"customer_id"`
	Reference   *string             `json:"reference"`
	Contact     *ContactInput       `json:"contact"`
	Metadata    *jsontext.Value     `json:"metadata"`
}

// Check implements httpapi.Input.
func (in *NewOrder) Check(f *httpapi.Faults) {
	f.Currency("/currency", &in.Currency)
	checkLines(f, in.Lines)
	f.Name("/customer_id", in.CustomerID)
	f.Name("/reference", in.Reference)
	in.Contact.Check(f)
	CheckMetadata(f, in.Metadata)
}

// Order returns the order that the checked input describes.
func (in *NewOrder) Order() (o *orders.Order, err error) {
	o = &orders.Order{
		CustomerID: in.CustomerID, Reference: in.Reference, Currency: in.Currency.Value, Metadata: "{}",
		TaxIncluded: store.Bool(in.TaxIncluded.Value || !in.TaxIncluded.Set),
	}
	if in.Metadata != nil {
		o.Metadata = store.JSON(*in.Metadata)
	}
	if o.Contact, err = in.Contact.Merge("{}"); err != nil {
		return nil, err
	}
	return o, setLines(o, in.Lines)
}

func (s *Service) create(r *httpapi.Request) (httpapi.Answer, error) {
	var in NewOrder
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	o, err := in.Order()
	if err != nil {
		return httpapi.Answer{}, err
	}
	return r.Write(func(call *commit.Call) error { return s.orders.Create(r.Context(), call, o) }, func() httpapi.Answer {
		return httpapi.Created("/orders", o.ID, newView(o, s.orders.Flow, r.Caller)).WithVersion(o.Version)
	})
}
