package api

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
	"orderd/problem"
)

type patchInput struct {
	Version     httpapi.Opt[int64]               `json:"version"`
	Lines       httpapi.Nullable[[]LineInput]    `json:"lines"`
	TaxIncluded httpapi.Opt[bool]                `json:"tax_included"`
	Contact     httpapi.Nullable[ContactInput]   `json:"contact"`
	CustomerID  httpapi.Nullable[string]         `json:"customer_id"`
	Reference   httpapi.Nullable[string]         `json:"reference"`
	Metadata    httpapi.Nullable[jsontext.Value] `json:"metadata"`
	DueAt       httpapi.Nullable[string]         `json:"due_at"`

	dueAt *store.Time
}

func (in *patchInput) Check(f *httpapi.Faults) {
	if in.Lines.Value == nil {
		in.Lines.Value = new([]LineInput)
	}
	checkLines(f, *in.Lines.Value)
	f.Name("/customer_id", in.CustomerID.Value)
	f.Name("/reference", in.Reference.Value)
	in.Contact.Value.Check(f)
	CheckMetadata(f, in.Metadata.Value)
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
	if r.Caller.Role == access.Support && (in.Lines.Set || in.TaxIncluded.Set || in.CustomerID.Set || in.Metadata.Set) {
		return httpapi.Answer{}, problem.Forbidden.New("The role support may change only contact, reference and due_at.")
	}
	return UpdateAndShow(r, s.orders, version, in.apply)
}

func (in *patchInput) apply(e *orders.Edit) (err error) {
	if err := in.applyLines(e); err != nil {
		return err
	}
	if in.CustomerID.Set {
		// A guest who signs up afterwards may be given the order.
		if e.CustomerID != nil && !e.Flow.Editable(e.Status) {
			return problem.NotEditable.New("The customer cannot change while the order is %s.", e.Status)
		}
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
	if in.Contact.Set {
		if e.Contact, err = in.Contact.Value.Merge(e.Contact); err != nil {
			return err
		}
	}
	if in.Metadata.Set {
		if err := mergeMetadata(e.Order, in.Metadata.Value); err != nil {
			return err
		}
	}
	e.RecordUpdate()
	return nil
}

func (in *patchInput) applyLines(e *orders.Edit) error {
	switch {
	case !in.Lines.Set && !in.TaxIncluded.Set:
		return nil
	case !e.Flow.Editable(e.Status):
		return problem.NotEditable.New("The lines cannot change while the order is %s.", e.Status)
	case e.Lines.Fixed():
		return problem.NotEditable.New("The lines cannot change once a unit has been shipped or cancelled.")
	case in.TaxIncluded.Set:
		e.TaxIncluded = store.Bool(in.TaxIncluded.Value)
	}
	if in.Lines.Set {
		return setLines(e.Order, *in.Lines.Value)
	}
	return e.SetLines(slices.Clone(e.Lines))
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
