// Package browser_test drives the console, the JavaScript client and the storefront in headless Chromium, against the real orderd.
package browser_test

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// chromium is the one browser of all tests. It starts when the first test needs it.
var chromium struct {
	once sync.Once
	ctx  context.Context
	err  error
}

func TestMain(m *testing.M) {
	m.Run()
	if chromium.ctx != nil {
		_ = chromedp.Cancel(chromium.ctx) // waits until its profile is removed
	}
}

func browser(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	need(t, err, "install Chromium (on Debian: apt-get install chromium)")

	chromium.once.Do(func() {
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-sync", true),
			chromedp.Env("LANGUAGE=en_US"), chromedp.Flag("lang", "en-US"), // tests read amounts as English writes them
			chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // Chromium does not start as root with its sandbox
		allocator, _ := chromedp.NewExecAllocator(context.Background(), options...)
		chromium.ctx, _ = chromedp.NewContext(allocator) //nolint:fatcontext // runs once
		chromium.err = chromedp.Do(chromium.ctx)
	})
	require.NoError(t, chromium.err)
	return chromium.ctx
}

// need skips the test when something is not installed, or fails it where nothing may be skipped.
func need(t *testing.T, err error, advice string) {
	t.Helper()
	if err != nil && os.Getenv("ORDERD_TEST_NO_SKIP") != "1" {
		t.Skipf("%v: %s", err, advice)
	}
	require.NoError(t, err, advice)
}

// start gives the test an empty orderd of its own, on SQLite unless ORDERD_TEST_BROWSER_SETUP names another set-up.
func start(t *testing.T, options harness.Options) *harness.Cluster {
	t.Helper()
	return startOn(t, cmp.Or(harness.Setup(os.Getenv("ORDERD_TEST_BROWSER_SETUP")), harness.SQLite), options)
}

func startOn(t *testing.T, setup harness.Setup, options harness.Options) *harness.Cluster {
	t.Helper()
	t.Parallel()
	browser(t)
	return harness.Start(t, setup, options)
}

// onBothEngines runs a test on SQLite, and on two nodes with PostgreSQL. Use signInAt to put two people on different nodes.
func onBothEngines(t *testing.T, test func(*testing.T, *harness.Cluster)) {
	t.Helper()
	t.Parallel()
	for _, setup := range []harness.Setup{harness.SQLite, harness.Postgres} {
		t.Run(string(setup), func(t *testing.T) { test(t, startOn(t, setup, harness.Options{})) })
	}
}
