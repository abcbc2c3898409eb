// Package stripe turns Stripe's webhook events into payments and refunds. It never calls Stripe.
//
// It keeps no list of the events it has seen. A payment is known by its PaymentIntent and a refund by a running total,
// so repeats, the two events of one Checkout payment, and any order of one payment's events all come to the same result.
package stripe

import (
	"context"
	"errors"
	"net/http"

	"github.com/stripe/stripe-go/v85/webhook"

	"orderd/internal/access"
	"orderd/internal/commit"
	"orderd/internal/httpapi"
	"orderd/payments"
	"orderd/problem"
)

// provider is the provider of these payments, and the actor in their history.
const provider = "stripe"

// Service receives Stripe's events.
type Service struct {
	payments *payments.Service
	secrets  []string
}

// New returns a service that accepts events signed with any of secrets, none of which may be empty: anyone could sign with that.
// Without secrets its route is 404. With them, p takes refunds of Stripe's payments from Stripe alone.
func New(p *payments.Service, secrets []string) *Service {
	if len(secrets) > 0 {
		p.LeaveRefundsTo(provider)
	}
	return &Service{payments: p, secrets: secrets}
}

// Routes returns the route that Stripe posts to.
func (s *Service) Routes() []httpapi.Route {
	return []httpapi.Route{{Method: http.MethodPost, Path: "/hooks/stripe", Roles: access.Public, Handle: s.receive}}
}

func (s *Service) receive(r *httpapi.Request) (httpapi.Answer, error) {
	if len(s.secrets) == 0 {
		return httpapi.Answer{}, problem.NotFound.New("The Stripe route is off. ORDERD_STRIPE_WEBHOOK_SECRET turns it on.")
	}
	body, err := r.ReadBody()
	if err != nil {
		return httpapi.Answer{}, err
	}
	if err := s.verify(body, r.Header.Get("Stripe-Signature")); err != nil {
		r.Unproven = true
		return httpapi.Answer{}, err
	}
	m, err := readEvent(body)
	if err != nil {
		return httpapi.Answer{}, err
	}
	if m.amount <= 0 {
		return httpapi.OK(map[string]string{"result": "ignored"}), nil
	}
	return httpapi.OK(map[string]string{"result": "recorded"}), s.record(r.Context(), commit.System(provider, r.ID), m)
}

// verify uses ValidatePayload because ConstructEvent would refuse every API version but the library's own.
func (s *Service) verify(body []byte, signature string) error {
	var err error
	for _, secret := range s.secrets {
		if err = webhook.ValidatePayload(body, signature, secret); err == nil {
			return nil
		}
	}
	switch {
	case errors.Is(err, webhook.ErrTooOld):
		return problem.Invalid("", "The header Stripe-Signature is more than 5 minutes old by this server's clock.")
	case errors.Is(err, webhook.ErrNoValidSignature):
		return problem.Invalid("", "The header Stripe-Signature does not match the body under any of this server's secrets.")
	default:
		return problem.Invalid("", "The header Stripe-Signature is missing or malformed.")
	}
}

func (s *Service) record(ctx context.Context, call *commit.Call, m movement) error {
	if m.refund {
		return s.payments.RecordProviderRefund(ctx, call, provider, m.intent, m.amount)
	}
	return s.payments.RecordProviderPayment(ctx, call, payments.ProviderPayment{
		Provider: provider, ExternalID: m.intent, OrderID: m.order, Amount: m.amount, Currency: m.currency,
	})
}
