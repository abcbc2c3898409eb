package limits

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"time"

	"go.yaml.in/yaml/v4"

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
	all := builtIn()
	return all, c.each(c.Limits, "limits", func(name, body *yaml.Node) error {
		if !validName.MatchString(name.Value) {
			return c.fault(name, "the limit name %q must be 1 to 64 letters, digits, _ . or -, and start with a letter or digit", name.Value)
		}
		var d definition
		if err := c.each(body, "the limit "+name.Value, func(key, value *yaml.Node) error {
			if err := d.set(key.Value, value.Value); err != nil {
				return c.fault(key, "the limit %s: %v", name.Value, err)
			}
			return nil
		}); err != nil {
			return err
		}
		if err := d.Validate(); err != nil {
			return c.fault(name, "the limit %s: %v", name.Value, err)
		}
		all[name.Value] = d
		return nil
	})
}

func (d *definition) set(key, value string) (err error) {
	number := func(into *int64) error {
		if *into, err = strconv.ParseInt(value, 10, 64); err != nil {
			return fmt.Errorf("%s must be a whole number in plain digits, not %q", key, value)
		}
		return nil
	}
	switch key {
	case "policy":
		d.Policy = ratelimit.Policy(value)
	case "limit":
		return number(&d.Limit)
	case "refill":
		return number(&d.Refill)
	case "interval":
		if d.Interval, err = time.ParseDuration(value); err != nil {
			return fmt.Errorf("interval must be a duration like 1s, 15m or 24h, not %q", value)
		}
	case "on_failure":
		if d.failClosed = value == "closed"; !d.failClosed && value != "open" {
			return fmt.Errorf("on_failure must be open or closed, not %q", value)
		}
	default:
		return fmt.Errorf("unknown key %q; use policy, limit, interval, refill or on_failure", key)
	}
	return nil
}

// each visits the entries of a mapping, which may be absent, and joins their errors so that one start shows them all.
func (c Config) each(mapping *yaml.Node, what string, visit func(key, value *yaml.Node) error) error {
	if mapping == nil || mapping.IsZero() || mapping.ShortTag() == "!!null" {
		return nil
	}
	if mapping = followAlias(mapping); mapping.Kind != yaml.MappingNode {
		return c.fault(mapping, "%s must be a mapping, written as key: value", what)
	}
	var errs []error
	lines := map[string]int{}
	for entry := range slices.Chunk(mapping.Content, 2) {
		key := entry[0]
		if first, repeated := lines[key.Value]; repeated {
			return c.fault(key, "%s has %q twice, first on line %d", what, key.Value, first)
		}
		lines[key.Value] = key.Line
		errs = append(errs, visit(key, followAlias(entry[1])))
	}
	return errors.Join(errs...)
}

func followAlias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func (c Config) fault(at *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s, line %d: %s", c.File, at.Line, fmt.Sprintf(format, args...))
}
