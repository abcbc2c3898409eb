package browser_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"orderd/tests/harness"
)

func (b *tab) escape() *tab {
	b.t.Helper()
	return b.do(chromedp.KeyEvent(kb.Escape))
}

// back presses the browser's Back button.
func (b *tab) back() *tab {
	b.t.Helper()
	b.eval(`await new Promise((moved) => { addEventListener("hashchange", moved, {once: true}); history.back() })`)
	return b
}

// reload reloads the page, and says yes if the browser asks whether to leave it.
func (b *tab) reload() *tab {
	b.t.Helper()
	questions := chromedp.Events(b.ctx, page.JavascriptDialogOpening)
	go func() {
		for _, err := range questions {
			if err != nil {
				return
			}
			// It fails only if an earlier reload's listener has answered.
			_, _ = chromedp.Call(b.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		}
	}()
	return b.do(chromedp.Reload())
}

// downloading is held from choosing the folder until the file is in it, since all tabs share that setting.
var downloading sync.Mutex

// download clicks a button, and returns the file that it saves.
func (b *tab) download(button, name string) string {
	b.t.Helper()
	downloading.Lock()
	defer downloading.Unlock()
	folder := b.t.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior,
		cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	require.NoError(b.t, err)
	b.click(button)
	var saved []byte
	harness.Eventually(b.t, name+" is saved", func() bool {
		saved, _ = os.ReadFile(filepath.Join(folder, name))
		return len(saved) > 0
	})
	return string(saved)
}

// sheet clicks a button, and returns a column of the spreadsheet that it saves.
func (b *tab) sheet(button, name, heading string) (cells []string) {
	b.t.Helper()
	book, err := excelize.OpenReader(strings.NewReader(b.download(button, name)))
	require.NoError(b.t, err)
	rows, err := book.GetRows(book.GetSheetName(0))
	require.NoError(b.t, err)
	require.NoError(b.t, book.Close())
	require.Contains(b.t, rows[0], heading)
	for _, row := range rows[1:] {
		cells = append(cells, row[slices.Index(rows[0], heading)])
	}
	return cells
}

// inZone moves the browser to a time zone.
func (b *tab) inZone(name string) *tab {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: name})
	require.NoError(b.t, err)
	return b.reload().see("Live")
}

// shoot saves a picture of the window on a phone and one on a desk, if ORDERD_TEST_SCREENSHOTS names a folder.
func (b *tab) shoot(name string) *tab {
	b.t.Helper()
	folder := os.Getenv("ORDERD_TEST_SCREENSHOTS")
	if folder == "" {
		return b
	}
	for _, view := range []struct {
		width  int64
		suffix string
	}{{360, "-narrow.png"}, {1280, "-wide.png"}} {
		b.look(view.width, "light")
		shot := chromedp.FullScreenshot(100)
		if b.eval(`return !!document.querySelector("dialog[open]")`) == "true" {
			shot = chromedp.CaptureScreenshot()
		}
		picture, err := chromedp.Run(b.ctx, shot)
		require.NoError(b.t, err)
		require.NoError(b.t, os.WriteFile(filepath.Join(folder, name+view.suffix), picture, 0o600))
	}
	return b
}
