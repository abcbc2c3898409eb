package orders

import (
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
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

// opening is the data of an order.created event.
type opening Order

func (o *opening) AppendJSON(b []byte) ([]byte, error) {
	out := httpapi.NewObject(b)
	out.Text("status", &o.Status)
	out.Text("currency", &o.Currency)
	out.Int("total", o.Total)
	return out.End(), nil
}

// create takes no lock: until it commits, nobody else can know the order.
func (s *Service) create(r *httpapi.Request) (httpapi.Answer, error) {
	var in createInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	return s.keys.Serve(r, func(tx *store.Tx) (httpapi.Answer, error) {
		o := &Order{
			Version: 1, CustomerID: in.CustomerID, Reference: in.Reference, Currency: in.Currency.Value,
			Lines: in.priced.lines, Total: in.priced.total, Metadata: store.JSON(*in.Metadata),
			CreatedAt: tx.Now(), UpdatedAt: tx.Now(),
		}
		o.enter(s.flow, s.flow.Initial, "", tx.Now())
		if err := insertOrder(tx, o); err != nil {
			return httpapi.Answer{}, err
		}
		err := events.Append(tx, events.SourceOf(r), events.Change{
			Type: events.OrderCreated, Subject: subject(o.ID), Version: 1, Changed: o.changedSince(&Order{}),
			Data: (*opening)(o),
		})
		return httpapi.Created("/orders", o.ID, shown{o, s.flow, r.Caller.Role}).WithVersion(1), err
	})
}
