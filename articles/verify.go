package articles

import "orderd/internal/store"

// Checks are the articles' invariants.
var Checks = []store.Check{
	store.QueryCheck("articles", `
		SELECT CASE WHEN version <> recorded
			THEN 'article ' || id || ': the version is ' || version || ', but its history has ' || recorded || ' events' END AS fault
		FROM (SELECT id, version, (SELECT count(*) FROM events WHERE subject = 'article:' || articles.id) AS recorded FROM articles) AS a`),
}
