package browser_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestStorefrontSellsAcrossOrigins(t *testing.T) {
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

	b := open(t, address()).see("€100.00").expectLog("422")
	b.fill("Sencha", "2").doubleClick("Check out").see("Order #1: €29.00", "Waiting for your payment")
	b.doubleClick("Pay from my wallet").see("Shipped").want("#balance", "€71.00").want("#failure", "")

	b.fill("Cast-iron", "02").click("Check out").see("Order #2: €127.00").click("Pay from my wallet")
	b.see("Your wallet does not hold that much").want("#balance", "€71.00").audit("the storefront")

	open(t, address()).want("td .badge", "Pending payment", "Shipped")
}
