package orders

import (
	"errors"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/access"
	"orderd/workflow"
)

// facts returns the order as t's guards see it. Lines and metadata may be large, so they are there only for guards that read them.
func (o *Order) facts(t *workflow.Transition, caller *access.Caller) *workflow.Facts {
	f := &workflow.Facts{
		ID: o.ID, Status: o.Status, Version: o.Version, CustomerID: o.CustomerID, Reference: o.Reference,
		Currency: o.Currency, Total: o.Total,
		AmountPaid: o.AmountPaid, AmountRefunded: o.AmountRefunded, AmountDue: o.AmountDue, RefundDue: o.RefundDue,
		Attention: o.Attention.List(), CreatedAt: o.CreatedAt.Time(), UpdatedAt: o.UpdatedAt.Time(), Role: caller.RoleName(),
	}
	if o.DueAt != nil {
		f.DueAt = new(o.DueAt.Time())
	}
	if t.Reads("metadata") {
		_ = json.Unmarshal([]byte(o.Metadata), &f.Metadata, wholeNumbers) // it was checked before it was stored
	}
	if t.Reads("lines") {
		f.Lines = make([]workflow.Line, len(o.Lines))
		for i, line := range o.Lines {
			f.Lines[i] = workflow.Line(line)
		}
	}
	return f
}

// wholeNumbers gives guards integers as integers, so that % works and large ids compare exactly.
var wholeNumbers = json.WithUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, value *any) error {
	if dec.PeekKind() != '0' {
		return errors.ErrUnsupported
	}
	number, err := dec.ReadValue()
	if err != nil {
		return err
	}
	if *value, err = strconv.ParseInt(string(number), 10, 64); err != nil {
		*value, err = strconv.ParseFloat(string(number), 64)
	}
	return err
}))
