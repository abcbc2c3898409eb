// Package tests drives the real binary from outside, as its users do. Package harness says how to write a test here.
package tests

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// racers is how many requests a race sends at once.
const racers = 20

// victim is an article at version 3, titled "third", and the editor who owns it.
type victim struct {
	c     *harness.Cluster
	owner harness.Client
	path  string
}

func newVictim(c *harness.Cluster) victim {
	owner := c.As("editor")
	path := owner.Post("/articles", `{"title": "first"}`).Want(201).Location()
	owner.Patch(path, `{"version": 1, "title": "second"}`).Want(200)
	owner.Patch(path, `{"version": 2, "title": "third"}`).Want(200)
	return victim{c, owner, path}
}

// write sends a new title with the version spelled as given.
func (v victim) write(version string) *harness.Response {
	return v.owner.Patch(v.path, `{"title": "attacked", "version": `+version+`}`)
}

func TestAttackArticles(t *testing.T) {
	for _, attack := range []struct {
		name   string
		writes int // how many of its requests may take effect
		run    func(*testing.T, victim)
	}{
		{"ATK-01 trying every version writes only with the current one", 1, func(_ *testing.T, v victim) {
			for _, version := range []string{"1", "2", "4", "5"} {
				v.write(version).Problem(409, "conflict").Has(`{"current_version": 3}`)
			}
			v.write("3").Want(200)
		}},
		{"ATK-01 trying every version of another editor's article is forbidden", 0, func(t *testing.T, v victim) {
			v.owner = v.c.Key(harness.Unique("intruder"), "editor")
			for version := range 6 {
				require.NotContains(t, v.write(strconv.Itoa(version)).Problem(403, "forbidden").Body, "current_version")
				v.owner.Delete(fmt.Sprint(v.path, "?version=", version)).Problem(403, "forbidden")
			}
		}},
		{"ATK-02 a version in quotes is invalid", 0, func(_ *testing.T, v victim) {
			v.write(`"3"`).Invalid("/version")
		}},
		{"ATK-03 a version with a fraction or an exponent is invalid", 0, func(_ *testing.T, v victim) {
			v.write("3.0").Invalid("/version")
			v.write("3e0").Invalid("/version")
		}},
		{"ATK-04 a missing or null version is invalid", 0, func(_ *testing.T, v victim) {
			v.owner.Patch(v.path, `{"title": "attacked"}`).Invalid("/version")
			v.write("null").Invalid("/version")
			v.owner.Delete(v.path).Problem(400, "invalid-request")
		}},
		{"ATK-05 a negative version is a conflict", 0, func(_ *testing.T, v victim) {
			v.write("-1").Problem(409, "conflict").Has(`{"current_version": 3}`)
		}},
		{"ATK-06 a race with the version from a conflict has one winner", 1, func(t *testing.T, v victim) {
			current := v.write("1").Problem(409, "conflict").Int("current_version")
			answers := harness.Together(t, racers, func(i int) *harness.Response {
				return v.owner.Patch(v.path, harness.M{"version": current, "title": "attacked", "body": fmt.Sprint("racer ", i)})
			})
			v.owner.Get(v.path).Has(harness.M{"body": oneWinner(t, answers).Str("body")})
		}},
		{"ATK-07 a version that overflows is invalid", 0, func(_ *testing.T, v victim) {
			v.write("9999999999999999999").Invalid("/version")
			v.write("18446744073709551619").Invalid("/version") // 3, if it wrapped at 64 bits
			v.write("4294967299").Problem(409, "conflict")      // 3, if it wrapped at 32 bits
		}},
		{"ATK-08 version zero is a conflict", 0, func(_ *testing.T, v victim) {
			v.write("0").Problem(409, "conflict").Has(`{"current_version": 3}`)
		}},
		{"ATK-09 a forged current_version is ignored", 1, func(_ *testing.T, v victim) {
			v.write(`1, "current_version": 3`).Problem(409, "conflict")
			v.write(`3, "current_version": 999`).Want(200).Has(`{"version": 4}`)
		}},
		{"ATK-10 SQL in the version is invalid", 0, func(_ *testing.T, v victim) {
			v.write(`"1; DROP TABLE articles; --"`).Invalid("/version")
			v.owner.Delete(v.path+"?version=3%3B%20DROP%20TABLE%20articles").Problem(400, "invalid-request")
		}},
		{"ATK-11 a replayed write is a conflict", 1, func(_ *testing.T, v victim) {
			v.write("3").Want(200)
			v.write("3").Problem(409, "conflict").Has(`{"current_version": 4}`)
		}},
		{"ATK-12 identical writes at once have one winner", 1, func(t *testing.T, v victim) {
			oneWinner(t, harness.Together(t, racers, func(int) *harness.Response { return v.write("3") }))
		}},
		{"a write to an article that does not exist is not found", 0, func(_ *testing.T, v victim) {
			v.owner.Patch(fmt.Sprint("/articles/", noSuchID), `{"version": 1}`).Problem(404, "not-found")
		}},
	} {
		t.Run(attack.name, func(t *testing.T) {
			harness.Anywhere(t, func(t *testing.T, c *harness.Cluster) {
				v := newVictim(c)
				attack.run(t, v)

				title := "third"
				if attack.writes > 0 {
					title = "attacked"
				}
				v.owner.Get(v.path).Want(200).Has(harness.M{"version": 3 + attack.writes, "title": title})
				require.Len(t, v.owner.All(v.path+"/history"), 3+attack.writes)
			})
		})
	}
}

// noSuchID is beyond the ids of any database.
const noSuchID = 1<<53 - 1

// oneWinner asserts that one answer is a 200 and all others are 409s, and returns the 200.
func oneWinner(t *testing.T, answers []*harness.Response) (winner *harness.Response) {
	t.Helper()
	require.Equal(t, map[int]int{200: 1, 409: len(answers) - 1}, harness.Statuses(answers))
	for _, answer := range answers {
		if answer.Status == 200 {
			winner = answer
		}
	}
	return winner
}
