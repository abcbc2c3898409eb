package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/chromedp/chromedp"
)

// Each of these views lists other rows than the one before it, which is how its arrival is seen.
var consoleViews = []string{
	"status=cancelled", "search=common", "view=attention", "search=common&status=cancelled",
	"status=delivered", "search=R7", "to=2020-01-01", "search=rare", "from=2020-01-01",
}

// untilDrawn goes to a view and gives the milliseconds until its rows are painted. With no view, it counts from the navigation.
const untilDrawn = `(async (view) => {
	const rows = () => document.querySelector("tbody, .empty")?.textContent;
	const [before, began] = view ? [rows(), performance.now()] : [undefined, 0];
	if (view) location.hash = "/orders?" + view;
	while (rows() === before) await new Promise(requestAnimationFrame);
	await new Promise((painted) => setTimeout(painted));
	return performance.now() - began;
})(%q)`

// console times the order list in headless Chromium, on SQLite at the largest size.
func (b *bench) console() error {
	size := slices.Max(b.sizes)
	found := &samples{values: map[string][]float64{}}
	_, err := b.within(sqlite, func(at *site) (figures, error) {
		if err := b.seedShop(at, size); err != nil {
			return nil, err
		}
		return nil, at.serve(b.orderd(), func(s *server) error { return b.browse(s, found) })
	})
	t := table{title: "Milliseconds until the console shows the order list"}
	for _, row := range found.rows {
		t.set(row, commas(size)+" orders", format(median(found.values[row])))
	}
	t.print()
	return err
}

func (b *bench) browse(s *server, found *samples) error {
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	ctx, _ = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))...)
	ctx, _ = chromedp.NewContext(ctx)
	defer chromedp.Cancel(ctx) //nolint:errcheck // it only removes the profile
	link := "http://" + s.addr + "/console/#token=" + adminKey
	for range b.runs {
		if err := chromedp.Do(ctx, chromedp.Navigate("about:blank"), chromedp.Navigate(link)); err != nil {
			return err
		}
		for _, view := range append([]string{""}, consoleViews...) {
			took, err := chromedp.Run(ctx, chromedp.Evaluate[float64](fmt.Sprintf(untilDrawn, view), chromedp.EvalAwaitPromise))
			if err != nil {
				return err
			}
			found.add("`#/orders?"+view+"`", took)
		}
	}
	return nil
}
