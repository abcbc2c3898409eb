package orders

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/internal/store"
)

func TestMoneyFormulas(t *testing.T) {
	bank := func(amount, refunded int64) Share {
		return Share{Amount: amount, Refunded: refunded, Currency: "EUR"}
	}
	wallet := func(amount int64) Share { return Share{Amount: amount, Currency: "EUR", FromWallet: true} }
	dollars := func(refunded int64) Share { return Share{Amount: 100, Refunded: refunded, Currency: "USD"} }
	disputed := Share{Amount: 100, Currency: "EUR", Disputed: true}
	type figures struct {
		amountDue, refundDue   int64
		covered, providerMoney bool
		attention              store.Words
	}
	for name, c := range map[string]struct {
		total      int64
		settlement string
		editable   bool
		payments   []Share
		want       figures
	}{
		"unpaid":                        {100, "", false, nil, figures{amountDue: 100}},
		"free":                          {0, "", false, nil, figures{}},
		"said to be paid elsewhere":     {100, settled, false, nil, figures{}},
		"paid exactly":                  {100, settled, false, []Share{bank(100, 0)}, figures{0, 0, true, true, ""}},
		"one short":                     {100, "", false, []Share{bank(99, 0)}, figures{1, 0, false, true, "underpaid"}},
		"one over":                      {100, settled, false, []Share{bank(101, 0)}, figures{0, 1, true, true, "refund_due"}},
		"the excess refunded":           {100, settled, false, []Share{bank(150, 50)}, figures{0, 0, true, true, ""}},
		"part from a wallet":            {100, "", false, []Share{wallet(30)}, figures{amountDue: 70}},
		"split tender":                  {100, "", false, []Share{wallet(30), bank(70, 0)}, figures{0, 0, true, true, ""}},
		"refunded before it is settled": {100, "", false, []Share{bank(60, 60)}, figures{amountDue: 100}},
		"refunded after it is settled":  {100, settled, false, []Share{bank(100, 40)}, figures{providerMoney: true}},
		"voided with money":             {100, voided, false, []Share{bank(100, 40)}, figures{0, 60, false, true, "refund_due"}},
		"voided and refunded":           {100, voided, false, []Share{bank(100, 100)}, figures{}},
		"part paid in the cart":         {100, "", true, []Share{bank(10, 0)}, figures{90, 0, false, true, "underpaid,paid_early"}},
		"paid for an emptied cart":      {0, "", true, []Share{bank(10, 0)}, figures{0, 10, true, true, "refund_due,paid_early"}},
		"charged back beyond it":        {100, voided, false, []Share{bank(100, 130)}, figures{attention: "over_refunded"}},
		"disputed":                      {100, settled, false, []Share{disputed}, figures{0, 0, true, true, "disputed"}},
		"another currency":              {100, "", false, []Share{dollars(99)}, figures{100, 0, false, true, "wrong_currency"}},
		"another currency, refunded":    {100, "", false, []Share{dollars(100)}, figures{amountDue: 100}},
	} {
		unpaid := Order{Total: c.total, Settlement: c.settlement, Currency: "EUR"}
		o := unpaid
		for _, p := range c.payments {
			o.Count(p, +1)
		}
		derived := o
		derived.deriveAmounts()
		got := figures{derived.AmountDue, derived.RefundDue, o.covered(), o.holdsProviderMoney(), derived.raised(c.editable)}
		assert.Equal(t, c.want, got, name)
		for _, p := range c.payments {
			o.Count(p, -1)
		}
		assert.Equal(t, unpaid, o, name)
	}
}
