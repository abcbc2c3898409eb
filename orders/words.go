package orders

import (
	"github.com/go-json-experiment/json"

	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/internal/words"
)

// ownWords is the source of the words in an order's own row.
const ownWords = ""

// Index makes the order findable by texts. source says where they are from, like payment:7 or shipment:3.
func (e *Edit) Index(source string, texts ...*string) error {
	return words.Add(e.Tx, e.ID, source, present(texts...)...)
}

// Reindex is Index in place of what source gave before.
func (e *Edit) Reindex(source string, texts ...*string) error {
	if err := words.Remove(e.Tx, e.ID, source); err != nil {
		return err
	}
	return e.Index(source, texts...)
}

// indexOwnWords ends every write. e.initial is the order as it was read, which is the zero Order for a new one.
func (e *Edit) indexOwnWords() error {
	if was := &e.initial; was.ID != 0 {
		if was.Contact == e.Contact && store.Same(was.Reference, e.Reference) && store.Same(was.CustomerID, e.CustomerID) {
			return nil
		}
		if err := words.Remove(e.Tx, e.ID, ownWords); err != nil {
			return err
		}
	}
	return e.AddWords(e.Tx)
}

// AddWords makes a stored order findable by its reference, its customer and its contact. Create and Update do that themselves.
func (o *Order) AddWords(tx *store.Tx) error {
	contact, err := o.ReadContact()
	if err != nil {
		return err
	}
	texts := append(present(o.Reference, o.CustomerID), contact.Name, contact.Email)
	for _, address := range []Address{contact.Shipping, contact.Billing} {
		texts = append(texts, address.Name, address.PostalCode)
	}
	for _, phone := range []string{contact.Phone, contact.Shipping.Phone, contact.Billing.Phone} {
		if phone != "" {
			texts = append(texts, words.Phone(phone)...)
		}
	}
	return words.Add(tx, o.ID, ownWords, texts...)
}

// Contact has the members of an order's contact that searches and lists use.
type Contact struct {
	Name     string  `json:"name"`
	Email    string  `json:"email"`
	Phone    string  `json:"phone"`
	Shipping Address `json:"shipping_address"`
	Billing  Address `json:"billing_address"`
}

// Address is the same of an address.
type Address struct {
	Name       string `json:"name"`
	PostalCode string `json:"postal_code"`
	Country    string `json:"country"`
	Phone      string `json:"phone"`
}

// ReadContact decodes the order's contact.
func (o *Order) ReadContact() (contact Contact, err error) {
	if o.Contact != "" && o.Contact != "{}" {
		err = json.Unmarshal([]byte(o.Contact), &contact)
	}
	return contact, err
}

func present(texts ...*string) (given []string) {
	for _, text := range texts {
		if text != nil {
			given = append(given, *text)
		}
	}
	return given
}

// IndexFormat1 is a step of the upgrade to format 2. It makes the orders that are there findable, and by their payments too.
func IndexFormat1(tx *store.Tx) error {
	const page = ` WHERE id > ? ORDER BY id LIMIT 1000`
	for after := int64(0); ; {
		var some []Order
		if err := tx.Select(&some, `SELECT id, reference, customer_id FROM orders`+page, after); err != nil {
			return err
		}
		if len(some) == 0 {
			return nil
		}
		for i := range some {
			if err := some[i].AddWords(tx); err != nil {
				return err
			}
		}
		last := some[len(some)-1].ID
		if err := indexPayments(tx, after, last); err != nil {
			return err
		}
		after = last
	}
}

// indexPayments indexes the payments of the orders with ids from after, which is left out, to last.
func indexPayments(tx *store.Tx, after, last int64) error {
	var payments []struct {
		ID         int64  `db:"id"`
		OrderID    int64  `db:"order_id"`
		ExternalID string `db:"external_id"`
	}
	if err := tx.Select(&payments, `SELECT id, order_id, external_id FROM payments
		WHERE order_id > ? AND order_id <= ? AND external_id IS NOT NULL`, after, last); err != nil {
		return err
	}
	for _, p := range payments {
		if err := words.Add(tx, p.OrderID, events.Subject("payment", p.ID), p.ExternalID); err != nil {
			return err
		}
	}
	return nil
}
