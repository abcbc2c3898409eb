package api

import (
	"fmt"
	"slices"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/orders"
	"orderd/problem"
	"orderd/workflow"
)

type applyInput struct {
	orders.Note

	Version       httpapi.Opt[int64] `json:"version"`
	ExpectedTotal httpapi.Opt[int64] `json:"expected_total"`
	WalletID      httpapi.Opt[int64] `json:"wallet_id"`
}

func (in *applyInput) Check(f *httpapi.Faults) {
	f.Text("/reason", in.Reason, httpapi.MaxNote)
	CheckMetadata(f, in.Metadata)
}

func (s *Service) apply(r *httpapi.Request) (httpapi.Answer, error) {
	t := s.orders.Flow.Transition(r.Param("transition"))
	if t == nil {
		return httpapi.Answer{}, problem.UnknownTransition.New("The workflow has no transition %.80q.", r.Param("transition")).
			With("known", s.orders.Flow.Names())
	}
	if !t.Allows(r.Caller.RoleName()) {
		return httpapi.Answer{}, problem.Forbidden.New("The role %s may not apply %s.", r.Caller.Role, t.Name)
	}
	var in applyInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	version, err := r.Version(in.Version)
	switch {
	case err != nil:
		return httpapi.Answer{}, err
	case in.WalletID.Set && t.Effect != workflow.Settle:
		return httpapi.Answer{}, problem.Invalid("/wallet_id", "is only for a transition that settles the order, which %s does not", t.Name)
	case in.WalletID.Set && !r.Caller.In(Payers):
		return httpapi.Answer{}, problem.Forbidden.New("The role %s may not pay from a wallet.", r.Caller.Role)
	}
	return UpdateAndShow(r, s.orders, version, func(e *orders.Edit) (err error) {
		wish := orders.Wish{Transition: t, Note: in.Note}
		switch {
		case !slices.Contains(e.Flow.Leaving(e.Status), t): // the state machine refuses, and nothing else is worth naming
		case in.ExpectedTotal.Set && in.ExpectedTotal.Value != e.Total:
			message := fmt.Sprintf("The total is %d, not %d.", e.Total, in.ExpectedTotal.Value)
			wish.Objections = []workflow.Blocker{{Code: "total_changed", Message: message}}
		case in.WalletID.Set:
			// The payment comes first, so that guards see it. If one refuses, the payment is undone with the rest.
			err = s.payDue(e, in.WalletID.Value)
		default:
			wish.Objections = unpaid(e.Order, t, r.Caller)
		}
		e.Want(wish)
		return err
	})
}

// unpaid blocks a customer from merely saying that it has paid.
func unpaid(o *orders.Order, t *workflow.Transition, caller *access.Caller) []workflow.Blocker {
	if caller.Role != access.Customer || t.Effect != workflow.Settle || o.AmountDue == 0 {
		return nil
	}
	return []workflow.Blocker{{Code: "payment_due", Message: "The order is not paid in full yet."}}
}
