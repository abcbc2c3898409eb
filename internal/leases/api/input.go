package api

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/lockmgr"
	"orderd/problem"
)

const (
	exclusive = "exclusive"
	shared    = "shared"
)

// A lease of such a name would look like an order's, and would hold no order still.
var paddedOrder = regexp.MustCompile(`^order:0[0-9]+$`)

// lockName returns the name in the path, if it is valid and open to the caller.
func lockName(r *httpapi.Request) (string, error) {
	switch name := r.Param("name"); {
	case !lockmgr.ValidName(name):
		return "", problem.Invalid("", "A lock's name is %s.", lockmgr.NameRule)
	case paddedOrder.MatchString(name):
		return "", problem.Invalid("", "An order's lock is named by its id without leading zeros, like order:7.")
	case r.Caller.Role == access.Warehouse && !strings.HasPrefix(name, "order:"):
		return "", problem.Forbidden.New("The role warehouse may use only locks named order:*.")
	default:
		return name, nil
	}
}

func lockToken(r *httpapi.Request) (string, error) {
	token := r.Header.Get("Lock-Token")
	if token == "" {
		return "", problem.Invalid("", "The header Lock-Token is required: it is the token that the grant answered with.")
	}
	return token, nil
}

// expectedFence returns 0 if the query names none.
func expectedFence(params map[string]string) (int64, error) {
	text, given := params["fence"]
	if !given {
		return 0, nil
	}
	fence, err := strconv.ParseInt(text, 10, 64)
	if err != nil || fence < 1 {
		return 0, problem.Invalid("", "The query parameter fence must be a holder's fence, a whole number from 1.")
	}
	return fence, nil
}

type refreshInput struct {
	TTL httpapi.Opt[int64] `json:"ttl_ms"`
}

func (in *refreshInput) Check(f *httpapi.Faults) { checkTTL(f, in.TTL) }

type grantInput struct {
	TTL  httpapi.Opt[int64]  `json:"ttl_ms"`
	Wait httpapi.Opt[int64]  `json:"wait_ms"`
	Mode httpapi.Opt[string] `json:"mode"`
}

func (in *grantInput) Check(f *httpapi.Faults) {
	checkTTL(f, in.TTL)
	if most := lockmgr.MaxWait.Milliseconds(); in.Wait.Value < 0 || in.Wait.Value > most {
		f.Add("/wait_ms", "must be from 0 to %d (30 seconds)", most)
	}
	if in.Mode.Set && in.Mode.Value != exclusive && in.Mode.Value != shared {
		f.Add("/mode", "must be exclusive or shared")
	}
}

func checkTTL(f *httpapi.Faults, ttl httpapi.Opt[int64]) {
	if most := lockmgr.MaxTTL.Milliseconds(); f.Required("/ttl_ms", ttl.Set) && (ttl.Value < 1 || ttl.Value > most) {
		f.Add("/ttl_ms", "must be from 1 to %d (24 hours)", most)
	}
}

func milliseconds(n httpapi.Opt[int64]) time.Duration {
	return time.Duration(n.Value) * time.Millisecond
}
