package fulfillment

import (
	"orderd/internal/access"
	"orderd/internal/store"
)

// view is a record as one caller sees it. Its members are also the columns of a CSV export, so new ones go last.
//
// A member that only some kinds or callers have is a pointer, left out when nil. So one that may be null is a pointer to a pointer.
type view struct {
	ID             int64        `json:"id"`
	OrderID        int64        `json:"order_id"`
	Content        content      `json:",embed"`
	Reason         **string     `json:"reason,omitzero"`
	CreatedAt      store.Time   `json:"created_at"`
	ReversedAt     **store.Time `json:"reversed_at,omitzero"`
	ReversalReason **string     `json:"reversal_reason,omitzero"`
}

// content is what a record's view and its events have in common.
type content struct {
	ExternalID *string    `json:"external_id"`
	Lines      []lineView `json:"lines"`
	Parcel     *Parcel    `json:",embed"`
	Amount     *int64     `json:"amount,omitzero"`
	Tax        *int64     `json:"tax,omitzero"`
	Currency   *string    `json:"currency,omitzero"`
}

type lineView struct {
	ID       int64  `json:"id"`
	Quantity int64  `json:"quantity"`
	Amount   *int64 `json:"amount,omitzero"`
	Tax      *int64 `json:"tax,omitzero"`
	Restock  *bool  `json:"restock,omitzero"`
}

func (k *kind) content(r *record) content {
	c := content{ExternalID: r.ExternalID, Lines: make([]lineView, len(r.Lines))}
	if k.priced() {
		c.Amount, c.Tax, c.Currency = &r.Amount, &r.Tax, &r.Currency
	} else {
		c.Parcel = &r.Parcel
	}
	for i := range r.Lines {
		p, line := &r.Lines[i], &c.Lines[i]
		line.ID, line.Quantity = p.ID, p.Quantity
		if k.priced() {
			line.Amount, line.Tax = &p.Amount, &p.Tax
		}
		if k == returns {
			line.Restock = &p.Restock
		}
	}
	return c
}

func (k *kind) view(r *record, caller *access.Caller) *view {
	v := &view{ID: r.ID, OrderID: r.OrderID, Content: k.content(r), CreatedAt: r.CreatedAt}
	if k.priced() {
		v.Reason = &r.Reason
	}
	if k.reversible() {
		v.ReversedAt, v.ReversalReason = &r.ReversedAt, &r.ReversalReason
	}
	if caller.Role == access.Customer {
		v.Reason, v.ReversalReason = nil, nil
	}
	return v
}

// eventData is the data of every event about a record. reason is that of the record, or of its reversal.
func (k *kind) eventData(r *record, reason *string) any {
	return struct {
		Content content          `json:",embed"`
		Reason  *string          `json:"reason"`
		ID      map[string]int64 `json:",embed"`
	}{k.content(r), reason, map[string]int64{k.name + "_id": r.ID}}
}
