// Package stripe reads Stripe's webhook events. It never calls Stripe.
//
// It keeps no list of the events it has seen. Each becomes a payments.Statement about one PaymentIntent, and those merge
// to the same result whatever their order, and however often they come.
package stripe

import (
	"errors"
	"log/slog"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/stripe/stripe-go/v85/webhook"

	"orderd/internal/access"
	"orderd/internal/commit"
	"orderd/internal/httpapi"
	"orderd/internal/share"
	"orderd/payments"
	"orderd/problem"
)

// receipt is the answer to an event that needs no further delivery.
type receipt struct {
	Result string `json:"result"`
	Reason string `json:"reason,omitzero"`
}

// Service receives Stripe's events.
type Service struct {
	payments *payments.Service
	secrets  []string
}

// New returns a service that accepts events signed with any of secrets, none of which may be empty: anyone could sign with that.
// Without secrets its route is 404. With them, p takes refunds of Stripe's payments from Stripe alone.
func New(p *payments.Service, secrets []string) *Service {
	if len(secrets) > 0 {
		p.LeaveRefundsToStripe()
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
	ignored, err := s.record(r, body)
	if ignored != "" {
		return httpapi.OK(receipt{Result: "ignored", Reason: ignored}), err
	}
	return httpapi.OK(receipt{Result: "recorded"}), err
}

// record stores what an event says, or returns the reason why it is ignored.
func (s *Service) record(r *httpapi.Request, body []byte) (ignored string, _ error) {
	// A thin event is told apart first, as its other members have other types.
	var kind struct {
		Object string `json:"object"`
		Type   string `json:"type"`
	}
	if json.Unmarshal(body, &kind) == nil && kind.Object == "v2.core.event" {
		if kind.Type == "v2.core.event_destination.ping" {
			return "A ping moves no money.", nil
		}
		return "", problem.Invalid("", "This is a thin event, which has no amounts. In Stripe, choose the snapshot payload for this destination.")
	}
	var e event
	if err := json.Unmarshal(body, &e); err != nil {
		return "", problem.Invalid("", "The body is not a Stripe event: %v.", err)
	}
	// The signature has been checked, so these writes need not queue with those of strangers.
	ctx := share.For(r.Context(), share.Caller{Name: payments.Stripe, IsKey: true})
	if e.Live != nil {
		switch admitted, err := s.payments.AdmitsMode(ctx, *e.Live); {
		case err != nil:
			return "", err
		case !admitted:
			const reason = "This is a test-mode event, and this database has had live ones."
			slog.WarnContext(r.Context(), "an event of Stripe's was ignored", "reason", reason, "event", e.ID, "request_id", r.ID)
			return reason, nil
		}
	}
	intent, said, ignored, err := e.read()
	if ignored != "" || err != nil {
		return ignored, err
	}
	return s.payments.Receive(ctx, commit.System(payments.Stripe, r.ID), intent, said)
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
