package browser_test

import (
	"testing"

	"orderd/tests/harness"
)

func TestTwoTabsOnOneArticle(t *testing.T) {
	c := start(t, harness.Options{})
	first := signIn(t, c, c.As("editor"), "/articles").click("New article")
	first.fill("Title", "Returns").fill("Body", "Within 14 days.").click("Create article").see("Version 1")
	second := signIn(t, c, c.Admin(), "/articles/1").expectLog("409", "404")

	second.fill("Body", "Within 14 days.\nKeep the receipt.")
	first.fill("Body", "Within 30 days.").click("Save").see("Version 2")

	second.see("test-editor saved version 2").click("Save")
	second.want("del", "Within 14 days.").want("ins", "Within 30 days.").want("textarea", "Within 14 days.\nKeep the receipt.")
	c.Admin().Get("/articles/1").Has(`{"version": 2, "body": "Within 30 days."}`)

	const merged = "Within 30 days.\nKeep the receipt."
	second.fill("Body", merged).tick().click("Save over version 2").see("Version 3").want(".theirs")
	first.want("textarea", merged)

	// What is typed outlives a visit to another page, and even the article.
	second.fill("Body", "Unsaved thoughts").click("Orders").see("No orders yet").visit("/articles/1").want("textarea", "Unsaved thoughts")
	first.expectLog("404").click("Delete", "Delete article").see("No articles yet")
	second.see("has been deleted").click("Create article").see("Version 1")
	c.Admin().Get("/articles/2").Has(`{"title": "Returns", "body": "Unsaved thoughts"}`)
}

func TestAMergeOverwritesNothingThatWasNotSeen(t *testing.T) {
	c := start(t, harness.Options{})
	other := c.Key("grace", "backend")
	article := other.Post("/articles", harness.M{"title": "Returns", "body": "One\nTwo\nThree"}).Location()
	b := signIn(t, c, c.Admin(), article).expectLog("409").fill("Body", "One\nTwo\nThree\nMine")
	other.Patch(article, harness.M{"version": 1, "title": "Sending back", "body": "One\nThree"}).Want(200)

	b.see("grace saved version 2").eval(`document.querySelector("[name=title]").focus()`)
	b.enter().want("del", "Returns", "Two").want("ins", "Sending back").enter().want(":focus:invalid", "on").shoot("merge")

	other.Patch(article, harness.M{"version": 2, "body": "One\nThree\nHers"}).Want(200)
	b.see("grace saved version 3").tick().click("Save over version 2").want("ins", "Sending back", "Hers")
	other.Get(article).Has(`{"version": 3}`)

	b.fill("Body", "One\nThree\nHers\nMine").tick().click("Save over version 3").see("Version 4")
	other.Get(article).Has(`{"title": "Sending back", "body": "One\nThree\nHers\nMine"}`)

	b.click("View version 2").want("dialog del", "Returns", "Two").shoot("version").click("Restore this version").see("Version 5")
	other.Get(article).Has(`{"title": "Sending back", "body": "One\nThree"}`)
}
