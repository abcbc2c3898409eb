package orders

import (
	"math/big"

	"orderd/internal/httpapi"
	"orderd/internal/store"
)

type lineInput struct {
	SKU       *string             `json:"sku"`
	Name      httpapi.Opt[string] `json:"name"`
	Quantity  httpapi.Opt[int64]  `json:"quantity"`
	UnitPrice httpapi.Opt[int64]  `json:"unit_price"`
}

func (in *lineInput) Check(f *httpapi.Faults) {
	f.Name("/sku", in.SKU)
	f.RequiredName("/name", in.Name)
	if f.Required("/quantity", in.Quantity.Set) && in.Quantity.Value < 1 {
		f.Add("/quantity", "must be 1 or more")
	}
	f.Required("/unit_price", in.UnitPrice.Set)
}

// usualLine is enough bytes for a line with a short name.
const usualLine = 96

// append writes the line as it is stored, which is how a workflow.Line reads.
func (in *lineInput) append(b []byte) []byte {
	out := httpapi.NewObject(b)
	out.Text("sku", in.SKU)
	out.Text("name", &in.Name.Value)
	out.Int("quantity", in.Quantity.Value)
	out.Int("unit_price", in.UnitPrice.Value)
	return out.End()
}

// priced is lines that have been checked, as they are stored.
type priced struct {
	lines store.JSON
	total int64
}

// price checks lines and adds them up. It counts in big integers, so that nothing can wrap around into range.
func price(f *httpapi.Faults, input []lineInput) priced {
	var (
		lines                       = append(make([]byte, 0, usualLine*len(input)+len("[]")), '[')
		limit                       = big.NewInt(httpapi.MaxAmount)
		total, sum, quantity, price big.Int
	)
	for i, in := range input {
		f.Item("/lines", i, &input[i])
		sum.Mul(quantity.SetInt64(in.Quantity.Value), price.SetInt64(in.UnitPrice.Value))
		if sum.CmpAbs(limit) > 0 || quantity.Cmp(limit) > 0 {
			f.OutOfRange("The quantity of line %d, and that times its price, must each be at most %d.", i, httpapi.MaxAmount)
		}
		total.Add(&total, &sum)
		lines = in.append(lines)
	}
	if total.Sign() < 0 || total.Cmp(limit) > 0 {
		f.OutOfRange("The total would be %s, and must be from 0 to %d.", total.String(), httpapi.MaxAmount)
	}
	return priced{store.JSON(append(lines, ']')), total.Int64()}
}
