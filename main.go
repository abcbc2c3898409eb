// Command orderd is an order server: nothing it acknowledges is lost, and nothing happens twice.
package main

import (
	"context"
	_ "embed"
	"os"
	"os/signal"
	"syscall"

	"orderd/app/cli"
)

//go:embed schema.sql
var schema string

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := cli.Run(ctx, os.Args[1:], schema)
	stop()
	os.Exit(code)
}
