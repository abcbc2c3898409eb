package tests

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

func TestAnArticleFromCreationToDeletion(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		editor := c.As("editor")
		created := editor.Post("/articles", `{"title": "Returns"}`).Want(201).
			Has(harness.M{"title": "Returns", "body": "", "version": 1, "owner": editor.Actor})
		article := created.Location()
		require.Equal(t, fmt.Sprint("/articles/", created.Int("id")), article)
		require.JSONEq(t, created.Body, editor.Get(article).Want(200).Body)

		editor.Patch(article, `{"version": 1, "body": "Within 30 days."}`).Want(200).Has(`{"title": "Returns", "version": 2}`)
		editor.Patch(article, `{"version": 2}`).Want(200).Has(`{"body": "Within 30 days.", "version": 3}`)
		c.As("backend").Patch(article, `{"version": 3, "title": "Refunds"}`).Want(200).Has(harness.M{"owner": editor.Actor})

		editor.Delete(article+"?version=3").Problem(409, "conflict").Has(`{"current_version": 4}`)
		editor.Delete(article + "?version=4").Want(204)
		editor.Get(article).Problem(404, "not-found")
		editor.Patch(article, `{"version": 5}`).Problem(404, "not-found")
		editor.Get(article + "/history").Want(200).Has(`{"data": [
			{"version": 1, "type": "article.created", "actor": "test-editor"},
			{"version": 2, "type": "article.updated", "data": {"changed_fields": ["body"], "body": "Within 30 days."}},
			{"version": 3, "type": "article.updated", "data": {"changed_fields": []}},
			{"version": 4, "type": "article.updated", "actor": "test-backend"},
			{"version": 5, "type": "article.deleted"}]}`)
		editor.Get(fmt.Sprint("/articles/", noSuchID, "/history")).Problem(404, "not-found")
	})
}

func TestTheIDOfADeletedArticleIsNotUsedAgain(t *testing.T) {
	t.Parallel()
	harness.EachPrivate(t, harness.Options{Nodes: 1, Setups: bothEngines}, func(t *testing.T, c *harness.Cluster) {
		last := c.Admin().Post("/articles", `{"title": "Last"}`).Want(201)
		c.Admin().Delete(last.Location() + "?version=1").Want(204)
		c.Node(0).Restart()
		require.Greater(t, c.Admin().Post("/articles", `{"title": "Next"}`).Want(201).Int("id"), last.Int("id"))
	})
}

func TestArticleChecksRunInOrder(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		v, stranger := newVictim(c), c.Key(harness.Unique("stranger"), "editor")
		missing := fmt.Sprint("/articles/", noSuchID)
		stranger.Patch(missing, `{"version": 1, "title": " "}`).Invalid("/title")
		stranger.Patch(v.path, `{"version": 1, "title": " "}`).Invalid("/title")
		stranger.Patch(missing, `{"version": 1}`).Problem(404, "not-found")
		stranger.Patch(v.path, `{"version": 1}`).Problem(403, "forbidden")
		v.owner.Patch(v.path, `{"version": 1}`).Problem(409, "conflict")
	})
}

func TestArticleInput(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(_ *testing.T, c *harness.Cluster) {
		editor := c.As("editor")
		for body, pointer := range map[string]string{
			`{}`:                           "/title",
			`{"title": null}`:              "/title",
			`{"title": " \t\n\u00a0"}`:     "/title",
			`{"title": 7}`:                 "/title",
			`{"title": "a", "body": []}`:   "/body",
			`{"title": "a", "Body": "b"}`:  "/Body",
			`{"title": "a", "TITLE": "b"}`: "/TITLE",
			`{"title": "` + strings.Repeat("x", 501) + `"}`: "/title",
		} {
			editor.Post("/articles", body).Invalid(pointer)
		}
		editor.Post("/articles", harness.M{"title": strings.Repeat("😀", 500)}).Want(201)

		article := editor.Post("/articles", `{"title": "a", "body": "b", "owner": "x", "version": 9, "tags": []}`).Want(201).
			Has(harness.M{"owner": editor.Actor, "version": 1})
		// A client may send back all that it read.
		editor.Patch(article.Location(), article.Body).Want(200).Has(`{"title": "a", "body": "b", "version": 2}`)
		editor.Patch(article.Location(), `{"version": 2, "Version": 2}`).Invalid("/Version")
		editor.Patch(article.Location(), `{"version": 2, "title": null}`).Invalid("/title")
		editor.Patch(article.Location(), `{"version": 2, "body": null, "owner": "x"}`).Want(200).Has(harness.M{"body": "", "owner": editor.Actor})
	})
}
