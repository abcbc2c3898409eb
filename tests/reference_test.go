package tests

import (
	"html"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

var (
	referenceCommand = regexp.MustCompile(`(?s)<pre><code>(.*?)</code></pre>`)
	referenceRoute   = regexp.MustCompile(`(?s)<details class="card" id="(\w+)">(.*?)</details>`)
)

// runExamples runs the commands in a part of /docs as one script, and returns what they print.
func runExamples(t *testing.T, c *harness.Cluster, part string) string {
	t.Helper()
	var script strings.Builder
	for _, match := range referenceCommand.FindAllStringSubmatch(part, -1) {
		command := html.UnescapeString(match[1])
		for _, variable := range regexp.MustCompile(`\$([A-Z_]+)`).FindAllStringSubmatch(command, -1) {
			script.WriteString(": ${" + variable[1] + ":=1}\n") // an id that the reader fills in
		}
		script.WriteString(command + "\n")
	}
	shell := exec.CommandContext(t.Context(), "sh", "-ec", script.String())
	shell.Env = append(os.Environ(), "ORDERD_URL="+c.Node(0).URL, "ORDERD_KEY="+c.AdminKey, "no_proxy=*")
	out, err := shell.Output()
	require.NoError(t, err, script.String())
	return string(out)
}

func TestTheReferencesFirstStepsPayAnOrder(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	_, steps, _ := strings.Cut(c.Anonymous().Get("/docs").Body, `<ol class="steps">`)
	steps, _, _ = strings.Cut(steps, "</ol>")
	for range 2 {
		assert.NotContains(t, runExamples(t, c, steps), "/problems/")
	}
	c.Admin().Get("/orders").Has(`{"data": [{"status": "paid", "amount_paid": 2400}]}`)
}

func TestTheReferencesExamplesAreWellFormed(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	routes := referenceRoute.FindAllStringSubmatch(c.Anonymous().Get("/docs").Body, -1)
	require.NotEmpty(t, routes)
	for _, route := range routes {
		switch id, part := route[1], route[2]; {
		case id == "streamEvents" || strings.Contains(part, "@body.json"): // One never ends, and the other needs the reader's file.
		case id == "createWebhook": // Its receiver is not ours to call, so it gets a server that has no events.
			assert.Contains(t, runExamples(t, harness.Start(t, harness.SQLite, harness.Options{}), part), "whsec_")
		default:
			assert.NotRegexp(t, `^\{"type":"/problems/(invalid-request|unauthorized|method-not-allowed)`, runExamples(t, c, part), id)
		}
	}
}

func TestTheReferenceListsOnlyARoutesOwnErrors(t *testing.T) {
	t.Parallel()
	anonymous := harness.Shared(t, harness.SQLite).Anonymous()
	listed := map[string]string{}
	for _, route := range referenceRoute.FindAllStringSubmatch(anonymous.Get("/docs").Body, -1) {
		for _, link := range regexp.MustCompile(`href="/problems/([\w-]+)"`).FindAllStringSubmatch(route[2], -1) {
			listed[route[1]] += link[1] + " "
		}
		if route[1] == "acquireLock" {
			assert.NotContains(t, route[2], "not-editable")
		}
	}
	assert.Equal(t, "locked invalid-request unauthorized forbidden too-large rate-limited internal unavailable ", listed["acquireLock"])
	assert.Equal(t, "not-found unauthorized forbidden rate-limited internal unavailable ", listed["getKey"])
	assert.Equal(t, "rate-limited internal unavailable ", listed["getHealth"])
	assert.Equal(t, "/console/", anonymous.Unchecked().Get("/").Want(302).Location())
}
