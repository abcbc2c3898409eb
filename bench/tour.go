package main

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"orderd/docs"
)

// repeatsPerRun repeats the quick requests more often than the slow jobs, since a single one says little.
const repeatsPerRun = 5

var placeholder = regexp.MustCompile(`\{\w+\}`)

// A tour calls every route and notes how long each call took.
type tour struct {
	*conn

	addr      string
	receiver  string          // a URL for webhooks
	unvisited map[string]bool // routes of the OpenAPI file, as "GET /orders/{id}"
	found     *samples
	headers   []string // sent with the next call only
}

func (b *bench) takeTour(s *server, found *samples) error {
	routes, err := documentedRoutes()
	if err != nil {
		return err
	}
	receiver, _ := receive(0)
	defer receiver.Close()
	t := &tour{conn: dial(s.addr), addr: s.addr, receiver: receiver.URL, unvisited: routes, found: found}
	defer t.close()
	// The lists come first, while the newest orders are still the seeded ones and not those of 1,000 lines.
	for _, leg := range []func(){
		t.lists, t.books, t.events, t.orders, t.wallets, t.payments, t.corrections, t.pendingPayments, t.parcels, t.stock, t.support,
		t.articles, t.webhooks, t.locks, t.keys, t.pages,
	} {
		for range b.runs * repeatsPerRun {
			leg()
		}
	}
	if t.err == nil && len(t.unvisited) > 0 {
		return fmt.Errorf("add a case to the tour in bench/ for %s", strings.Join(slices.Sorted(maps.Keys(t.unvisited)), ", "))
	}
	return t.err
}

func documentedRoutes() (map[string]bool, error) {
	var spec struct {
		Paths map[string]map[string]any `yaml:"paths"`
	}
	if err := yaml.Unmarshal(docs.OpenAPI, &spec); err != nil {
		return nil, err
	}
	routes := map[string]bool{}
	for path, item := range spec.Paths {
		for method := range item {
			if method != "parameters" {
				routes[strings.ToUpper(method)+" "+path] = true
			}
		}
	}
	return routes, nil
}

// call times one request. Its label is a route, perhaps with a query, and perhaps a comma and a note;
// values fill the route's placeholders in order.
func (t *tour) call(want int, label, body string, values ...any) *conn {
	request, _, _ := strings.Cut(label, ", ")
	line := placeholder.ReplaceAllStringFunc(request, func(string) string {
		value := values[0]
		values = values[1:]
		return url.QueryEscape(fmt.Sprint(value))
	})
	t.start(line).send(want, []byte(body), t.headers...)
	t.headers = nil
	t.note(label, milliseconds(t.took))
	return t.conn
}

func (t *tour) get(label string, values ...any) *conn {
	return t.call(200, "GET "+label, "", values...)
}

func (t *tour) with(header, value string) *tour {
	t.headers = append(t.headers, header+": "+value)
	return t
}

func (t *tour) as(credential string, calls func()) {
	t.credential = credential
	calls()
	t.credential = adminKey
}

func (t *tour) note(label string, ms float64) {
	request, remark, _ := strings.Cut(label, ", ")
	route, _, _ := strings.Cut(request, "?")
	delete(t.unvisited, route)
	t.found.add(strings.TrimSpace("`"+request+"` "+remark), ms)
}

func (t *tour) fail(err error) { t.err = cmp.Or(t.err, err) }

func unique() string { return string(orderedKey(nil)) }
