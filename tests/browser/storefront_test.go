package browser_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// startStorefront returns the addresses of the shop and of its console.
func startStorefront(t *testing.T) (shopURL, consoleURL string) {
	t.Helper()
	t.Parallel()
	browser(t)
	binary := filepath.Join(t.TempDir(), "storefront")
	out, err := exec.Command("go", "build", "-o", binary, "orderd/examples/storefront").CombinedOutput()
	require.NoError(t, err, "%s", out)

	shop := exec.Command(binary, "-listen", "127.0.0.1:0", "-orderd", harness.Binary(t))
	stdout, err := shop.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, shop.Start())
	t.Cleanup(func() {
		assert.NoError(t, shop.Process.Signal(os.Interrupt))
		assert.NoError(t, shop.Wait())
	})
	lines := bufio.NewScanner(stdout)
	address := func() string {
		require.True(t, lines.Scan(), "the storefront ended before it printed its addresses")
		_, url, _ := strings.Cut(lines.Text(), " is at ")
		return url
	}
	return address(), address()
}

// postAsStaff sends a request to orderd from a tab of the storefront's console.
func (b *tab) postAsStaff(consoleURL, path string) {
	b.t.Helper()
	_, key, _ := strings.Cut(consoleURL, "#token=")
	status := b.eval(`return (await fetch(args[0], {method: "POST", headers: {Authorization: "Bearer " + args[1]}})).status`, path, key)
	require.Equal(b.t, "200", status)
}

// reloadAfterLosing clicks a button, lets its request to path take effect, keeps the answer from the page, and reloads.
func (b *tab) reloadAfterLosing(button, path string) *tab {
	b.t.Helper()
	b.eval(`
		const plain = fetch;
		window.fetch = async (request, init) => {
			const response = await plain(request, init);
			if (!response.url.endsWith(args[0])) return response;
			window.lost = response.ok;
			return new Promise(() => {});
		}`, path)
	b.click(button).until("the answer is lost", "return window.lost")
	return b.do(chromedp.Reload())
}

func TestStorefrontSellsAcrossOrigins(t *testing.T) {
	shop, console := startStorefront(t)
	b := open(t, shop).see("€100.00").expectLog("422", "409")
	b.fill("Sencha", "2").doubleClick("Check out").see("Order #1: €29.00", "Waiting for your payment")
	b.doubleClick("Pay from my wallet").see("Shipped").want("#balance", "€71.00").want("#failure", "")

	b.click("Start a new order").fill("Cast-iron", "02").click("Check out").see("Order #2: €127.00").click("Pay from my wallet")
	b.see("Your wallet does not hold that much").want("#balance", "€71.00").audit("the storefront")
	open(t, console).see("Live").visit("/orders").want("td .badge", "Pending payment", "Shipped")

	b.click("Cancel the order").see("Cancelled").fill("Stoneware", "0").fill("Sencha", "0").fill("Cast-iron", "0").click("Check out")
	b.until("an empty basket is refused", `return document.querySelector("#failure").textContent !== ""`)
	b.fill("Sencha", "1").click("Check out").see("€8.50", "Waiting for your payment").want("#failure", "")
}

func TestStorefrontKeepsItsOrderThroughReloads(t *testing.T) {
	shop, _ := startStorefront(t)
	b := open(t, shop).see("€100.00").fill("Sencha", "2").reloadAfterLosing("Check out", "/orders")
	b.see("Order #1: €29.00", "Waiting for your payment").want("input", "1", "2", "0")
	b.do(chromedp.Reload()).see("Order #1: €29.00", "Waiting for your payment").reloadAfterLosing("Pay from my wallet", "/pay")
	b.see("Order #1: €29.00", "Shipped").want("#balance", "€71.00").want("button:enabled:not([hidden])", "Start a new order")

	b.click("Start a new order").reloadAfterLosing("Check out", "/checkout").see("Order #2: €29.00", "Waiting for your payment")
}

func TestStorefrontStaysLiveThroughACut(t *testing.T) {
	shop, console := startStorefront(t)
	staff := open(t, console).see("Live")
	b := open(t, shop).see("€100.00").click("Check out").see("Order #1", "Waiting for your payment")

	// The event still arrives, but no request gets out until the client has given up its own retries.
	b.eval(`window.plain = fetch; window.fetch = () => Promise.reject(new TypeError("Failed to fetch"))`)
	staff.postAsStaff(console, "/orders/1/apply/cancel")
	b.see("cannot be reached").eval("window.fetch = plain")
	b.see("Cancelled").want("#failure", "")

	b.click("Check out").see("Order #2", "Waiting for your payment")
	staff.postAsStaff(console, "/orders/2/apply/pay")
	b.see("Shipped")
}

func TestTwoBrowsersRaceForTheLastTeapots(t *testing.T) {
	shop, _ := startStorefront(t)
	shoppers := []*tab{open(t, shop), open(t, shop)}
	for _, b := range shoppers {
		b.expectLog("409").see("only 3 left").fill("Stoneware", "0").fill("Cast-iron", "2")
		b.eval(`new BroadcastChannel("start").onmessage = () => document.querySelector("#checkout").click()`)
	}
	shoppers[0].eval(`new BroadcastChannel("start").postMessage("go")`)

	outcomes := map[string]*tab{}
	for _, b := range shoppers {
		outcomes[b.until("the checkout ends", `
			return document.body.innerText.match(/Waiting for your payment|Cast-iron teapot: only 1 left/)?.[0]`)] = b
		b.want("#left-pot", "only 1 left")
	}
	require.Len(t, outcomes, 2, "one wins, and the other is told why not")

	outcomes[`"Cast-iron teapot: only 1 left"`].shoot("storefront-late").fill("Cast-iron", "1").click("Check out").see("€49.00", "sold out")
	outcomes[`"Waiting for your payment"`].click("Pay from my wallet").see("Shipped", "Your parcel: Tea Post TP00000").shoot("storefront")
}
