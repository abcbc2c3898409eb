package lockmgr

import (
	"regexp"
	"time"
)

// What a server accepts for a lease.
const (
	// MaxTTL bounds how long a holder that has died keeps everyone else out.
	MaxTTL = 24 * time.Hour
	// MaxWait is the longest that one request waits: proxies drop connections that are silent for longer.
	MaxWait = 30 * time.Second
	// NameRule says in words what [ValidName] checks.
	NameRule = "1 to 255 of the characters A-Z a-z 0-9 _ . : and -"
)

var namePattern = regexp.MustCompile(`^[A-Za-z0-9_.:-]{1,255}$`)

// ValidName reports whether a lease may have this name. Such a name needs no escaping in a URL.
func ValidName(name string) bool { return namePattern.MatchString(name) }
