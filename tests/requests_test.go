package tests

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestABodyIsJSONHoweverItIsLabelledOrSaved(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		for _, contentType := range []string{"application/json", "application/x-www-form-urlencoded", "text/plain;charset=UTF-8"} {
			c.Admin().With("Content-Type", contentType).Post("/orders", newOrderBody).Want(201).Has(`{"total": 1200}`)
		}
		c.Admin().Post("/orders", "\ufeff{\r\n\t\"currency\": \"EUR\"\r\n}\r\n").Want(201)
		for _, empty := range []string{"", " \r\n", "\ufeff"} {
			c.Admin().Post(c.Order("cart")+"/apply/checkout", empty).Want(200)
		}
	})
}

func TestMalformedBodiesAreRefused(t *testing.T) {
	t.Parallel()
	nested := func(depth int) string {
		return `{"currency": "EUR", "metadata": ` + strings.Repeat(`{"a": `, depth-1) + "1" + strings.Repeat("}", depth)
	}
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		for body, pointer := range map[string]string{
			`{"currency": "EUR"`:     "",
			`{"currency": "EUR"} {}`: "",
			`{"currency": "EUR",}`:   "",
			`currency=EUR`:           "",
			`[{"currency": "EUR"}]`:  "",
			`null`:                   "",
			"{\"currency\": \"EUR\", \"reference\": \"\xff\"}":  "",
			`{"currency": "EUR", "reference": "\ud800"}`:        "",
			`{"currency": "EUR", "currency": "USD"}`:            "/currency",
			`{"currency": "EUR", "metadata": {"a": 1, "a": 2}}`: "/metadata/a",
			`{"currency": "EUR", "reference": "a\u0000"}`:       "/reference",
			`{"currency": "EUR", "metadata": {"a": "\u0000"}}`:  "/metadata/a",
			`{"currency": "EUR", "a/b": 1}`:                     "/a~1b",
		} {
			c.Admin().Post("/orders", body).Invalid(pointer)
		}
		c.Admin().Post("/orders", nested(32)).Want(201)
		c.Admin().Post("/orders", nested(33)).Problem(400, "invalid-request")
		c.Admin().Post("/orders", nested(100_000)).Problem(400, "invalid-request")
	})
}

func TestOneAnswerNamesEveryFault(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		c.Admin().Post("/orders", `{"lines": [{"name": "", "quantity": 0, "unit_price": 1}]}`).
			Invalid("/currency").Invalid("/lines/0/name").Invalid("/lines/0/quantity")
	})
}

func TestABodyIsAtMostOneMebibyte(t *testing.T) {
	t.Parallel()
	padded := func(size int) string { return newOrderBody + strings.Repeat(" ", size-len(newOrderBody)) }
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		c.Admin().Post("/orders", padded(1<<20)).Want(201)
		c.Admin().With("Expect", "100-continue").Post("/orders", padded(1<<20+1)).Problem(413, "too-large")

		// A plain io.Reader goes in chunks, with no length to refuse it by.
		for size, status := range map[int]int{1 << 20: 201, 1<<20 + 1: 413} {
			request, err := http.NewRequest(http.MethodPost, c.Node(0).URL+"/orders", io.MultiReader(strings.NewReader(padded(size))))
			require.NoError(t, err)
			request.Header.Set("Authorization", "Bearer "+c.AdminKey)
			answer, err := http.DefaultClient.Do(request)
			require.NoError(t, err)
			require.NoError(t, answer.Body.Close())
			require.Equal(t, status, answer.StatusCode)
		}
	})
}

