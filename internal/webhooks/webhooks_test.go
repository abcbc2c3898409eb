package webhooks

import (
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// The guard is called as a function here; nothing is dialled.
func TestGuardPassesOnlyPublicAndAllowedAddresses(t *testing.T) {
	g := guard{netip.MustParsePrefix("10.1.0.0/16"), netip.MustParsePrefix("fd00:1::/32")}
	for address, allowed := range map[string]bool{
		"8.8.8.8:443": true, "8.8.8.8:8443": true, "[2606:4700::1]:443": true, "[::ffff:8.8.8.8]:80": true,
		"10.1.2.3:80": true, "[::ffff:10.1.2.3]:80": true, "[fd00:1::5]:80": true,

		"127.0.0.1:80": false, "127.9.9.9:80": false, "0.0.0.0:80": false, "10.2.0.1:80": false, "172.16.0.1:80": false,
		"192.168.1.1:80": false, "169.254.169.254:80": false, "100.64.0.1:80": false, "224.0.0.1:80": false, "255.255.255.255:80": false,
		"[::1]:80": false, "[::]:80": false, "[fe80::1%eth0]:80": false, "[fd00:2::1]:80": false, "[::ffff:127.0.0.1]:80": false,
		"[64:ff9b::7f00:1]:80": false, "[2002:7f00:1::]:80": false, "[2002:7f00:1::%eth0]:80": false, ":80": false,
	} {
		assert.Equal(t, allowed, g.control("tcp", address, nil) == nil, address)
	}
}

func TestBackOffDoublesUpToItsBound(t *testing.T) {
	for failures, want := range map[int]time.Duration{
		0: time.Second, 1: 2 * time.Second, 5: 32 * time.Second, 11: 2048 * time.Second, 12: time.Hour, 100: time.Hour,
	} {
		got := backOff(firstRetry, lastRetry, failures)
		assert.LessOrEqual(t, got, want)
		assert.GreaterOrEqual(t, got, want*4/5)
	}
}

func TestRetryAfterIsSecondsOrADateUpToAnHour(t *testing.T) {
	now := time.Date(2027, time.March, 4, 10, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "3601": time.Hour, "99999999999999999999999": time.Hour, "": 0, "-5": 0, "soon": 0,
		"Thu, 04 Mar 2027 10:05:00 GMT": 5 * time.Minute, "Thu, 04 Mar 2027 09:00:00 GMT": 0, "Fri, 04 Mar 9999 10:00:00 GMT": time.Hour,
	} {
		assert.Equal(t, want, retryAfter(header, now), header)
	}
}
