package limits

import (
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// ipv6Client is the size of the network that one subscriber is given, and in which it picks addresses at will.
const ipv6Client = 64

// clientAddress names the client that a request is counted against.
//
// Each proxy appends its peer to X-Forwarded-For, so the header is read from the right for as long as the hop that
// wrote it is trusted. Whatever stands further left, the client may have made up.
func clientAddress(r *http.Request, trusted []netip.Prefix) string {
	client := parseHop(r.RemoteAddr)
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	for slices.ContainsFunc(trusted, func(proxies netip.Prefix) bool { return proxies.Contains(client) }) {
		comma := strings.LastIndexByte(hops, ',')
		hop := parseHop(strings.TrimSpace(hops[comma+1:]))
		if !hop.IsValid() {
			break
		}
		client, hops = hop, hops[:max(comma, 0)]
	}
	if client.Is6() {
		return netip.PrefixFrom(client, ipv6Client).Masked().String()
	}
	return client.String()
}

// noticeProxy warns, once, of a proxy that the operator has not named.
func (s *Service) noticeProxy(r *http.Request) {
	if len(s.config.TrustedProxies) > 0 || r.Header["X-Forwarded-For"] == nil {
		return
	}
	s.proxyWarning.Do(func() {
		slog.WarnContext(r.Context(), "X-Forwarded-For is ignored, so all clients behind a proxy share one rate limit; "+
			"if this peer is your proxy, name it in --trusted-proxies", "peer", parseHop(r.RemoteAddr))
	})
}

// parseHop reads an address with or without a port, which some proxies add.
func parseHop(text string) netip.Addr {
	addr, _ := netip.ParseAddr(strings.Trim(text, "[]"))
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		addr = withPort.Addr()
	}
	return addr.Unmap().WithZone("")
}
