package limits

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"orderd/problem"
)

// announce describes verdicts in the answer's headers, and returns a 429 if one of them refuses.
// The IETF's fields list every limit; the X- ones have room only for the tightest.
func announce(reply http.Header, verdicts ...verdict) error {
	verdicts = slices.DeleteFunc(verdicts, func(v verdict) bool { return v.blind })
	if len(verdicts) == 0 {
		return nil
	}
	slices.SortStableFunc(verdicts, func(a, b verdict) int {
		return cmp.Or(cmp.Compare(b.RetryAfter, a.RetryAfter), cmp.Compare(a.Remaining, b.Remaining))
	})
	var policies, states []string
	for _, v := range verdicts {
		policies = append(policies, v.limit.policy)
		states = append(states, fmt.Sprintf("%q;r=%d;t=%d", v.limit.name, v.Remaining, roundUp(v.ResetAfter, time.Second)))
	}
	reply.Set("Ratelimit-Policy", strings.Join(policies, ", "))
	reply.Set("Ratelimit", strings.Join(states, ", "))

	tightest := verdicts[0]
	reset := time.Now().Add(max(tightest.ResetAfter, tightest.RetryAfter))
	reply.Set("X-Ratelimit-Limit", strconv.FormatInt(tightest.limit.Limit, 10))
	reply.Set("X-Ratelimit-Remaining", strconv.FormatInt(tightest.Remaining, 10))
	reply.Set("X-Ratelimit-Reset", strconv.FormatInt(reset.Add(time.Second-1).Unix(), 10))
	if tightest.Allowed {
		return nil
	}
	return problem.RateLimited.New("The limit %s has too few tokens left.", tightest.limit.name).After(tightest.RetryAfter)
}
