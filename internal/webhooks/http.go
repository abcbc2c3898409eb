package webhooks

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

const (
	// maxURL is what servers and proxies commonly accept.
	maxURL = 2000
	// maxWebhooks bounds the work that one event causes, and the connections that a node keeps.
	maxWebhooks = 100
)

// Routes returns the routes for webhooks, which are all for admins.
func (s *Service) Routes() []httpapi.Route {
	return []httpapi.Route{
		{Method: http.MethodPost, Path: "/webhooks", Handle: s.create},
		{Method: http.MethodGet, Path: "/webhooks", Handle: webhookList.Handler(s.db)},
		{Method: http.MethodGet, Path: "/webhooks/{id}", Handle: s.get},
		{Method: http.MethodDelete, Path: "/webhooks/{id}", Handle: s.delete},
		{Method: http.MethodGet, Path: "/webhooks/{id}/deliveries", Handle: s.deliveries},
		{Method: http.MethodPost, Path: "/webhooks/{id}/deliveries/{delivery}/retry", Handle: s.retryOne},
		{Method: http.MethodPost, Path: "/webhooks/{id}/retry", Handle: s.retryAll},
	}
}

type creation struct {
	URL   httpapi.Opt[string] `json:"url"`
	Types []string            `json:"types"`

	guard guard
}

func (c *creation) Check(f *httpapi.Faults) {
	f.Text("/url", c.URL.Ptr(), maxURL)
	if f.Required("/url", c.URL.Set) {
		if err := c.checkURL(); err != nil {
			f.Add("/url", "%v", err)
		}
	}
	for i, kind := range c.Types {
		if !slices.Contains(events.Types, kind) {
			f.Add(fmt.Sprint("/types/", i), "must be one of: %s", strings.Join(events.Types, ", "))
		}
	}
	c.Types = slices.Compact(slices.Sorted(slices.Values(c.Types)))
}

// checkURL refuses early what could never be delivered. A name is judged only when it is dialled.
func (c *creation) checkURL() error {
	target, err := url.Parse(c.URL.Value)
	if err != nil || (target.Scheme != "http" && target.Scheme != "https") || target.Hostname() == "" {
		return errors.New("must be an http:// or https:// URL")
	}
	if port, err := strconv.ParseUint(target.Port(), 10, 16); target.Port() != "" && (err != nil || port == 0) {
		return errors.New("must have a port from 1 to 65535")
	}
	if ip, err := netip.ParseAddr(target.Hostname()); err == nil {
		if err := c.guard.check(ip); err != nil {
			return fmt.Errorf("cannot be used: %w", err)
		}
	}
	return nil
}

func (s *Service) create(r *httpapi.Request) (httpapi.Answer, error) {
	in := creation{guard: s.guard}
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	head, err := events.Head(r.Context(), s.db)
	if err != nil {
		return httpapi.Answer{}, err
	}
	key := make([]byte, 32)
	_, _ = rand.Read(key) // never fails
	secret := "whsec_" + base64.StdEncoding.EncodeToString(key)
	hook := Webhook{URL: address(in.URL.Value), Types: store.Words(strings.Join(in.Types, ",")), Secret: secret}
	err = s.db.Write(r.Context(), func(tx *store.Tx) error {
		hook.CreatedAt = tx.Now()
		var count int
		if err := tx.Get(&count, `SELECT count(*) FROM webhooks`); err != nil {
			return err
		}
		if count >= maxWebhooks {
			return problem.Invalid("", "There are %d webhooks already, which is the limit. Delete one first.", count)
		}
		return tx.Insert(&hook.ID, `INSERT INTO webhooks (url, types, secret, position, created_at) VALUES (?, ?, ?, ?, ?)`,
			in.URL.Value, hook.Types, hook.Secret, head, hook.CreatedAt)
	})
	s.changed.send()
	return httpapi.Created("/webhooks", hook.ID, hook), err
}

var webhookList = httpapi.List[Webhook]{
	Name: "webhooks", Select: `SELECT ` + webhookColumns + ` FROM webhooks`,
	Order: "id", Key: func(w *Webhook) []int64 { return []int64{w.ID} },
}

func (s *Service) find(r *httpapi.Request) (*Webhook, error) {
	return store.Fetch[Webhook](s.db.Read(r.Context()), "webhook", webhookList.Select+` WHERE id = ?`, r.PathID)
}

func (s *Service) get(r *httpapi.Request) (httpapi.Answer, error) {
	hook, err := s.find(r)
	return httpapi.OK(hook), err
}

func (s *Service) delete(r *httpapi.Request) (httpapi.Answer, error) {
	defer s.changed.send()
	return httpapi.NoContent(), s.db.Write(r.Context(), func(tx *store.Tx) error {
		_, err := store.Fetch[int64](tx.Reader, "webhook", `DELETE FROM webhooks WHERE id = ? RETURNING id`, r.PathID)
		return err
	})
}

var deliveryList = httpapi.List[Delivery]{
	Name: "deliveries", Select: `SELECT ` + deliveryColumns + ` FROM deliveries`,
	Order: "id", Key: func(d *Delivery) []int64 { return []int64{d.ID} },
	Filters: map[string]httpapi.Filter{"status": func(status string) (httpapi.Condition, error) {
		if !slices.Contains([]string{"pending", "delivered", "failed"}, status) {
			return httpapi.Condition{}, errors.New("must be pending, delivered or failed")
		}
		// A planner uses a partial index only if it sees the value, which is one of the three above.
		return httpapi.Where("status = '" + status + "'"), nil
	}},
}

func (s *Service) deliveries(r *httpapi.Request) (httpapi.Answer, error) {
	hook, err := s.find(r)
	if err != nil {
		return httpapi.Answer{}, err
	}
	return deliveryList.Answer(r, s.db, nil, httpapi.Where("webhook_id = ?", hook.ID))
}
