package browser_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// markup is what every user's text holds in these tests. The word at its end has no place to break a line.
const markup = `<img src=x onerror=alert(1) class=planted>"'&amp; ${1} Donaudampfschifffahrtselektrizitaetenhauptbetriebswerk`

func TestEveryPageShowsUsersTextAsTextAndIsAccessible(t *testing.T) {
	c := start(t, harness.Options{Flags: []string{"--webhook-allow=127.0.0.1/32"}})
	admin := c.Key(markup, "admin")
	// The receiver is orderd itself, which answers 404.
	admin.Post("/webhooks", harness.M{"url": c.Node(0).URL + "/<img/src=x/class=planted>"}).Want(201)
	wallet := c.Wallet(markup, 0)
	admin.Keyed().Post(wallet+"/credits", harness.M{"amount": 5000, "memo": markup}).Want(201)
	order := c.Order("cart", harness.M{
		"customer_id": markup, "reference": markup, "metadata": harness.M{markup: markup},
		"contact": harness.M{"name": markup, "email": markup, "shipping_address": harness.M{"line1": markup}},
		"lines":   []harness.M{{"name": markup, "sku": markup, "quantity": 1, "unit_price": 900}},
	})
	admin.Patch(order, harness.M{"version": 1, "contact": harness.M{"phone": markup}}).Want(200)
	admin.Post(order+"/notes", harness.M{"text": markup}).Want(201)
	admin.Post(order+"/apply/checkout", harness.M{"reason": markup}).Want(200)
	payment := admin.Post(order+"/payments", harness.M{"provider": markup, "external_id": markup, "amount": 500, "currency": "EUR"})
	admin.Keyed().Post(payment.Location()+"/refunds", harness.M{"amount": 100, "reason": markup}).Want(201)
	admin.Post("/articles", harness.M{"title": markup, "body": markup}).Want(201)
	admin.Post("/locks/nightly", harness.M{"ttl_ms": 600_000}).Want(201)

	b := signIn(t, c, admin, "/")
	for _, page := range []struct {
		path, sign string
		texts      int // how often the markup is on the page
	}{
		{"/orders", "#1", 2},
		{"/customer?id=" + url.QueryEscape(markup), "Wallet #1", 6},
		{"/overview", "Net", 0},
		{"/wallets", "€50.00", 1},
		{wallet, "+€50.00", 2},
		{"/articles", "Owner", 2},
		{"/articles/1", "History", 3},
		{"/keys", "Revoke", 1},
		{"/locks", "nightly", 1},
		{"/webhooks", "class=planted", 0},
		{"/webhooks/1", "order.created", 0},
		{"/health", "Memory", 0},
		{order, "History", 23},
	} {
		b.visit(page.path).see(page.sign)
		shown := b.eval(`return document.querySelector("main").innerText.split(args[0]).length - 1`, markup)
		assert.Equal(t, strconv.Itoa(page.texts), shown, page.path)
		b.want(".planted").audit(page.path)
	}
	b.click("Refund").see("Make the refund with " + markup).audit("a dialog")
	b.click("Back", "Sign out").do(chromedp.WaitVisible(chromedp.CSS(".sign-in"))).audit("signing in")
	b.do(chromedp.Navigate(c.Node(0).URL+"/problems/conflict")).see("What happened", "What to do").audit("a problem")
	b.do(chromedp.Navigate(c.Node(0).URL + "/docs")).see("Create an order").audit("the reference")
}

// audit fails on a serious finding of axe-core, or on a page wider than its window: dark on a phone, then light on a desk.
func (b *tab) audit(what string) {
	b.t.Helper()
	if b.eval(`return "axe" in window`) == "false" {
		axe, err := os.ReadFile(filepath.Join(harness.Root(b.t), "console", "node_modules", "axe-core", "axe.min.js"))
		need(b.t, err, "run npm ci in console/")
		b.eval(string(axe))
	}
	for _, view := range []struct {
		width  int64
		scheme string
		rules  []string // all, if none: the markup is the same in both views, so only what depends on its look is checked twice
	}{{360, "dark", []string{"color-contrast", "link-in-text-block", "scrollable-region-focusable"}}, {1280, "light", nil}} {
		b.look(view.width, view.scheme)
		assert.JSONEq(b.t, "[]", b.eval(`
			const {violations} = await axe.run({resultTypes: ["violations"], preload: false, runOnly: args[0] ?? undefined});
			const found = violations.filter((v) => ["serious", "critical"].includes(v.impact))
				.flatMap((v) => v.nodes.map((node) => v.id + ": " + node.html));
			return document.documentElement.scrollWidth > innerWidth ? [...found, "scrolls sideways"] : found`,
			view.rules), "%s, %s", what, view.scheme)
	}
}

func (b *tab) look(width int64, scheme string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	require.NoError(b.t, err)
	b.do(chromedp.EmulateViewport(width, 800))
	b.eval("await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
}
