// Package cli is orderd's command line, a file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"orderd/app/admin"
	"orderd/internal/store"
)

const envPrefix = "ORDERD"

type commands struct {
	Config string `help:"A YAML file of settings. A flag beats a variable, which beats the file." placeholder:"FILE"`

	Serve    serveCmd    `cmd:"" default:"withargs" help:"Serve the API and the console. This is the default command."`
	Keys     keysCmd     `cmd:""                    help:"Create, list and revoke API keys."`
	Lock     lockCmd     `cmd:"" help:"Run a command under a lock, which a server grants."`
	Workflow workflowCmd `cmd:"" help:"Check or draw a workflow file."`
	Verify   verifyCmd   `cmd:"" help:"Check that balances, amounts and histories agree. It is safe beside a running server."`
	Backup   backupCmd   `cmd:"" help:"Write a checked copy of a SQLite database. It is safe beside a running server."`
	Restore  restoreCmd  `cmd:"" help:"Put a backup in place, so that no id is given out twice. Stop the server first."`
	Copy     copyCmd     `cmd:"" help:"Move a SQLite database into an empty PostgreSQL one. Stop the server first."`
	Import   importCmd   `cmd:"" help:"Import orders or stock from a file."`
	Version  versionCmd  `cmd:""                    help:"Print the versions of orderd, Go and SQLite."`
}

// schemaText is schema.sql, which only the top folder's package can embed.
type schemaText string

// database is the flag of the commands that open the database.
type database struct {
	DB string `default:"orderd.db" help:"The database: a SQLite path or a postgres:// URL." placeholder:"orderd.db"`
}

// read and write run fn on a database that exists. That is safe beside a running server.
func (d database) read(ctx context.Context, fn func(*store.DB) error) error {
	return use(ctx, store.Options{Source: d.DB, ReadOnly: true}, fn)
}

func (d database) write(ctx context.Context, fn func(*store.DB) error) error {
	return use(ctx, store.Options{Source: d.DB}, fn)
}

func use(ctx context.Context, opts store.Options, fn func(*store.DB) error) error {
	db, err := store.Open(ctx, opts)
	if err != nil {
		return err
	}
	if !opts.ReadOnly {
		_, err = admin.FinishRestore(ctx, db)
	}
	if err == nil {
		err = fn(db)
	}
	return errors.Join(err, db.Close())
}

// Run runs the command that args name, and returns the exit code: 2 for bad usage, 1 for most other failures.
func Run(ctx context.Context, args []string, schema string) int {
	// Compose files and unit files leave variables empty to mean that they are not set.
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, envPrefix+"_") {
			_ = os.Unsetenv(name) // fails only for a malformed name
		}
	}
	switch {
	case slices.Equal(args, []string{"--version"}):
		args = []string{"version"}
	case len(args) > 0 && args[0] == "help":
		args = append([]string{"--help"}, args[1:]...)
	}
	command, file, err := parse(args)
	if err != nil {
		fmt.Fprintln(os.Stderr, "orderd:", err)
		if _, usage := errors.AsType[*kong.ParseError](err); usage {
			fmt.Fprintln(os.Stderr, "Run `orderd --help` for the commands and flags.")
		}
		return 2
	}
	command.BindTo(ctx, (*context.Context)(nil))
	if err = command.Run(schemaText(schema), file); err == nil {
		return 0
	}
	if err.Error() != "" {
		fmt.Fprintln(os.Stderr, "orderd:", err)
	}
	if exit, ok := errors.AsType[interface {
		error
		ExitCode() int
	}](err); ok {
		return exit.ExitCode()
	}
	return 1
}

// parse reads the arguments twice if they name a config file, the second time with its settings.
func parse(args []string) (*kong.Context, *configFile, error) {
	var cli commands
	read := func(more ...kong.Option) (*kong.Context, error) {
		cli = commands{}
		return kong.Must(&cli, append(more,
			kong.Name("orderd"), kong.Description("An order server: nothing it acknowledges is lost, and nothing happens twice.\n\n"+
				"With no command it serves on 127.0.0.1:8080, from orderd.db. `orderd serve --help` lists the settings."),
			kong.DefaultEnvars(envPrefix), kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 120}),
		)...).Parse(args)
	}
	command, err := read()
	if cli.Config == "" {
		return command, &configFile{}, err
	}
	file, err := loadConfig(cli.Config)
	if err != nil {
		return nil, nil, err
	}
	command, err = read(kong.Resolvers(file))
	return command, file, err
}
