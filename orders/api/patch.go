package api

import (
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/problem"
)

type patchInput struct {
	Version    httpapi.Opt[int64]               `json:"version"`
	Lines      httpapi.Nullable[[]lineInput]    `json:"lines"`
	CustomerID httpapi.Nullable[string]         `json:"customer_id"`
	Reference  httpapi.Nullable[string]         `json:"reference"`
	Metadata   httpapi.Nullable[jsontext.Value] `json:"metadata"`
	DueAt      httpapi.Nullable[string]         `json:"due_at"`

	priced priced
	dueAt  *store.Time
}

func (in *patchInput) Check(f *httpapi.Faults) {
	if in.Lines.Value == nil {
		in.Lines.Value = new([]lineInput)
	}
	in.priced = price(f, *in.Lines.Value)
	f.Name("/customer_id", in.CustomerID.Value)
	f.Name("/reference", in.Reference.Value)
	checkMetadata(f, in.Metadata.Value)
	if in.DueAt.Value != nil {
		at, err := httpapi.ParseTime(*in.DueAt.Value)
		if err != nil {
			f.Add("/due_at", "%v", err)
		}
		in.dueAt = &at
	}
}

func (s *Service) patch(r *httpapi.Request) (httpapi.Answer, error) {
	var in patchInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	version, err := r.RequiredVersion(in.Version)
	if err != nil {
		return httpapi.Answer{}, err
	}
	return UpdateAndShow(r, s.orders, version, in.apply)
}

func (in *patchInput) apply(e *orders.Edit) error {
	if (in.Lines.Set || in.CustomerID.Set) && !e.Flow.Editable(e.Status) {
		return problem.NotEditable.New("The lines and the customer cannot change while the order is %s.", e.Status)
	}
	if in.Lines.Set {
		e.Lines, e.Total = in.priced.lines, in.priced.total
	}
	if in.CustomerID.Set {
		if err := e.SetCustomer(in.CustomerID.Value); err != nil {
			return err
		}
	}
	if in.DueAt.Set {
		e.DueAt = in.dueAt
	}
	if in.Reference.Set {
		if err := e.SetReference(in.Reference.Value); err != nil {
			return err
		}
	}
	if in.Metadata.Set {
		if err := mergeMetadata(e.Order, in.Metadata.Value); err != nil {
			return err
		}
	}
	e.Record(events.OrderUpdated, map[string]store.Words{"changed_fields": e.Changed()})
	return nil
}

func mergeMetadata(o *orders.Order, patch *jsontext.Value) error {
	if patch == nil {
		o.Metadata = "{}"
		return nil
	}
	merged, err := mergePatch(jsontext.Value(o.Metadata), *patch)
	if len(merged) > maxMetadata {
		return problem.Invalid("/metadata", "would be more than %d bytes once merged", maxMetadata)
	}
	o.Metadata = store.JSON(merged)
	return err
}