func TestTextComesBackAsItWasSent(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		for _, text := range []string{`'); DROP TABLE orders; --`, `? $1 %s \u0000 \`, "<b>\"é\"</b>\r\n\u2028😀 ", "007", "null"} {
			members := harness.M{"customer_id": text, "metadata": harness.M{text: text}}
			c.Admin().Get(c.Order("cart", members)).Has(members)
			article := harness.M{"title": text, "body": text}
			c.Admin().Get(c.Admin().Post("/articles", article).Want(201).Location()).Has(article)
		}
	})
}

func TestUnknownPathsAndMethodsAreProblems(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order := c.Order("cart")
		for _, path := range []string{
			"/nowhere", "/" + order, order + "/", "/orders/0", "/orders/-1", "/orders/abc", "/orders/1.0", "/orders/%00",
			fmt.Sprint("/orders/0", harness.ID(order)), fmt.Sprint("/orders/", noSuchID), "/orders/99999999999999999999",
			fmt.Sprint("/orders/", noSuchID, "/history"),
		} {
			c.Admin().Get(path).Problem(404, "not-found")
		}
		require.Equal(t, "GET, HEAD, PATCH", c.Admin().Delete(order).Problem(405, "method-not-allowed").Header.Get("Allow"))
		require.Equal(t, `"1"`, c.Admin().Do(http.MethodHead, order, nil).Want(200).Header.Get("ETag"))

		page := c.Admin().Get("/nowhere").Str("type")
		require.Contains(t, c.Anonymous().Get(page).Want(200).Body, "not-found")
	})
}

func TestTheRequestIDIsInTheAnswerTheProblemTheHistoryAndTheLog(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		id, node := harness.Unique("trace"), c.Node(0)
		traced := c.Admin().On(node).With("X-Request-ID", id)
		created := traced.Post("/orders", newOrderBody).Want(201)
		require.Equal(t, id, created.Header.Get("X-Request-ID"))
		c.Admin().Get(created.Location() + "/history").Has(harness.M{"data": []harness.M{{"request_id": id}}})
		traced.Get("/nowhere").Has(harness.M{"request_id": id})
		harness.Eventually(t, "both requests are logged", func() bool { return strings.Count(node.Log(), id) == 2 })

		made := map[string]bool{}
		for _, insane := range []string{"", strings.Repeat("x", 1000), `a" "b`, "<script>", "é"} {
			answer := c.Admin().With("X-Request-ID", insane).Get("/nowhere")
			require.Regexp(t, `^[\w-]{8,64}$`, answer.Str("request_id"))
			require.Equal(t, answer.Str("request_id"), answer.Header.Get("X-Request-ID"))
			made[answer.Str("request_id")] = true
		}
		require.Len(t, made, 5)
	})
}

func TestLargeAnswersAreCompressedOnRequest(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		customer := harness.Unique("c")
		large := c.Order("cart", harness.M{"customer_id": customer, "metadata": harness.M{"note": strings.Repeat("x", 1<<10)}})
		asking := c.Admin().With("Accept-Encoding", "gzip")
		require.Empty(t, asking.Get(c.Order("cart")).Want(200).Header.Get("Content-Encoding"))

		for _, path := range []string{large, "/orders?format=csv&customer_id=" + customer, "/openapi.yaml"} {
			plain, packed := c.Admin().Get(path).Want(200), asking.Get(path).Want(200)
			require.Empty(t, plain.Header.Get("Content-Encoding"))
			require.Equal(t, "gzip", packed.Header.Get("Content-Encoding"))
			require.Contains(t, packed.Header.Values("Vary"), "Accept-Encoding")
			unpacker, err := gzip.NewReader(strings.NewReader(packed.Body))
			require.NoError(t, err)
			unpacked, err := io.ReadAll(unpacker)
			require.NoError(t, err)
			require.Equal(t, plain.Body, string(unpacked))
		}
	})
}

func TestMembersSentInTheQueryAreRefusedNotIgnored(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		order := c.Order("pending_payment")
		for _, query := range []string{"?version=99", "?wallet_id=1", "?expected_total=1"} {
			c.Admin().Post(order+"/apply/pay"+query, nil).Problem(400, "invalid-request")
		}
		c.Admin().Get(order).Has(`{"status": "pending_payment"}`)
	})
}

func TestLargeAnswersThatNobodyReadsAreBounded(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.SQLite, harness.Options{})
	for range 9 {
		c.Admin().Unchecked().Post("/articles", harness.M{"title": "long", "body": strings.Repeat("x", 1_000_000)}).Want(201)
	}
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	status := 200
	for unread := 0; unread < 20 && status == 200; unread++ {
		answer, err := c.Admin().With("Accept-Encoding", "identity").Send(ctx, "GET", "/articles", nil) //nolint:bodyclose // hangUp ends it
		require.NoError(t, err)
		status = answer.StatusCode
	}
	require.Equal(t, 503, status)
	c.Order("paid") // small requests still pass
	hangUp()
	harness.Eventually(t, "large answers are served again", func() bool { return c.Admin().Unchecked().Get("/articles").Status == 200 })
}
