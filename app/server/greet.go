package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"orderd/internal/auth"
)

const keyFile = "orderd.key"

// greet makes sure that someone holds a key, and prints how to begin. It prints no secret, except a sign-in link on a terminal.
func greet(ctx context.Context, config *Config, callers *auth.Service, address net.Addr) error {
	var first *auth.Key
	if config.AdminKey == "" {
		var err error
		if first, err = createFirstKey(ctx, callers); err != nil {
			return err
		}
	}
	base := "http://" + strings.NewReplacer("[::]", "localhost", "0.0.0.0", "localhost").Replace(address.String())
	console := base + "/console/"
	if out, ok := config.Stdout.(*os.File); ok && first != nil && term.IsTerminal(int(out.Fd())) {
		token, err := callers.SignInToken(ctx, first)
		if err != nil {
			return err
		}
		console += fmt.Sprintf("#token=%s  (signs you in for %.0f minutes)", token, auth.SignInLife.Minutes())
	}
	where, key := "in "+keyFile, "$(cat "+keyFile+")"
	if config.AdminKey != "" {
		where, key = "in ORDERD_ADMIN_KEY", "$ORDERD_ADMIN_KEY"
	} else if !keyFileWorks(ctx, callers) {
		where, key = "not in this folder; `orderd keys create NAME --role admin` makes one", "$KEY"
	}
	_, err := fmt.Fprintf(config.Stdout, "orderd is listening on http://%s\n  console    %s\n  admin key  %s\n  try        "+
		`curl -H "Authorization: Bearer %s" %s/orders -d '{"currency":"EUR"}'`+"\n", address, console, where, key, base)
	return err
}

func keyFileWorks(ctx context.Context, callers *auth.Service) bool {
	key, err := os.ReadFile(keyFile)
	if err == nil {
		_, err = callers.Authenticate(ctx, strings.TrimSpace(string(key)))
	}
	return err == nil
}

func createFirstKey(ctx context.Context, callers *auth.Service) (*auth.Key, error) {
	key, err := callers.CreateFirstKey(ctx)
	if key == nil || err != nil {
		return nil, err
	}
	if err := writeKeyFile(key.Secret); err != nil {
		// A key that nobody knows would keep the next start from making one.
		return nil, errors.Join(fmt.Errorf("cannot save the first key; start in a writable folder, or set ORDERD_ADMIN_KEY: %w", err),
			callers.RevokeKey(ctx, key.ID))
	}
	return key, nil
}

func writeKeyFile(secret string) error {
	// A key that is already there may be the only way into another database.
	if err := os.Rename(keyFile, fmt.Sprintf("%s.%d", keyFile, time.Now().UnixMilli())); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f, err := os.OpenFile(keyFile, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(secret + "\n")
	return errors.Join(err, f.Sync(), f.Close())
}
