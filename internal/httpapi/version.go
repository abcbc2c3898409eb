package httpapi

import (
	"regexp"
	"strconv"
	"strings"

	"orderd/internal/events"
	"orderd/problem"
)

// Version returns the version that a write names in its body, or in If-Match, or in both alike.
func (r *Request) Version(sent Opt[int64]) (events.Version, error) {
	v := events.Version{Number: sent.Value, Given: sent.Set}
	if tags := r.Header["If-Match"]; tags != nil {
		number, ok := parseETag(strings.Join(tags, ","))
		if !ok {
			return v, problem.Invalid("", `The header If-Match must be the one ETag that you read, like "3".`)
		}
		if v.Stale(number) {
			return v, problem.Invalid("/version", "is %d, but the header If-Match says %d", v.Number, number)
		}
		v = events.Version{Number: number, Given: true, InHeader: true}
	}
	r.version = v
	return v, nil
}

// HeaderVersion is Version for a write whose body has no place for one.
func (r *Request) HeaderVersion() (events.Version, error) { return r.Version(Opt[int64]{}) }

// RequiredVersion is Version for a write that must name one.
func (r *Request) RequiredVersion(sent Opt[int64]) (events.Version, error) {
	v, err := r.Version(sent)
	if err == nil && !v.Given {
		err = problem.Invalid("/version", "is required: send the version that you read, or its ETag in If-Match")
	}
	return v, err
}

// etagPattern also takes a tag as compressing proxies rewrite it (W/"3", "3-gzip"), and as a shell unquotes it.
var etagPattern = regexp.MustCompile(`^(?:W/)?(?:"(-?\d+)(?:[-;]+[a-z]+)?"|(-?\d+))$`)

func parseETag(tag string) (int64, bool) {
	match := etagPattern.FindStringSubmatch(strings.TrimSpace(tag))
	if match == nil {
		return 0, false
	}
	number, err := strconv.ParseInt(match[1]+match[2], 10, 64)
	return number, err == nil
}

// hasVersion reports whether If-None-Match says that the client already holds this version.
func (r *Request) hasVersion(version int64) bool {
	for _, header := range r.Header["If-None-Match"] {
		for tag := range strings.SplitSeq(header, ",") {
			if number, ok := parseETag(tag); tag == "*" || (ok && number == version) {
				return true
			}
		}
	}
	return false
}
