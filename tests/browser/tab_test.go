package browser_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// topmost is a script for what a person can reach: the last open dialog, or else the page.
const topmost = `([...document.querySelectorAll("dialog[open]")].at(-1) ?? document)`

// tab is a window that a test uses as a person would: it finds things by their words, and waits for them to appear.
// An error in the browser's log fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu       sync.Mutex
	logged   []string
	expected []string
}

func open(t *testing.T, url string) *tab {
	t.Helper()
	// A window of its own, since a tab behind another counts as hidden.
	ctx, closeTab := chromedp.NewContext(browser(t), chromedp.WithNewWindow(true))
	b := &tab{t: t, ctx: ctx}
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.Type == chromedp.ConsoleError || message.IsException() {
				b.mu.Lock()
				b.logged = append(b.logged, message.Text+" "+message.URL)
				b.mu.Unlock()
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		b.mu.Lock()
		defer b.mu.Unlock()
		assert.Empty(t, slices.DeleteFunc(b.logged, func(line string) bool {
			return slices.ContainsFunc(b.expected, func(part string) bool { return strings.Contains(line, part) })
		}), "errors in the browser's log")
	})
	b.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(url))
	return b
}

// signIn opens the console by a sign-in link, waits for its event stream, and goes to a page.
func signIn(t *testing.T, c *harness.Cluster, as harness.Client, page string) *tab {
	t.Helper()
	return signInAt(t, c.Node(0), as, page)
}

func signInAt(t *testing.T, node *harness.Node, as harness.Client, page string) *tab {
	t.Helper()
	return open(t, node.URL+"/console/#token="+as.Token).see("Live").visit(page)
}

// expectLog allows errors that the test provokes: Chromium logs every answer from 400 up.
func (b *tab) expectLog(parts ...string) *tab {
	b.expected = append(b.expected, parts...)
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) *tab {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, harness.Patience)
	defer cancel()
	require.NoError(b.t, chromedp.Do(ctx, steps...))
	return b
}

// eval runs the body of an async function, in which args holds the arguments, and returns its result as JSON.
func (b *tab) eval(body string, args ...any) string {
	b.t.Helper()
	encoded, err := json.Marshal(args)
	require.NoError(b.t, err)
	ctx, cancel := context.WithTimeout(b.ctx, harness.Patience)
	defer cancel()
	script := fmt.Sprintf("(async (args) => {%s})(%s).then((result) => JSON.stringify(result ?? null))", body, encoded)
	result, err := chromedp.Run(ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	require.NoError(b.t, err)
	return result
}

// until polls a script until it returns something true, and returns that.
func (b *tab) until(what, body string, args ...any) (result string) {
	b.t.Helper()
	found := false
	defer func() {
		if !found {
			b.t.Log("the page says: " + b.eval("return document.body.innerText"))
		}
	}()
	harness.Eventually(b.t, what, func() bool {
		result = b.eval(body, args...)
		return result != "null" && result != "false"
	})
	found = true
	return result
}

func (b *tab) visit(page string) *tab {
	b.t.Helper()
	b.eval("location.hash = args[0]", page)
	return b
}

func (b *tab) see(texts ...string) *tab {
	b.t.Helper()
	b.until(fmt.Sprintf("the page shows %q", texts), "return args[0].every((text) => document.body.innerText.includes(text))", texts)
	return b
}

// want waits until the elements of a selector hold exactly these texts, or values if they are inputs.
func (b *tab) want(selector string, texts ...string) *tab {
	b.t.Helper()
	b.until(fmt.Sprintf("%s holds %q", selector, texts), `
		const held = [...document.querySelectorAll(args[0])].map((e) => e.matches("input, textarea") ? e.value : e.textContent.trim());
		return JSON.stringify(held) === JSON.stringify(args[1] ?? [])`, selector, texts)
	return b
}

// locate returns the middle of the enabled button or link with this text.
func (b *tab) locate(text string) (x, y float64) {
	b.t.Helper()
	var point [2]float64
	require.NoError(b.t, json.Unmarshal([]byte(b.until(fmt.Sprintf("%q can be clicked", text), `
		const found = [...`+topmost+`.querySelectorAll("a, button:enabled:not([aria-disabled=true])")]
			.find((e) => e.checkVisibility() && e.innerText.trim() === args[0]);
		found?.scrollIntoView({block: "center"});
		const box = found?.getBoundingClientRect();
		return box && [box.x + box.width / 2, box.y + box.height / 2]`, text)), &point))
	return point[0], point[1]
}

func (b *tab) click(texts ...string) *tab {
	b.t.Helper()
	for _, text := range texts {
		b.do(chromedp.MouseClickXY(b.locate(text)))
	}
	return b
}

func (b *tab) doubleClick(text string) *tab {
	b.t.Helper()
	x, y := b.locate(text)
	return b.do(chromedp.MouseClickXY(x, y), chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
}

// fill replaces the text of the last field with this label, or picks the option of that value.
func (b *tab) fill(label, text string) *tab {
	b.t.Helper()
	kind := b.until(fmt.Sprintf("a field is labelled %q", label), `
		const control = [...`+topmost+`.querySelectorAll("label")]
			.findLast((e) => e.firstChild.textContent.startsWith(args[0]))?.control;
		control?.focus();
		control?.select?.();
		if (control?.localName === "select") {
			control.value = args[1];
			control.dispatchEvent(new Event("change", {bubbles: true}));
		}
		return control?.localName`, label, text)
	if kind != `"select"` {
		_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text})
		require.NoError(b.t, err)
	}
	return b
}

func (b *tab) enter() *tab {
	b.t.Helper()
	return b.do(chromedp.KeyEvent(kb.Enter))
}

// fillNamed replaces the text of a field whose label is not the only one of its kind.
func (b *tab) fillNamed(name, text string) *tab {
	b.t.Helper()
	b.until(fmt.Sprintf("a field is named %q", name), `
		const control = `+topmost+`.querySelector("[name='" + args[0] + "']");
		control?.focus();
		control?.select();
		return control === document.activeElement`, name)
	_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text})
	require.NoError(b.t, err)
	return b
}

// toggle clicks the label of a checkbox.
func (b *tab) toggle(label string) *tab {
	b.t.Helper()
	b.until(fmt.Sprintf("a checkbox is labelled %q", label), `
		const found = [...`+topmost+`.querySelectorAll("label:has([type=checkbox])")].find((e) => e.innerText.trim() === args[0]);
		found?.click();
		return !!found`, label)
	return b
}

// tick ticks the one checkbox.
func (b *tab) tick() *tab {
	b.t.Helper()
	b.until("a checkbox is ticked", `const box = `+topmost+`.querySelector("[type=checkbox]"); box?.click(); return box?.checked`)
	return b
}
