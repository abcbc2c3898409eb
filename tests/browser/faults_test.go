package browser_test

import "strconv"

// loseAnswer lets the page's next write reach the server, and gives the page a proxy's error in place of the answer.
func (b *tab) loseAnswer() *tab {
	b.t.Helper()
	return b.breakNextWrite(true)
}

// loseRequest is loseAnswer for a write that never arrives.
func (b *tab) loseRequest() *tab {
	b.t.Helper()
	return b.breakNextWrite(false)
}

func (b *tab) breakNextWrite(arrives bool) *tab {
	b.t.Helper()
	b.eval(`
		const send = fetch;
		window.fetch = async (request, init) => {
			if ((request.method ?? "GET") === "GET") return send(request, init);
			window.fetch = send;
			if (` + strconv.FormatBool(arrives) + `) await send(request, init);
			return new Response(null, {status: 500});
		}`)
	return b
}

// withoutStream ends the page's live updates, so that only the server can tell it that it is out of date.
func (b *tab) withoutStream() *tab {
	b.t.Helper()
	b.eval(`
		Object.defineProperty(document, "hidden", {value: true});
		document.dispatchEvent(new Event("visibilitychange"))`)
	return b.see("Connecting…")
}
