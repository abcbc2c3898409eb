// Storefront is a tiny shop on orderd. Run it in the repository, and open the address that it prints:
//
//	go run ./examples/storefront
//
// shop.go and page/shop.js are what a real shop writes. This file only sets the stage: it starts an orderd of its own
// on a temporary database, which it removes on Ctrl-C.
package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:3000", "the shop's address")
	binary := flag.String("orderd", "", "an orderd binary to run, instead of building one")
	flag.Parse()
	if err := run(*listen, *binary); err != nil {
		log.Fatal(err)
	}
}

func run(listen, binary string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", listen)
	if err != nil {
		return err
	}
	origin := "http://" + listener.Addr().String()

	dir, err := os.MkdirTemp("", "storefront")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	if binary == "" {
		binary = filepath.Join(dir, "orderd")
		log.Print("Building orderd. The first time takes a minute.")
		if out, err := exec.CommandContext(ctx, "go", "build", "-o", binary, "orderd").CombinedOutput(); err != nil {
			return fmt.Errorf("building orderd: %w\n%s", err, out)
		}
	}

	adminKey := rand.Text()
	//nolint:gosec // the binary is the user's own choice
	orderd := exec.CommandContext(ctx, binary, "--listen=127.0.0.1:0", "--db="+filepath.Join(dir, "orderd.db"), "--cors-origins="+origin)
	orderd.Env = []string{"ORDERD_ADMIN_KEY=" + adminKey}
	url, err := start(orderd, filepath.Join(dir, "orderd.log"))
	if err != nil {
		return err
	}
	defer func() {
		stop()
		_ = orderd.Wait() // it was killed, and its database is about to go
	}()

	// The shop gets a backend key: it has no business with keys or webhooks.
	var made struct{ Key string }
	if err := (client{url, adminKey}).call(ctx, "POST /keys", "", object{"name": "storefront", "role": "backend"}, &made); err != nil {
		return err
	}
	s := shop{client{url, made.Key}}
	// Only the teapot is counted, so only the teapot can sell out.
	count := object{"external_id": "first-count", "items": []object{{"sku": "pot", "count": 3}}}
	if err := s.orderd.call(ctx, "POST /stock/adjustments", "", count, &object{}); err != nil {
		return err
	}
	go s.shipPaidOrders(ctx)

	fmt.Fprintf(os.Stdout, "The shop is at %s\nIts console is at %s/console/#token=%s\n", origin, url, adminKey)
	server := &http.Server{Handler: s.routes(), ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

// start runs orderd and returns the address that ends its first line.
// Its log goes to a file: a line for each request would scroll the shop's address off the screen.
func start(orderd *exec.Cmd, logPath string) (string, error) {
	logFile, err := os.Create(logPath)
	if err != nil {
		return "", err
	}
	defer logFile.Close()
	orderd.Stderr = logFile
	stdout, err := orderd.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := orderd.Start(); err != nil {
		return "", err
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		exit := orderd.Wait()
		reason, _ := os.ReadFile(logPath)
		return "", fmt.Errorf("orderd did not start: %w\n%s", exit, reason)
	}
	return strings.TrimSpace(line[strings.LastIndex(line, " ")+1:]), nil
}
