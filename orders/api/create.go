package api

import (
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/commit"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
)

type createInput struct {
	Currency   httpapi.Opt[string] `json:"currency"`
	Lines      []lineInput         `json:"lines"`
	CustomerID *string             `json:"customer_id"`
	Reference  *string             `json:"reference"`
	Metadata   *jsontext.Value     `json:"metadata"`

	priced priced
}

func (in *createInput) Check(f *httpapi.Faults) {
	f.Currency("/currency", &in.Currency)
	in.priced = price(f, in.Lines)
	f.Name("/customer_id", in.CustomerID)
	f.Name("/reference", in.Reference)
	checkMetadata(f, in.Metadata)
	if in.Metadata == nil {
		in.Metadata = new(jsontext.Value("{}"))
	}
}

func (s *Service) create(r *httpapi.Request) (httpapi.Answer, error) {
	var in createInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	o := &orders.Order{
		CustomerID: in.CustomerID, Reference: in.Reference, Currency: in.Currency.Value,
		Lines: in.priced.lines, Total: in.priced.total, Metadata: store.JSON(*in.Metadata),
	}
	return r.Write(func(call *commit.Call) error { return s.orders.Create(r.Context(), call, o) }, func() httpapi.Answer {
		return httpapi.Created("/orders", o.ID, newView(o, s.orders.Flow, r.Caller)).WithVersion(o.Version)
	})
}
