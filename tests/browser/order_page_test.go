package browser_test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestALongHistoryStartsAtItsNewestChange(t *testing.T) {
	c := start(t, harness.Options{})
	order := c.Order("cart")
	for version := 1; version <= 500; version++ { // one more event than a page holds
		c.Admin().Patch(order, harness.M{"version": version, "reference": strconv.Itoa(version)}).Want(200)
	}
	const newest = ".timeline li:first-child p"
	b := signIn(t, c, c.Admin(), order).click("Checkout", "Checkout order").want(newest, "Checkout: Cart → Pending payment")
	b.click("Pay", "Pay order").want(newest, "Pay: Pending payment → Paid")

	for range 10 {
		b.click("Show older changes")
	}
	b.want(".timeline li:last-child p", "Created")
	assert.Equal(t, "503", b.eval(`return document.querySelectorAll(".timeline li").length`))
}

func TestEditingLinesLeavesTheCustomerAlone(t *testing.T) {
	c := start(t, harness.Options{})
	order := c.Order("cart", harness.M{"customer_id": "ada ", "reference": " 7"})
	signIn(t, c, c.Admin(), order).click("Edit").fill("Quantity", "3").click("Save order").see("Changed")
	c.Admin().Get(order).Has(`{"customer_id": "ada ", "reference": " 7", "version": 2}`)
}

func TestTheExampleWorkflowsDiagramCanBeRead(t *testing.T) {
	workflow, err := os.ReadFile(filepath.Join(harness.Root(t), "examples", "workflow.yaml"))
	require.NoError(t, err)
	c := start(t, harness.Options{Workflow: string(workflow)})
	b := signIn(t, c, c.Admin(), c.Order("cart")).see("Extend", "Back to cart")

	for _, width := range []int64{360, 1280} {
		b.look(width, "light")
		assert.JSONEq(t, "[]", b.eval(`
			const words = [...document.querySelectorAll(".diagram text")].map((e) => [e.textContent, e.getBoundingClientRect()]);
			return words.flatMap(([word, a], n) => words.slice(0, n)
				.filter(([, b]) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
				.map(([other]) => word + " on " + other))`), "%d pixels wide", width)
		fits := b.eval(`const card = document.querySelector(".scroller"); return card.scrollWidth <= card.clientWidth`)
		assert.Equal(t, "true", fits, "%d pixels wide", width)
	}
	assert.JSONEq(t, `["Cart", "Pending payment", "Paid", "Shipped", "Delivered", "Completed"]`,
		b.eval(`return [...document.querySelectorAll('.state text[y="0"]')].map((e) => e.textContent)`), "the main row")
	b.shoot("diagram")
}
