package fulfillment

import (
	"fmt"

	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/orders"
	"orderd/orders/api"
	"orderd/problem"
)

// decode reads the body of a caller who may write this kind of record.
func (h handlers) decode(r *httpapi.Request, in httpapi.Input) error {
	if err := h.authorize(h.orders.Flow, r.Caller); err != nil {
		return err
	}
	return r.Decode(in)
}

func (h handlers) create(r *httpapi.Request) (httpapi.Answer, error) {
	in := h.newInput()
	if err := h.decode(r, in); err != nil {
		return httpapi.Answer{}, err
	}
	sent := in.checked()
	version, err := r.Version(sent.Version)
	if err != nil {
		return httpapi.Answer{}, err
	}
	change := func(e *orders.Edit) (httpapi.Answer, error) { return h.createOnce(e, sent, version) }
	if sent.DryRun.Value {
		return h.dryRun(r, change)
	}
	if err := r.RequireKeyOr(sent.ExternalID); err != nil {
		return httpapi.Answer{}, err
	}
	return api.Update(r, h.orders, change)
}

// createOnce makes a record, unless the order has one with the same external id. That may be a reversed one:
// a late retry must not bring it back.
func (h handlers) createOnce(e *orders.Edit, sent *request, version events.Version) (httpapi.Answer, error) {
	if sent.ExternalID != nil {
		var first record
		switch found, err := e.Tx.Find(&first, selectRecords+` WHERE order_id = ? AND kind = ? AND external_id = ?`,
			e.ID, h.name, sent.ExternalID); {
		case err != nil:
			return httpapi.Answer{}, err
		case found:
			return httpapi.OK(h.view(&first, e.Call.Caller)), checkRepeat(e, sent, &first)
		}
	}
	if err := e.Expect(version); err != nil {
		return httpapi.Answer{}, err
	}
	made, err := h.draft(e, sent)
	if err != nil {
		return httpapi.Answer{}, err
	}
	if sent.DryRun.Value {
		return httpapi.OK(h.view(made, e.Call.Caller)), nil
	}
	err = h.add(e, made)
	return h.created(e, made), err
}

// checkRepeat refuses a request that has the external id of first, and asks for something else.
func checkRepeat(e *orders.Edit, sent *request, first *record) (err error) {
	same := sent.repeats(first, e.Voided())
	// A shipment without lines leaves no unit behind. If some are left, first was another request, or a reversal put them back.
	if same && sent.lines == nil && e.Fulfillment != orders.FullyShipped {
		same, err = e.Tx.Find(new(int), `SELECT 1 FROM fulfillment_records
			WHERE order_id = ? AND kind = ? AND reversed_at IS NOT NULL LIMIT 1`, e.ID, first.Kind)
	}
	if same || err != nil {
		return err
	}
	return problem.Duplicate.New("The %s %d has this external_id, with other details.", first.Kind, first.ID)
}

// dryRun is api.Update without the Idempotency-Key, which stays free for the real request.
func (h handlers) dryRun(r *httpapi.Request, change func(*orders.Edit) (httpapi.Answer, error)) (httpapi.Answer, error) {
	var answer httpapi.Answer
	call := &commit.Call{Caller: r.Caller, RequestID: r.ID, LockToken: r.Header.Get("Lock-Token")}
	_, err := h.orders.Update(r.Context(), call, r.PathID, func(e *orders.Edit) (err error) {
		answer, err = change(e)
		return err
	})
	return answer, events.ExplainStale(r.Context(), h.db, api.ShowConflict(err, h.orders.Flow, r.Caller))
}

func (h handlers) created(e *orders.Edit, made *record) httpapi.Answer {
	return httpapi.Created(fmt.Sprintf("/orders/%d/%ss", e.ID, h.name), made.ID, h.view(made, e.Call.Caller))
}

// amend makes change the request's write to the record in its path.
func (h handlers) amend(r *httpapi.Request, sent httpapi.Opt[int64], change func(*orders.Edit, *record) (httpapi.Answer, error),
) (httpapi.Answer, error) {
	version, err := r.Version(sent)
	if err != nil {
		return httpapi.Answer{}, err
	}
	return api.Update(r, h.orders, func(e *orders.Edit) (httpapi.Answer, error) {
		found, err := h.find(r, e.Tx.Reader)
		if err != nil {
			return httpapi.Answer{}, err
		}
		if err := e.Expect(version); err != nil {
			return httpapi.Answer{}, err
		}
		return change(e, found)
	})
}

func (h handlers) patch(r *httpapi.Request) (httpapi.Answer, error) {
	var in correctionInput
	if err := h.decode(r, &in); err != nil {
		return httpapi.Answer{}, err
	}
	return h.amend(r, in.Version, func(e *orders.Edit, shipment *record) (_ httpapi.Answer, err error) {
		if shipment.ReversedAt != nil {
			return httpapi.Answer{}, problem.NotEditable.New("The shipment %d is reversed.", shipment.ID)
		}
		if parcel := in.merge(shipment.Parcel); !parcel.same(shipment.Parcel) {
			err = correct(e, shipment, parcel)
		}
		return httpapi.OK(h.view(shipment, r.Caller)), err
	})
}

func (h handlers) createReversal(r *httpapi.Request) (httpapi.Answer, error) {
	var in reversalInput
	if err := h.decode(r, &in); err != nil {
		return httpapi.Answer{}, err
	}
	return h.amend(r, in.Version, func(e *orders.Edit, found *record) (httpapi.Answer, error) {
		if err := h.admitReversal(e, found); err != nil {
			return httpapi.Answer{}, err
		}
		err := h.reverse(e, found, in.Reason)
		return h.created(e, found), err
	})
}
