package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// quickly leaves out optimisation and debug tables, since most of a run is compiling and linking.
var quickly = []string{"-buildvcs=false", "-gcflags=orderd/...=-N -l -dwarf=false", "-ldflags=-s -w"}

// A build is a folder of programs that were made from one version of the source.
type build struct {
	dir     string
	overlay string // the go command's list of replaced files; empty for the sound source
}

// passes builds the sound source, and makes sure that a test which fails later fails because of its fault.
func (b build) passes(ctx context.Context, chosen []plant) error {
	type suite struct{ pkg, setup string }
	tests := map[suite][]string{}
	for _, p := range chosen {
		s := suite{p.in, p.setup()}
		tests[s] = append(tests[s], p.test)
	}
	if slices.ContainsFunc(chosen, plant.blackBox) {
		if err := b.compileServer(ctx); err != nil {
			return err
		}
	}
	for s, names := range tests {
		if err := b.compileTests(ctx, s.pkg); err != nil {
			return err
		}
		if output, err := b.test(ctx, b.tests(s.pkg), s.pkg, s.setup, names...); err != nil {
			return fmt.Errorf("the tests of %s fail with nothing planted: %w\n%s", s.pkg, err, output)
		}
	}
	return nil
}

// blackBox reports whether the plant's test meets the fault only in the orderd that it starts.
func (p plant) blackBox() bool { return strings.HasPrefix(p.in, "tests") }

// try returns nil if the plant's test catches it.
func (p plant) try(ctx context.Context, sound build) error {
	dir, err := os.MkdirTemp(sound.dir, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	faulty := build{dir, filepath.Join(dir, "overlay.json")}
	if err := faulty.plant(p); err != nil {
		return err
	}
	program := faulty.tests(p.in)
	if p.blackBox() {
		program, err = sound.tests(p.in), faulty.compileServer(ctx)
	} else {
		err = faulty.compileTests(ctx, p.in)
	}
	if err != nil {
		return err
	}
	folder, err := faulty.folder(p)
	if err != nil {
		return err
	}
	switch output, err := faulty.test(ctx, program, folder, p.setup(), p.test); {
	case err == nil:
		return fmt.Errorf("%s passes", p.test)
	case !strings.Contains(output, "--- FAIL: "+p.test):
		return fmt.Errorf("%s did not come to a verdict:\n%s", p.test, output)
	}
	return nil
}

// plant writes the faulty file, and the overlay that puts it in place of the sound one. That works for embedded files too.
func (b build) plant(p plant) error {
	sound, err := os.ReadFile(p.file)
	if err != nil {
		return err
	}
	faulty, err := p.apply(string(sound))
	if err != nil {
		return err
	}
	path := b.planted(p)
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {p.file: path}})
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(path, []byte(faulty), 0o600), os.WriteFile(b.overlay, overlay, 0o600)) //nolint:gosec // our own folder
}

func (b build) planted(p plant) string { return filepath.Join(b.dir, filepath.Base(p.file)) }

func (b build) server() string { return filepath.Join(b.dir, "orderd") }

func (b build) tests(pkg string) string {
	return filepath.Join(b.dir, strings.ReplaceAll(pkg, "/", "-")+".test")
}

func (b build) compileServer(ctx context.Context) error {
	return b.compile(ctx, "build", "-o", b.server(), ".")
}

func (b build) compileTests(ctx context.Context, pkg string) error {
	return b.compile(ctx, "test", "-c", "-vet=off", "-o", b.tests(pkg), "./"+pkg)
}

func (b build) compile(ctx context.Context, verb string, args ...string) error {
	args = slices.Concat([]string{verb, "-overlay=" + b.overlay}, quickly, args)
	if output, err := exec.CommandContext(ctx, "go", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("it does not compile: %w\n%s", err, output)
	}
	return nil
}

// test runs a package's compiled tests, with this build's server for those that start one.
func (b build) test(ctx context.Context, program, folder, setup string, names ...string) (output string, _ error) {
	only := "-test.run=^(" + strings.Join(names, "|") + ")$"
	cmd := exec.CommandContext(ctx, program, "-test.failfast", "-test.timeout=5m", only)
	cmd.Dir = folder
	cmd.Env = append(os.Environ(), "ORDERD_TEST_BINARY="+b.server(), "ORDERD_TEST_URL=", "ORDERD_TEST_SETUPS="+setup, "ORDERD_TEST_NO_SKIP=1")
	printed, err := cmd.CombinedOutput()
	return string(printed), err
}
