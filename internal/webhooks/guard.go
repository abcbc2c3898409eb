package webhooks

import (
	"fmt"
	"net/netip"
	"slices"
	"syscall"

	"code.dny.dev/ssrf"
)

var public = ssrf.New()

// guard keeps webhooks away from the network that orderd itself runs in. It holds the private ranges that are allowed.
type guard []netip.Prefix

func (g guard) check(ip netip.Addr) error {
	ip = ip.Unmap().WithZone("")
	if slices.ContainsFunc(g, func(allowed netip.Prefix) bool { return allowed.Contains(ip) }) || public.SafeAddr(ip) == nil {
		return nil
	}
	return fmt.Errorf("%s is not a public address; to reach it, start orderd with --webhook-allow %s", ip, netip.PrefixFrom(ip, ip.BitLen()))
}

// control judges the very address that is about to be dialled, so a name cannot resolve to another one after the check.
func (g guard) control(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return g.check(target.Addr())
}
