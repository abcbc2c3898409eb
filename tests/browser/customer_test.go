package browser_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

const street = "contact/shipping_address/line1"

func TestSupportFixesAnAddressAndTheHistoryShowsBoth(t *testing.T) {
	c := start(t, harness.Options{})
	order := c.Order("paid", harness.M{"contact": zoe()})
	b := signIn(t, c, c.As("support"), order).see("10115 Berlin", "Germany").expectLog("400")

	b.click("Edit contact", "Save contact").want("dialog")
	b.click("Edit contact").fillNamed(street, " Hof 2 ").fillNamed("contact/phone", "")
	b.fillNamed("contact/shipping_address/country", "Germany").enter()
	b.see("Shipping address: Country").shoot("contact-form").audit("the contact's form")
	b.fillNamed("contact/shipping_address/country", "DE")

	// A colleague's change is shown first, and is not undone.
	c.Admin().Patch(order, harness.M{"version": 3, "contact": harness.M{"email": "z@example.org"}}).Want(200)
	b.want("dialog ins", "z@example.org").click("Go on with these changes", "Save contact").want("dialog")
	b.want(".timeline del", "+49 30 5550199", "Hof 1", "zoe@example.com").want(".timeline ins", "Hof 2", "z@example.org")
	c.Admin().Get(order).Has(`{"version": 5, "contact": {"email": "z@example.org", "shipping_address": {"line1": "Hof 2", "city": "Berlin"}}}`)
	b.shoot("contact")
}

func TestTheHistoryShowsALinesOldAndNewPrice(t *testing.T) {
	c := start(t, harness.Options{})
	order := c.Order("cart", harness.M{"currency": "JPY"})
	c.Admin().Patch(order, harness.M{"version": 1, "lines": []harness.M{{"id": 1, "name": "Mug", "quantity": 2, "unit_price": 900}}}).Want(200)
	b := signIn(t, c, c.As("reader"), order)
	b.want(".timeline del", "2 × Mug at ¥1,200", "¥2,400").want(".timeline ins", "2 × Mug at ¥900", "¥1,800")
}

func TestANoteWhoseAnswerIsLostIsAddedOnce(t *testing.T) {
	c := start(t, harness.Options{})
	order := c.Order("paid")
	b := signIn(t, c, c.As("warehouse"), order).click("Add a note").fill("Note", "Leave it next door.")

	b.loseAnswer().click("Save note").see("may have gone through").click("Save note").want("dialog")
	b.see("Left a note").want(".timeline .quote", "Leave it next door.")
	c.Admin().Get(order).Has(`{"version": 4}`)
}

func TestErasingACustomerSaysWhatStandsInTheWay(t *testing.T) {
	c := start(t, harness.Options{})
	wallet := c.Wallet("zoe & co", 500)
	order := c.Order("pending_payment", harness.M{"customer_id": "zoe & co", "contact": zoe()})
	c.Admin().Post(order+"/notes", harness.M{"text": "Zoë called."}).Want(201)
	c.Order("cart", harness.M{"customer_id": "zoe & co"})
	c.Order("cart", harness.M{"customer_id": "zoe"})

	signIn(t, c, c.As("support"), "/customer?id=zoe+%26+co").see("€5.00").want(buttons, export)
	b := signIn(t, c, c.Admin(), order).expectLog("409").click("zoe & co").want("h1", "Zoë Müller")
	b.want(orderRows, "#2", "#1").shoot("customer")
	b.click("Erase").see("What goes", "What stays").fill("Type", "yes").enter().see("Nothing was erased")
	b.fill("Type", "Erase").enter().see("Order 1 can still be paid", "Wallet 1 still holds money").shoot("erase").audit("a refused erasure")

	c.Admin().Post(order+"/apply/cancel", nil).Want(200)
	c.Admin().Keyed().Post(wallet+"/debits", harness.M{"amount": 500}).Want(201)
	b.click("Erase for good").see("This customer was erased", "Germany").want(orderRows, "#2", "#1").want("dialog")
	b.click("#1").see("Erased the person’s details", "Left a note, which was erased")
	assert.NotRegexp(t, "(?i)zo[eë]|Hof 1", b.eval(`return document.body.innerText + JSON.stringify(sessionStorage)`))
	c.Admin().Get("/orders/3").Has(`{"customer_id": "zoe"}`)
}

func TestErasingAGuestAlsoClearsALongHistoryOnScreen(t *testing.T) {
	c := start(t, harness.Options{})
	order := c.Order("shipped", harness.M{"contact": zoe()})
	other := c.Order("shipped", harness.M{"contact": zoe()})
	// More than one page of history, which the console keeps between loads.
	for range 500 {
		c.Admin().Post(order+"/notes", harness.M{"text": "Zoë called."}).Want(201)
	}
	b := signIn(t, c, c.Admin(), order).see("Zoë called.")

	b.click("Erase").fill("Type", "erase").enter().see("Erased the person’s details")
	assert.NotContains(t, b.eval(`return document.body.innerText`), "Zoë")
	c.Admin().Get(other).Has(`{"contact": {"name": "Zoë Müller"}}`)
}
