package browser_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/tests/harness"
)

func TestEditingACartThatChangesMeanwhileKeepsBothChanges(t *testing.T) {
	onBothEngines(t, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("cart")
		b := signIn(t, c, c.Admin(), order).click("Edit").fill("Quantity", "5").fill("Reference", "W-1")

		var read struct {
			Lines []harness.M `json:"lines"`
		}
		c.Admin().Get(order).Decode(&read)
		read.Lines[0]["unit_price"] = 1000
		lines := []harness.M{read.Lines[0], {"name": "Tea", "quantity": 1, "unit_price": 300}}
		c.Key("shop", "backend").On(c.Node(1)).Patch(order, harness.M{"version": 1, "customer_id": "bob", "lines": lines}).Want(200)

		b.see("This order has changed", "shop ·").shoot("edit-stale")
		b.click("Go on with these changes").want("dialog .sums dd", "€53.00").click("Save order").want("dialog")
		c.Admin().Get(order).Has(`{"customer_id": "bob", "reference": "W-1", "lines": [{"quantity": 5, "unit_price": 1000}, {"name": "Tea"}]}`)
	})
}

func TestEditingALineKeepsWhatTheFormDoesNotShow(t *testing.T) {
	c := start(t, harness.Options{})
	order := c.Order("cart", harness.M{"tax_included": false, "lines": []harness.M{
		{"name": "Tea", "quantity": 1, "unit_price": 300},
		{
			"name": "Post", "kind": "shipping", "quantity": 1, "unit_price": 500,
			"discount": 150, "tax": 90, "tax_rate": "20", "metadata": harness.M{"zone": 2},
		},
	}})
	b := signIn(t, c, c.Admin(), order).expectLog("400").click("Edit", "×")
	b.fill("Unit price", "0").enter().want("[role=alert] p", "Line 1 would be below zero.")
	b.fill("Unit price", "6").want("dialog .sums dd", "€5.40").enter().want("dialog")
	c.Admin().Get(order).Has(`{"total": 540, "lines": [
		{"id": 2, "kind": "shipping", "unit_price": 600, "discount": 150, "tax": 90, "tax_rate": "20", "metadata": {"zone": 2}}]}`)
}

func TestTypingIsNotDroppedWithoutAsking(t *testing.T) {
	c := start(t, harness.Options{})
	c.Order("cart")
	b := signIn(t, c, c.Admin(), "/orders").click("#1", "Edit").escape().want("dialog")
	b.click("Edit").back().want("dialog").want(orderRows, "#1")

	b.click("#1", "Edit").fill("Reference", "W-1")
	for range 3 { // a browser would close the dialog at the second Escape
		b.escape().see("Discard what you typed?").escape().want("dialog > h2", "Edit order #1")
	}
	b.click("Back").shoot("discard").click("Keep editing").back().click("Keep editing").want("h1", "Order #1").want("[name=reference]", "W-1")
	b.back().click("Discard").want("dialog").want(orderRows, "#1")

	b.visit("/articles/new").fill("Title", "Half a thought").click("Sign out", "Stay").reload().want("[name=title]", "Half a thought")
}

func TestADialogWaitsWhileItsUserSignsInAgain(t *testing.T) {
	c := start(t, harness.Options{})
	first := c.Admin().Post("/keys", harness.M{"name": "grace", "role": "backend"}).Want(201)
	b := signIn(t, c, c.Bearer(first.Str("key")), c.Order("cart")).expectLog("401").click("Edit").fill("Reference", "W-1")
	c.Admin().Delete(first.Location()).Want(204)
	b.see("no longer valid").fill("Key", c.Key("grace", "backend").Token).enter().click("Save order").see("Changed reference")
}

func TestShipAfterAColleagueHasCancelled(t *testing.T) {
	onBothEngines(t, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("paid")
		b := signInAt(t, c.Node(0), c.As("warehouse"), order).click("Ship")
		signInAt(t, c.Node(1), c.Key("grace", "support"), order).click("Cancel").fill("Reason", "The customer rang").enter()

		b.want(".changes li p", "Cancel: Paid → Cancelled", "The customer rang").see("grace ·", "Ship is no longer possible")
		b.want("dialog button", "Back").shoot("ship-stale")
	})
}

func TestAnOrderSaysWhyItsLinesCannotBeEdited(t *testing.T) {
	c := start(t, harness.Options{})
	cart, placed := c.Order("cart"), c.Order("pending_payment")
	signIn(t, c, c.As("support"), cart).see("Only an admin or a backend key can change lines.")

	b := signIn(t, c, c.As("support"), placed).see("Lines cannot change while the order is pending payment.").shoot("order")
	b.click("Edit details").fill("Reference", "W-9").enter().see("Changed reference")
	c.Admin().Get(placed).Has(`{"reference": "W-9"}`)
}

func TestAnUntouchedFormSavesNothing(t *testing.T) {
	c := start(t, harness.Options{})
	order := c.Order("cart")
	article := c.Admin().Post("/articles", harness.M{"title": "Returns", "body": "Soon."}).Location()
	b := signIn(t, c, c.Admin(), order).click("Edit", "Save order").want("dialog").click("Edit details", "Save details").want("dialog")
	c.Admin().Get(order).Has(`{"version": 1}`)

	b.visit(article).click("Save").fill("Body", "Now.").click("Save").see("Changed body")
	c.Admin().Get(article).Has(`{"version": 2}`)
}

func TestAnErrorNamesItsFieldAndIsOnAPhonesScreen(t *testing.T) {
	c := start(t, harness.Options{})
	line := harness.M{"name": "Mug", "quantity": 1, "unit_price": 100}
	b := signIn(t, c, c.Admin(), c.Order("cart", harness.M{"lines": []harness.M{line, line, line, line, line, line}})).expectLog("400")
	b.look(360, "light")

	b.click("Edit").fill("Item", " ").enter().want("[role=alert] p", "Line 6: Item must not be blank.").want("[aria-invalid]:focus", " ")
	assert.JSONEq(t, "[true, true]", b.eval(`return ["[role=alert] p", ":focus"].map((selector) => {
		const element = document.querySelector(selector), box = element.getBoundingClientRect();
		return document.elementFromPoint(box.x + 5, box.y + 5) === element;
	})`), "the error and its field can be seen")
	b.shoot("error").click("Back", "Discard")

	b.visit(c.Wallet("ada", 0)).click("Credit").fill("Amount", "0").enter().want("[role=alert] p", "Amount in EUR must be more than zero.")
}

func TestFocusStaysWhereTheActionWas(t *testing.T) {
	c := start(t, harness.Options{})
	b := signIn(t, c, c.Admin(), c.Order("cart")).click("Edit").fill("Quantity", "3").enter().see("Changed lines").want("button:focus", "Edit")
	b.click("Checkout", "Checkout order").want(litState, "Pending payment").want(".heading:focus h1", "Order #1")
}
