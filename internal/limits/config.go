package limits

import (
	"net/netip"
	"regexp"
	"strconv"
	"time"

	"go.yaml.in/yaml/v4"

	"orderd/internal/yamlfile"
	"orderd/ratelimit"
)

// Config is what the operator says about limits. Its zero value gives the built-in ones.
type Config struct {
	// File names the --config file in errors, and Limits and RouteLimits are its sections, if it has them.
	File                string
	Limits, RouteLimits *yaml.Node
	// TrustedProxies are the peers whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix
}

// A name goes into URLs, headers and metric labels as it is.
var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`)

type definition struct {
	ratelimit.Config

	failClosed bool
}

func builtIn() map[string]definition {
	perMinute := func(policy ratelimit.Policy, limit int64) definition {
		return definition{Config: ratelimit.Config{Policy: policy, Limit: limit, Interval: time.Minute}}
	}
	return map[string]definition{
		"anonymous":  perMinute(ratelimit.FixedWindow, 60),
		"customer":   perMinute(ratelimit.SlidingWindow, 300),
		"free":       perMinute(ratelimit.SlidingWindow, 60),
		"pro":        perMinute(ratelimit.SlidingWindow, 600),
		"enterprise": perMinute(ratelimit.SlidingWindow, 6000),
		"login":      {ratelimit.Config{Policy: ratelimit.TokenBucket, Limit: 5, Refill: 5, Interval: 15 * time.Minute}, true},
	}
}

// definitions returns the built-in limits, with the file's added to them or in their place.
func (c Config) definitions() (map[string]definition, error) {
	all, r := builtIn(), &yamlfile.Reader{File: c.File}
	for _, e := range r.Entries(c.Limits, "limits") {
		if !validName.MatchString(e.Key.Value) {
			r.Failf(e.Key.Line, "the limit name %q must be 1 to 64 letters, digits, _ . or -, and start with a letter or digit", e.Key.Value)
		}
		all[e.Key.Value] = define(r, e)
	}
	return all, r.Err()
}

func define(r *yamlfile.Reader, e yamlfile.Entry) (d definition) {
	what, before := "the limit "+e.Key.Value, r.Mistakes()
	fields := r.Fields(e.Value, e.Key.Line, what, []string{"policy", "limit", "interval"}, "refill", "on_failure")
	number := func(key string) int64 {
		text := r.Text(fields[key], key)
		n, err := strconv.ParseInt(text, 10, 64)
		if text != "" && err != nil {
			r.Failf(fields[key].Line, "%s must be a whole number in plain digits, not %q", key, text)
		}
		return n
	}
	d.Policy, d.Limit, d.Refill = ratelimit.Policy(r.Text(fields["policy"], "policy")), number("limit"), number("refill")
	d.Interval = r.Duration(fields["interval"], "interval")
	d.failClosed = r.Choice(fields["on_failure"], "on_failure", []string{"open", "closed"}) == "closed"
	// A value that could not be read would be reported again, as out of range.
	if err := d.Validate(); err != nil && r.Mistakes() == before {
		r.Failf(e.Key.Line, "%s: %v", what, err)
	}
	return d
}
