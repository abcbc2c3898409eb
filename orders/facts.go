package orders

import (
	"errors"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/access"
	"orderd/internal/store"
	"orderd/workflow"
)

// condition is a transition's guards, or a timeout's when.
type condition interface{ Reads(member string) bool }

// facts returns the order as a condition sees it. The members that may be large are there only if it reads them.
func (o *Order) facts(flow *workflow.Workflow, c condition, caller *access.Caller) *workflow.Facts {
	f := &workflow.Facts{
		ID: o.ID, Status: o.Status, Version: o.Version, CustomerID: orNil(o.CustomerID), Reference: orNil(o.Reference),
		Currency: o.Currency, Total: o.Total, TaxIncluded: bool(o.TaxIncluded),
		AmountPaid: o.AmountPaid, AmountRefunded: o.AmountRefunded, AmountDue: o.AmountDue, RefundDue: o.RefundDue,
		AmountPending: o.AmountPending, AmountUnrecorded: o.AmountUnrecorded,
		AmountCancelled: o.AmountCancelled, AmountReturned: o.AmountReturned,
		Fulfillment: o.Fulfillment, OpenUnits: o.OpenUnits(flow), UnitsOut: o.Lines.out() > 0,
		Attention: o.Attention.List(), CreatedAt: o.CreatedAt.Time(), UpdatedAt: o.UpdatedAt.Time(), Role: caller.RoleName(),
	}
	if o.DueAt != nil {
		f.DueAt = new(o.DueAt.Time())
	}
	if c.Reads("metadata") {
		f.Metadata = decodeMetadata(o.Metadata)
	}
	if c.Reads("contact") {
		_ = json.Unmarshal([]byte(o.Contact), &f.Contact) // it was checked before it was stored
	}
	if c.Reads("lines") {
		f.Lines = make([]workflow.Line, len(o.Lines))
		for i, l := range o.Lines {
			f.Lines[i] = workflow.Line{
				ID: l.ID, Kind: l.Kind, SKU: orNil(l.SKU), Name: l.Name, Quantity: l.Quantity, UnitPrice: l.UnitPrice,
				Discount: l.Discount, Tax: l.Tax, TaxRate: orNil(l.TaxRate), Amount: l.Amount,
				Shipped: l.Shipped, Cancelled: l.Cancelled, Returned: l.Returned, Metadata: decodeMetadata(l.Metadata),
			}
		}
	}
	return f
}

func orNil(text *string) any {
	if text == nil {
		return nil
	}
	return *text
}

func decodeMetadata(stored store.JSON) (metadata map[string]any) {
	if stored != "{}" {
		_ = json.Unmarshal([]byte(stored), &metadata, wholeNumbers) // it was checked before it was stored
	}
	return metadata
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
