package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"strconv"
	"time"
)

//go:embed page
var page embed.FS

// customer is whoever is signed in. A real shop takes it from its own session.
const customer = "ada"

// packingTime is how often the pretend warehouse looks for paid orders.
const packingTime = 2 * time.Second

// catalogue stays on the backend: a browser says what it wants, never what it costs.
var catalogue = []product{
	{"mug", "Stoneware mug", 1200},
	{"tea", "Sencha, 100 g", 850},
	{"pot", "Cast-iron teapot", 4900},
}

type product struct {
	SKU   string `json:"sku"`
	Name  string `json:"name"`
	Price int    `json:"unit_price"`
}

type object = map[string]any

type shop struct{ orderd client }

func (s shop) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /session", answer(s.session))
	mux.Handle("POST /orders", answer(s.createOrder))
	mux.Handle("POST /stock", answer(s.stock))
	files, _ := fs.Sub(page, "page") // fails only on a malformed name
	mux.Handle("GET /", http.FileServerFS(files))
	return http.NewCrossOriginProtection().Handler(mux)
}

// session gives the page a token that reaches this customer's orders and wallets, and nothing else.
func (s shop) session(r *http.Request) (any, error) {
	var wallet struct{ ID int }
	if err := s.orderd.call(r.Context(), "POST /wallets", "", object{"customer_id": customer, "currency": "EUR"}, &wallet); err != nil {
		return nil, err
	}
	// The external_id makes it one gift, however often the page is loaded.
	gift := object{"amount": 10000, "external_id": "welcome-" + customer, "memo": "Welcome gift"}
	if err := s.orderd.call(r.Context(), fmt.Sprintf("POST /wallets/%d/credits", wallet.ID), "", gift, &object{}); err != nil {
		return nil, err
	}
	var made struct{ Token string }
	err := s.orderd.call(r.Context(), "POST /tokens", "", object{"customer_id": customer}, &made)
	return object{"url": s.orderd.url, "token": made.Token, "wallet_id": wallet.ID, "catalogue": catalogue}, err
}

// stock says how many are left, which a customer's token cannot read. It is only a hint: checkout decides who gets them.
func (s shop) stock(r *http.Request) (any, error) {
	var levels struct {
		Data []struct {
			SKU       string `json:"sku"`
			Available int    `json:"available"`
		}
	}
	err := s.orderd.call(r.Context(), "GET /stock", "", nil, &levels)
	return levels.Data, err
}

// createOrder prices a form of quantities. It passes the page's Idempotency-Key on, so a repeat makes no second order.
func (s shop) createOrder(r *http.Request) (any, error) {
	lines := []object{}
	for _, p := range catalogue {
		// A number field sends what was typed, such as "03" or "2.0". orderd refuses a fraction.
		if quantity, err := strconv.ParseFloat(r.FormValue(p.SKU), 64); err == nil && quantity != 0 {
			lines = append(lines, object{"sku": p.SKU, "name": p.Name, "unit_price": p.Price, "quantity": quantity})
		}
	}
	var order struct{ ID int }
	body := object{"customer_id": customer, "currency": "EUR", "lines": lines}
	err := s.orderd.call(r.Context(), "POST /orders", r.Header.Get("Idempotency-Key"), body, &order)
	return object{"id": order.ID}, err
}

// shipPaidOrders plays the warehouse.
func (s shop) shipPaidOrders(ctx context.Context) {
	for range time.Tick(packingTime) {
		var paid struct{ Data []struct{ ID int } }
		err := s.orderd.call(ctx, "GET /orders?status=paid", "", nil, &paid)
		if err == nil && len(paid.Data) > 0 {
			id := paid.Data[0].ID
			// Without lines, the parcel holds everything. The external_id makes it one parcel, however often it is sent.
			parcel := object{"external_id": "parcel-1", "carrier": "Tea Post", "tracking": fmt.Sprintf("TP%06d", id)}
			err = s.orderd.call(ctx, fmt.Sprintf("POST /orders/%d/shipments", id), "", parcel, &object{})
		}
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			log.Print("warehouse: ", err)
		}
	}
}

func answer(handle func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		result, err := handle(r)
		if err == nil {
			w.Header().Set("Content-Type", "application/json")
			err = json.NewEncoder(w).Encode(result)
		}
		if err == nil {
			return
		}
		log.Print(err)
		status := http.StatusBadGateway // The page repeats these.
		if errors.Is(err, errRefused) {
			status = http.StatusBadRequest
		}
		http.Error(w, "The shop could not do that.", status)
	}
}
