// Command mutate shows that the tests bite. It plants faults, one at a time, in a copy of the source,
// and fails unless the tests named for each fault catch it.
//
//	go run ./scripts/mutate [PART OF A FAULT'S NAME]
//
// Run it in the top folder, with PostgreSQL installed.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, strings.Join(os.Args[1:], " "))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, wanted string) error {
	chosen := slices.DeleteFunc(slices.Clone(plants), func(p plant) bool { return !strings.Contains(p.fault, wanted) })
	if len(chosen) == 0 {
		return fmt.Errorf("no fault's name holds %q", wanted)
	}
	dir, err := os.MkdirTemp("", "orderd-mutate-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := copySource(dir); err != nil {
		return err
	}
	if err := passUnplanted(ctx, dir, chosen); err != nil {
		return err
	}
	const row = "%-50s %s\n"
	fmt.Fprintf(os.Stdout, row, "FAULT", "CAUGHT BY")
	missed := 0
	for _, p := range chosen {
		verdict, err := p.try(ctx, dir)
		if err != nil {
			missed, verdict = missed+1, "NOT CAUGHT: "+err.Error()
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		fmt.Fprintf(os.Stdout, row, p.fault, verdict)
	}
	if missed > 0 {
		return fmt.Errorf("%d of %d faults were not caught", missed, len(chosen))
	}
	return nil
}

// copySource leaves out what a server that was run in the checkout has made.
func copySource(to string) error {
	return filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, path), 0o700)
		case !entry.Type().IsRegular() || strings.HasPrefix(path, "orderd"):
			return nil
		}
		text, err := os.ReadFile(path) //nolint:gosec // the project's own files
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, path), text, 0o600) //nolint:gosec // into our own temporary folder
	})
}

// passUnplanted makes sure that a test which fails later fails because of its fault.
func passUnplanted(ctx context.Context, dir string, chosen []plant) error {
	tests := map[string][]string{}
	for _, p := range chosen {
		tests[p.in] = append(tests[p.in], p.test)
	}
	for pkg, names := range tests {
		if output, err := goTest(ctx, dir, pkg, names...); err != nil {
			return fmt.Errorf("the tests of %s fail with nothing planted: %w\n%s", pkg, err, output)
		}
	}
	return nil
}

var failedTest = regexp.MustCompile(`(?m)^--- FAIL: (\S+)`)

// try returns the name of the test that caught the fault.
func (p plant) try(ctx context.Context, dir string) (caughtBy string, err error) {
	path := filepath.Join(dir, p.file)
	sound, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	faulty, err := p.apply(string(sound))
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.WriteFile(path, sound, 0o600)) }() //nolint:gosec // in our own temporary folder
	if err := os.WriteFile(path, []byte(faulty), 0o600); err != nil {           //nolint:gosec // likewise
		return "", err
	}
	if output, err := goCommand(ctx, dir, "build", "./"+filepath.Dir(p.file)); err != nil {
		return "", fmt.Errorf("it does not compile:\n%s", output)
	}
	output, err := goTest(ctx, dir, p.in, p.test)
	switch failed := failedTest.FindStringSubmatch(output); {
	case err == nil:
		return "", fmt.Errorf("%s passes", p.test)
	case failed == nil:
		return "", fmt.Errorf("%s did not come to a verdict:\n%s", p.test, output)
	default:
		return failed[1], nil
	}
}

func goTest(ctx context.Context, dir, pkg string, tests ...string) (string, error) {
	return goCommand(ctx, dir, "test", "-count=1", "-vet=off", "-failfast", "-run", "^("+strings.Join(tests, "|")+")$", "./"+pkg)
}

func goCommand(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	// The tests must build the planted source and serve it themselves. One set-up is enough for the black-box ones.
	cmd.Env = append(os.Environ(), "ORDERD_TEST_BINARY=", "ORDERD_TEST_URL=", "ORDERD_TEST_SETUPS=sqlite", "ORDERD_TEST_NO_SKIP=1")
	output, err := cmd.CombinedOutput()
	return string(output), err
}
