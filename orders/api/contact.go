package api

import (
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/language"

	"orderd/internal/httpapi"
	"orderd/internal/store"
)

// text is a member of a contact. Absent leaves it as it is; null or blank clears it.
type text = httpapi.Nullable[string]

// ContactInput is a contact, or the changes to one.
type ContactInput struct {
	Name            text                           `json:"name"`
	Email           text                           `json:"email"`
	Phone           text                           `json:"phone"`
	ShippingAddress httpapi.Nullable[AddressInput] `json:"shipping_address"`
	BillingAddress  httpapi.Nullable[AddressInput] `json:"billing_address"`

	// patch is the changes once they are checked, as RFC 7396 has them.
	patch map[string]any
}

// AddressInput is a postal address, or the changes to one.
type AddressInput struct {
	Name       text `json:"name"`
	Company    text `json:"company"`
	Line1      text `json:"line1"`
	Line2      text `json:"line2"`
	City       text `json:"city"`
	Region     text `json:"region"`
	PostalCode text `json:"postal_code"`
	Country    text `json:"country"`
	Phone      text `json:"phone"`
}

// Check implements httpapi.Input, for a contact that is the member contact of a body. It may be nil.
func (in *ContactInput) Check(f *httpapi.Faults) {
	if in == nil {
		return
	}
	in.patch = checkTexts(f, "/contact/", map[string]text{"name": in.Name, "email": in.Email, "phone": in.Phone})
	for name, address := range map[string]httpapi.Nullable[AddressInput]{
		"shipping_address": in.ShippingAddress, "billing_address": in.BillingAddress,
	} {
		if address.Set {
			in.patch[name] = address.Value.check(f, "/contact/"+name+"/")
		}
	}
}

func (a *AddressInput) check(f *httpapi.Faults, pointer string) any {
	if a == nil {
		return nil
	}
	patch := checkTexts(f, pointer, map[string]text{
		"name": a.Name, "company": a.Company, "line1": a.Line1, "line2": a.Line2, "city": a.City, "region": a.Region,
		"postal_code": a.PostalCode, "country": a.Country, "phone": a.Phone,
	})
	if code, ok := patch["country"].(string); ok {
		// A code that has a successor, such as UK for GB, is not one of the standard's.
		region, err := language.ParseRegion(code)
		if err != nil || len(code) != 2 || !region.IsCountry() || region.Canonicalize() != region {
			f.Add(pointer+"country", "must be an ISO 3166 code of two letters, like DE or GB")
		}
		patch["country"] = strings.ToUpper(code)
	}
	return patch
}

func checkTexts(f *httpapi.Faults, pointer string, texts map[string]text) map[string]any {
	patch := map[string]any{}
	for name, sent := range texts {
		f.Text(pointer+name, sent.Value, httpapi.MaxName)
		switch {
		case sent.Value != nil && strings.TrimSpace(*sent.Value) != "":
			patch[name] = strings.TrimSpace(*sent.Value)
		case sent.Set:
			patch[name] = nil
		}
	}
	return patch
}

// Merge returns a stored contact with the checked changes made to it. A nil input clears it.
func (in *ContactInput) Merge(contact store.JSON) (store.JSON, error) {
	if in == nil {
		return "{}", nil
	}
	var members map[string]any
	if err := json.Unmarshal([]byte(contact), &members); err != nil {
		return "", err
	}
	merged, err := json.Marshal(mergeTexts(members, in.patch), json.Deterministic(true))
	return store.JSON(merged), err
}

// mergeTexts is mergePatch for objects that hold no numbers, and so can be merged as they are decoded, which is much cheaper.
func mergeTexts(target any, patch map[string]any) map[string]any {
	members, _ := target.(map[string]any)
	if members == nil {
		members = make(map[string]any, len(patch))
	}
	for name, change := range patch {
		switch change := change.(type) {
		case nil:
			delete(members, name)
		case map[string]any:
			members[name] = mergeTexts(members[name], change)
		default:
			members[name] = change
		}
	}
	return members
}
