package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"orderd/internal/testservers"
)

// samples holds what was measured on one database, by row.
type samples struct {
	rows   []string
	values map[string][]float64
}

func (s *samples) add(row string, value float64) {
	if s.values[row] == nil {
		s.rows = append(s.rows, row)
	}
	s.values[row] = append(s.values[row], value)
}

// scale shows what grows with the database: every route and command, one at a time, with a column for each size.
func (b *bench) scale() error {
	for _, e := range b.engines {
		t := table{title: fmt.Sprintf("Milliseconds on %s, by the number of orders", e)}
		for _, size := range b.sizes {
			found := &samples{values: map[string][]float64{}}
			wanted := func(row string) bool { return b.only.MatchString(t.title + ": " + row) }
			if _, err := b.within(e, func(at *site) (figures, error) { return nil, b.survey(at, size, found, wanted) }); err != nil {
				return fmt.Errorf("%s orders on %s: %w", commas(size), e, err)
			}
			for _, row := range found.rows {
				if wanted(row) {
					t.set(row, commas(size), format(median(found.values[row])))
				}
			}
		}
		t.print()
	}
	return nil
}

func (b *bench) survey(at *site, size int, found *samples, wanted func(row string) bool) error {
	began := time.Now()
	if err := b.seedShop(at, size); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Seeded %s orders in %s.\n", commas(size), time.Since(began).Round(time.Second))

	for range b.runs {
		if err := at.serve(b.orderd(), func(s *server) error { return startUp(s, found) }); err != nil {
			return err
		}
	}
	if err := at.serve(b.orderd(), func(s *server) error { return export(s, found, wanted) }); err != nil {
		return err
	}
	// The commands that read everything come before the tour, whose large inputs would outweigh a small database.
	if err := b.wholeDatabaseCommands(at, found, wanted); err != nil {
		return err
	}
	return at.serve(b.orderd(allowLoopback...), func(s *server) error {
		if err := b.takeTour(s, found); err != nil {
			return err
		}
		return b.quickCommands(s, found)
	})
}

func startUp(s *server, found *samples) error {
	c := dial(s.addr)
	defer c.close()
	c.start("GET /readyz").send(200, nil)
	found.add("from start to ready", milliseconds(time.Since(s.began)))
	time.Sleep(time.Second) // the background workers take their first look
	idle, err := s.megabytes("VmRSS")
	found.add("idle memory (MB)", idle)
	own, ownErr := s.megabytes("RssAnon")
	found.add("idle memory without the binary's mapped pages (MB)", own)
	return cmp.Or(c.err, err, ownErr)
}

func export(s *server, found *samples, wanted func(string) bool) error {
	c := dial(s.addr)
	defer c.close()
	for _, request := range []string{
		"GET /orders?format=csv", "GET /orders?format=ndjson", "GET /payments?format=csv", "GET /transfers?format=csv",
		fmt.Sprintf("GET /wallets/%d/entries?format=csv", deepWallet),
	} {
		if row := "export: `" + request + "`"; wanted(row) {
			found.add(row, milliseconds(c.start(request).send(200, nil).took))
		}
	}
	peak, err := s.megabytes("VmHWM")
	found.add("export: peak memory (MB)", peak)
	return cmp.Or(c.err, err)
}

// wholeDatabaseCommands runs each once, as they take minutes on the largest database.
func (b *bench) wholeDatabaseCommands(at *site, found *samples, wanted func(string) bool) error {
	measure := func(args ...string) error {
		row := "`orderd " + args[0] + "`"
		if !wanted(row) {
			return nil
		}
		took, peak, err := b.watch(at, args...)
		found.add(row, milliseconds(took))
		found.add(row+": peak memory (MB)", peak)
		return err
	}
	if err := measure("verify"); err != nil || isPostgres(at.database) {
		return err
	}
	if err := measure("backup", "backup.db"); err != nil || !slices.Contains(b.engines, postgres) {
		return err
	}
	_, err := b.within(postgres, func(target *site) (figures, error) { return nil, measure("copy", "--to", target.database) })
	return err
}

// watch runs a command and polls its peak memory. The peak that wait(2) reports would include this program's own.
func (b *bench) watch(at *site, args ...string) (took time.Duration, peak float64, err error) {
	var printed strings.Builder
	cmd := b.command(at, args...)
	cmd.Stdout, cmd.Stderr = &printed, &printed
	s := &server{began: time.Now()}
	if s.process, err = testservers.Spawn(cmd, syscall.SIGKILL); err != nil {
		return 0, 0, err
	}
	for poll := time.Tick(10 * time.Millisecond); ; {
		select {
		case <-poll:
			now, _ := s.megabytes("VmHWM") // 0 if it has just ended
			peak = max(peak, now)
		case <-s.process.Done():
			if s.process.ExitCode() != 0 {
				return 0, 0, errors.New(cmd.String() + " failed:\n" + printed.String())
			}
			return time.Since(s.began), peak, nil
		}
	}
}

func (b *bench) quickCommands(s *server, found *samples) error {
	c := dial(s.addr)
	defer c.close()
	workflow := filepath.Join(b.root, "examples", "workflow.yaml")
	for range b.runs {
		key := c.start("POST /keys").send(201, []byte(`{"name":"doomed","role":"reader"}`)).id()
		for _, command := range []struct {
			name string
			args []string
		}{
			{"version", nil},
			{"keys create", []string{"reporting", "--role", "reader"}},
			{"keys list", nil},
			{"keys revoke", []string{strconv.FormatInt(key, 10)}},
			{"workflow check", []string{workflow}},
			{"workflow diagram", []string{workflow}},
			{"lock", []string{"--url", "http://" + s.addr, "nightly", "--", "true"}},
		} {
			began := time.Now()
			if _, err := output(b.command(s.site, append(strings.Fields(command.name), command.args...)...)); err != nil {
				return cmp.Or(c.err, err)
			}
			found.add("`orderd "+command.name+"`", milliseconds(time.Since(began)))
		}
	}
	return nil
}
