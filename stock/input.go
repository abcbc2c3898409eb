package stock

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"orderd/internal/httpapi"
	"orderd/internal/store"
	"orderd/problem"
)

type adjustmentInput struct {
	Items      []itemInput `json:"items"`
	Reason     *string     `json:"reason"`
	ExternalID *string     `json:"external_id"`
}

func (in *adjustmentInput) Check(f *httpapi.Faults) {
	if len(in.Items) == 0 {
		f.Add("/items", "must have at least one item")
	}
	first := map[string]int{}
	for i := range in.Items {
		f.Item("/items", i, &in.Items[i])
		if earlier, twice := first[in.Items[i].SKU.Value]; twice {
			f.Add(fmt.Sprintf("/items/%d/sku", i), "is the SKU of item %d too", earlier)
		}
		first[in.Items[i].SKU.Value] = i
	}
	f.Text("/reason", in.Reason, httpapi.MaxNote)
	if in.ExternalID != nil {
		in.ExternalID = new(strings.TrimSpace(*in.ExternalID))
	}
	f.Name("/external_id", in.ExternalID)
}

type itemInput struct {
	SKU      httpapi.Opt[string] `json:"sku"`
	Count    httpapi.Opt[int64]  `json:"count"`
	Delta    httpapi.Opt[int64]  `json:"delta"`
	Expected *int64              `json:"expected"`
}

func (in *itemInput) Check(f *httpapi.Faults) {
	in.SKU.Value = Normal(in.SKU.Value)
	f.RequiredName("/sku", in.SKU)
	if in.Count.Set == in.Delta.Set {
		f.Add("", "must have either count or delta")
	}
	if in.Count.Value < 0 || in.Count.Value > maxUnits {
		f.Add("/count", "must be from 0 to %d", maxUnits)
	}
	if in.Delta.Value < -maxUnits || in.Delta.Value > maxUnits {
		f.Add("/delta", "must be from %d to %d", -maxUnits, maxUnits)
	}
}

func (in *adjustmentInput) request() Request {
	r := Request{Items: make([]Item, len(in.Items)), Reason: in.Reason, ExternalID: in.ExternalID}
	for i, item := range in.Items {
		r.Items[i] = Item{SKU: item.SKU.Value, Count: item.Count.Ptr(), Delta: item.Delta.Value, Expected: item.Expected}
	}
	return r
}

// findFirst reports whether r repeats an earlier adjustment, which it reads into first. It refuses an r that clashes with one.
func findFirst(tx *store.Tx, r Request, first *Adjustment) (bool, error) {
	if r.ExternalID == nil {
		return false, nil
	}
	// Without this, the second of two twins could be told that its expected count is stale.
	if err := tx.Lock("adjustment "+*r.ExternalID, lockWait); err != nil {
		return false, err
	}
	if found, err := tx.Find(first, selectAdjustments+` WHERE external_id = ?`, r.ExternalID); !found {
		return false, err
	}
	var outcomes []outcome
	if err := json.Unmarshal([]byte(first.Items), &outcomes); err != nil {
		return false, err
	}
	made := make(map[string]outcome, len(outcomes))
	for _, o := range outcomes {
		made[o.SKU] = o
	}
	differs := func(item Item) bool {
		o, ok := made[item.SKU]
		return !ok || !store.Same(item.Count, o.Count) || (item.Count == nil && item.Delta != o.Delta)
	}
	if len(made) != len(r.Items) || slices.ContainsFunc(r.Items, differs) {
		return false, problem.Duplicate.New("This external_id belongs to adjustment %d, which has other items.", first.ID)
	}
	return true, nil
}
