package commit

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"strconv"

	"github.com/go-json-experiment/json"

	"orderd/internal/store"
)

// Forget blanks the stored responses that are about any of the subjects, such as order:7.
//
// Their keys stay used: a repeat changes nothing, and gets the first status and headers with {"id": 7, "erased": true}.
func Forget(tx *store.Tx, subjects []string) error {
	for _, subject := range subjects {
		if err := forgetKeys(tx, subject); err != nil {
			return err
		}
		if err := tx.Exec(`DELETE FROM answer_parts WHERE subject = ?`, subject); err != nil {
			return err
		}
	}
	return nil
}

func forgetKeys(tx *store.Tx, subject string) error {
	var keys []struct {
		ID          int64
		Name, Actor string
		Start       string
	}
	// A response that has an id begins with it. 23 characters hold the longest id, and end before any user's text.
	if err := tx.Select(&keys, `SELECT id, name, actor, substr(body, 1, 23) AS start FROM idempotency_keys
		WHERE subject = ? AND actor <> ''`, subject); err != nil {
		return err
	}
	for _, k := range keys {
		blank := struct {
			ID     int64 `json:"id,omitzero"`
			Erased bool  `json:"erased"`
		}{LeadingID([]byte(k.Start)), true}
		body, _ := json.Marshal(blank) // it cannot fail on these types
		if err := tx.Exec(`UPDATE idempotency_keys SET name = ?, actor = '', body = ? WHERE id = ?`,
			Key{actor: k.Actor, name: k.Name}.forgottenName(), string(body), k.ID); err != nil {
			return err
		}
	}
	return nil
}

// forgottenName is what a forgotten key is stored under, with no actor: the name and the actor may both hold a customer's id.
func (k Key) forgottenName() string {
	sum := sha256.Sum256([]byte(k.lockName()))
	return hex.EncodeToString(sum[:])
}

// LeadingID returns the id that a response's body begins with, or 0.
func LeadingID(body []byte) int64 {
	digits, _ := bytes.CutPrefix(body, []byte(`{"id":`))
	end := bytes.IndexAny(digits, ",}")
	id, _ := strconv.ParseInt(string(digits[:max(end, 0)]), 10, 64)
	return id
}

// Forgotten returns the key in the form that Forget leaves, for a write whose key's name must never be stored.
func (k Key) Forgotten() Key {
	if k.Given() {
		k.name, k.actor = k.forgottenName(), ""
	}
	return k
}
