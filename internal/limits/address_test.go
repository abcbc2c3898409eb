package limits

import (
	"net/http"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestClientAddress(t *testing.T) {
	trusted := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("fd00::/8")}
	for name, c := range map[string]struct {
		peer      string
		forwarded []string
		want      string
	}{
		"a stranger's header is ignored":   {"192.0.2.1:5000", []string{"198.51.100.1"}, "192.0.2.1"},
		"a proxy's is believed":            {"10.0.0.1:5000", []string{"198.51.100.1"}, "198.51.100.1"},
		"but not what the client put in":   {"10.0.0.1:5000", []string{"10.0.0.9, 203.0.113.9,198.51.100.1"}, "198.51.100.1"},
		"two proxies, on two lines":        {"10.0.0.1:5000", []string{"203.0.113.9, 198.51.100.1", "10.0.0.2"}, "198.51.100.1"},
		"a client inside the same network": {"10.0.0.1:5000", []string{"10.0.0.7"}, "10.0.0.7"},
		"a proxy that adds no header":      {"10.0.0.1:5000", nil, "10.0.0.1"},
		"nothing is read past garbage":     {"10.0.0.1:5000", []string{"203.0.113.9, unknown"}, "10.0.0.1"},
		"a port":                           {"10.0.0.1:5000", []string{"198.51.100.1:443"}, "198.51.100.1"},
		"IPv4 written as IPv6":             {"[::ffff:10.0.0.1]:5000", []string{"::ffff:198.51.100.1"}, "198.51.100.1"},
		"an IPv6 peer":                     {"[2001:db8:0:1:a:b:c:d]:5000", nil, "2001:db8:0:1::/64"},
		"IPv6 with a zone and brackets":    {"[fd00::1%eth0]:5000", []string{"[2001:DB8:0:2::9]"}, "2001:db8:0:2::/64"},
	} {
		r := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwarded}}
		assert.Equal(t, c.want, clientAddress(r, trusted), name)
	}
}
