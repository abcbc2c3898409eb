package api

import (
	"net/http"

	"orderd/internal/access"
	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/orders"
)

// noters may leave a note on an order.
const noters = access.Backend | access.Support | access.Warehouse

type noteInput struct {
	Text    httpapi.Opt[string] `json:"text"`
	Version httpapi.Opt[int64]  `json:"version"`
}

func (in *noteInput) Check(f *httpapi.Faults) {
	f.Required("/text", in.Text.Set)
	f.NotBlank("/text", in.Text.Ptr())
	f.Text("/text", in.Text.Ptr(), httpapi.MaxNote)
}

// noteView is a note as it was added. It is stored only as an event, in the order's history.
type noteView struct {
	OrderID   int64      `json:"order_id"`
	Version   int64      `json:"version"`
	Text      string     `json:"text"`
	Actor     string     `json:"actor"`
	CreatedAt store.Time `json:"created_at"`
}

func (s *Service) note(r *httpapi.Request) (httpapi.Answer, error) {
	var in noteInput
	if err := r.Decode(&in); err != nil {
		return httpapi.Answer{}, err
	}
	version, err := r.Version(in.Version)
	if err != nil {
		return httpapi.Answer{}, err
	}
	return Update(r, s.orders, func(e *orders.Edit) (httpapi.Answer, error) {
		if err := e.Expect(version); err != nil {
			return httpapi.Answer{}, err
		}
		e.Record(events.OrderNoted, map[string]string{"text": in.Text.Value})
		return httpapi.Answer{Status: http.StatusCreated, Body: noteView{e.ID, e.Version, in.Text.Value, r.Caller.Actor, e.UpdatedAt}}, nil
	})
}
