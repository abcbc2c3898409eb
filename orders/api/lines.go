package api

import (
	"math/big"

	"orderd/internal/httpapi"
	"orderd/orders"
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

// priced is lines that have been checked, and their total.
type priced struct {
	lines orders.Lines
	total int64
}

// price checks lines and adds them up. It counts in big integers, so that nothing can wrap around into range.
func price(f *httpapi.Faults, input []lineInput) priced {
	var (
		lines                       = make(orders.Lines, len(input))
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
		lines[i] = orders.Line{SKU: in.SKU, Name: in.Name.Value, Quantity: in.Quantity.Value, UnitPrice: in.UnitPrice.Value}
	}
	if total.Sign() < 0 || total.Cmp(limit) > 0 {
		f.OutOfRange("The total would be %s, and must be from 0 to %d.", total.String(), httpapi.MaxAmount)
	}
	return priced{lines, total.Int64()}
}
