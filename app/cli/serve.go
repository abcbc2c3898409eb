package cli

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"orderd/app/server"
	"orderd/internal/auth"
	"orderd/workflow"
)

// maxLockWait leaves a request that waited so long the time to be answered.
const maxLockWait = 30 * time.Second

type serveCmd struct {
	database

	Listen         string        `default:"127.0.0.1:8080" help:"The address to listen on." placeholder:"127.0.0.1:8080"`
	KV             string        `name:"kv" placeholder:"STORE" help:"Where requests' locks and rate limits live: memory (the default on SQLite), sql (the default on PostgreSQL), redis://, rediss://, memcached:// or file://DIR."` //nolint:lll // a tag cannot be split
	Workflow       string        `help:"A workflow file, in place of the built-in workflow." placeholder:"FILE"`
	LockWait       time.Duration `default:"1s" help:"How long a write waits for an order's lock; 0 refuses at once." placeholder:"1s"`
	CORSOrigins    []origin      `name:"cors-origins" help:"Origins whose pages may call the API." placeholder:"ORIGIN"`
	TrustedProxies []network     `help:"Proxies whose X-Forwarded-For is believed." placeholder:"CIDR"`
	WebhookAllow   []network     `help:"Private networks that webhooks may reach." placeholder:"CIDR"`
}

// Help documents the secrets, which have no flags because any user of the machine can read those.
func (*serveCmd) Help() string {
	return `ORDERD_ADMIN_KEY sets an admin key of 24 characters or more. Without it, a database with no keys gets one, written to orderd.key.

ORDERD_STRIPE_WEBHOOK_SECRET, one or more and comma-separated, turns on POST /hooks/stripe.`
}

func (c *serveCmd) Run(ctx context.Context, schema schemaText, file *configFile) (err error) {
	config := &server.Config{
		Listen: c.Listen, DB: c.DB, Schema: string(schema), KV: c.KV, LockWait: c.LockWait,
		Workflow: workflow.Builtin(), Limits: file.limits(), WebhookAllow: prefixes(c.WebhookAllow), Stdout: os.Stdout, Stderr: os.Stderr,
		AdminKey: strings.TrimSpace(os.Getenv("ORDERD_ADMIN_KEY")),
		StripeSecrets: strings.FieldsFunc(os.Getenv("ORDERD_STRIPE_WEBHOOK_SECRET"), func(r rune) bool {
			return r == ',' || unicode.IsSpace(r)
		}),
	}
	config.Limits.TrustedProxies = prefixes(c.TrustedProxies)
	for _, o := range c.CORSOrigins {
		config.CORSOrigins = append(config.CORSOrigins, string(o))
	}
	if config.AdminKey != "" && utf8.RuneCountInString(config.AdminKey) < auth.MinAdminKey {
		return fmt.Errorf("ORDERD_ADMIN_KEY must be at least %d characters long", auth.MinAdminKey)
	}
	if c.LockWait < 0 || c.LockWait > maxLockWait {
		return fmt.Errorf("--lock-wait must be from 0 to %s", maxLockWait)
	}
	if c.Workflow != "" {
		if config.Workflow, err = workflow.Load(c.Workflow); err != nil {
			return err
		}
	}
	return server.Run(ctx, config)
}

// origin is written as a browser sends it, however it was typed.
type origin string

func (o *origin) UnmarshalText(text []byte) error {
	typed := strings.ToLower(strings.TrimSuffix(strings.TrimSpace(string(text)), "/"))
	if u, err := url.Parse(typed); typed != "*" && (err != nil || u.Host == "" || typed != u.Scheme+"://"+u.Host) {
		return fmt.Errorf("%q is not an origin like https://shop.example", text)
	}
	if strings.HasPrefix(typed, "https:") {
		*o = origin(strings.TrimSuffix(typed, ":443"))
	} else {
		*o = origin(strings.TrimSuffix(typed, ":80"))
	}
	return nil
}

// network is a CIDR, or one address.
type network netip.Prefix

func (n *network) UnmarshalText(text []byte) error {
	typed := strings.TrimSpace(string(text))
	prefix, err := netip.ParsePrefix(typed)
	if address, notOne := netip.ParseAddr(typed); notOne == nil {
		prefix, err = address.Prefix(address.BitLen())
	}
	if err != nil {
		return errors.New(`"` + typed + `" is not an address or a CIDR like 10.0.0.0/8`)
	}
	*n = network(prefix.Masked())
	return nil
}

func prefixes(networks []network) []netip.Prefix {
	list := make([]netip.Prefix, len(networks))
	for i, n := range networks {
		list[i] = netip.Prefix(n)
	}
	return list
}
