package browser_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"orderd/tests/harness"
)

func TestBackDoesNotUndoSigningOut(t *testing.T) {
	c := start(t, harness.Options{})
	signedOut := chromedp.WaitVisible(chromedp.CSS(".sign-in"))
	b := signIn(t, c, c.Admin(), "/keys").see("New key")
	// Another page comes between, so the browser keeps the first console in memory.
	b.do(chromedp.Navigate(c.Node(0).URL+"/problems/conflict"), chromedp.Navigate(c.Node(0).URL+"/console/"))
	b.see("No orders yet").click("Sign out").do(signedOut)

	b.eval("setTimeout(() => history.go(-2))")
	harness.Eventually(t, "the first console asks for a key", func() bool {
		// It fails while one page gives way to the next.
		asks, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`location.hash === "#/keys" && !!document.querySelector(".sign-in")`))
		return asks
	})
}

func TestAnOutageKeepsWhatIsTypedAndShowsNoOtherFiltersRows(t *testing.T) {
	c := start(t, harness.Options{})
	c.Order("cart")
	b := signIn(t, c, c.Admin(), "/orders").want(orderRows, "#1").expectLog("net::ERR_").fill("Search", "half a na")

	b.eval(`window.fetch = async ({url}) => new Response(null, {status: url.includes("/events/stream") ? 503 : 500})`)
	c.Node(0).Restart()
	b.see("Connecting…").want("[type=search]", "half a na")
	b.visit("/orders?status=paid").see("The server answered 500").want(orderRows)
}
