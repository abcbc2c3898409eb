package erasure

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/access"
	"orderd/internal/events"
	"orderd/internal/store"
	"orderd/orders"
)

const (
	// erasedRequest takes the place of the request ids of a customer's own requests, which the customer may have chosen.
	erasedRequest = "erased"
	// historyPage is small because one event may hold two sets of lines.
	historyPage = 50
)

// isPerson reports whether an actor is the one to erase. An order is erased with whichever customers have acted on it.
func (j *job) isPerson(actor string) bool {
	id, isCustomer := strings.CutPrefix(actor, access.CustomerActor)
	return isCustomer && (j.customer == nil || id == *j.customer)
}

func (j *job) aliasActor() string { return access.CustomerActor + j.record.Alias }

// blankHistory takes the person out of a subject's events up to a version, and out of its later updates,
// whose old and new values may be what the person left in an order that changed hands.
func (j *job) blankHistory(subject string, upTo int64) error {
	for after := int64(0); ; {
		var page []events.Event
		if err := j.tx.Select(&page, `SELECT version, actor, request_id, data FROM events
			WHERE subject = ? AND version > ? AND (version <= ? OR type = ?) ORDER BY version LIMIT ?`,
			subject, after, upTo, events.OrderUpdated, historyPage); err != nil {
			return err
		}
		for _, was := range page {
			after = was.Version
			if err := j.blankEvent(subject, was); err != nil {
				return err
			}
		}
		if len(page) < historyPage {
			return nil
		}
	}
}

func (j *job) blankEvent(subject string, was events.Event) error {
	data, err := rewrite(jsontext.Value(was.Data), j.blankData)
	if err != nil {
		return err
	}
	is := was
	is.Data = store.JSON(data)
	if j.isPerson(was.Actor) {
		is.Actor, is.RequestID = j.aliasActor(), erasedRequest
	}
	if is == was {
		return nil
	}
	return j.tx.Exec(`UPDATE events SET actor = ?, request_id = ?, data = ? WHERE subject = ? AND version = ?`,
		is.Actor, is.RequestID, is.Data, subject, is.Version)
}

// blankData gives what is left of a member of an event's data.
func (j *job) blankData(name string, value jsontext.Value) (jsontext.Value, error) {
	switch name {
	case "reason", "text", "metadata", "tracking", "tracking_url":
		return jsontext.Value("null"), nil
	case "before", "after":
		return rewrite(value, j.blankMember)
	}
	return value, nil
}

// blankMember gives what is left of a member of an order, or of one of its lines.
func (j *job) blankMember(name string, value jsontext.Value) (jsontext.Value, error) {
	switch name {
	case "metadata":
		return jsontext.Value("{}"), nil
	case "contact":
		return jsontext.Value(orders.CountriesOf(store.JSON(value))), nil
	case "customer_id":
		var id *string
		if err := json.Unmarshal(value, &id); err != nil || id == nil || !j.isPerson(access.CustomerActor+*id) {
			return value, err
		}
		return json.Marshal(j.record.Alias)
	case "lines":
		var lines []jsontext.Value
		err := json.Unmarshal(value, &lines)
		for i := 0; i < len(lines) && err == nil; i++ {
			lines[i], err = rewrite(lines[i], j.blankMember)
		}
		if err != nil {
			return nil, err
		}
		return json.Marshal(lines)
	}
	return value, nil
}

// rewrite passes each member of a JSON object through change, and keeps their order.
func rewrite(object jsontext.Value, change func(name string, value jsontext.Value) (jsontext.Value, error)) (jsontext.Value, error) {
	var members [][]byte
	dec := jsontext.NewDecoder(bytes.NewReader(object))
	if _, err := dec.ReadToken(); err != nil {
		return nil, err
	}
	for dec.PeekKind() == '"' {
		token, err := dec.ReadToken()
		if err != nil {
			return nil, err
		}
		name := token.String()
		value, err := dec.ReadValue()
		if err == nil {
			value, err = change(name, value)
		}
		if err != nil {
			return nil, err
		}
		member, _ := jsontext.AppendQuote(nil, name) // it was read as valid text
		members = append(members, append(append(member, ':'), value...))
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}
