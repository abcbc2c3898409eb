package payments

import (
	"net/http"
	"slices"
	"strings"

	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/orders"
	"orderd/orders/api"
	"orderd/problem"
)

type dismissalInput struct {
	reasonInput

	Flag httpapi.Opt[string] `json:"flag"`
}

func (in *dismissalInput) Check(f *httpapi.Faults) {
	switch {
	case !f.Required("/flag", in.Flag.Set):
	case in.Flag.Value == orders.FlagRefundDue:
		f.Add("/flag", "cannot be refund_due: that money is the customer's, so record a refund or give store credit")
	case !slices.Contains(orders.Flags, in.Flag.Value):
		f.Add("/flag", "must be one of %s", strings.Join(orders.Flags[1:], ", "))
	}
	in.reasonInput.Check(f)
}

// dismiss takes a flag off an order, and answers with the order.
func (s *Service) dismiss(r *httpapi.Request) (httpapi.Answer, error) {
	var in dismissalInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	version, err := r.HeaderVersion()
	if err != nil {
		return httpapi.Answer{}, err
	}
	answer, err := api.UpdateAndShow(r, s.orders, version, func(e *orders.Edit) error {
		switch flag := in.Flag.Value; {
		case e.Dismissed.Has(flag):
			return problem.Duplicate.New("The flag %s of order %d was already dismissed.", flag, e.ID)
		case !e.Attention.Has(flag):
			return problem.Conflict.New("Order %d does not have the flag %s now.", e.ID, flag)
		}
		e.Dismiss(in.Flag.Value)
		e.Record(events.OrderFlagDismissed, struct {
			Flag   string `json:"flag"`
			Reason string `json:"reason"`
		}{in.Flag.Value, in.Reason.Value})
		return nil
	})
	answer.Status = http.StatusCreated
	return answer, err
}
