package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"orderd/internal/testservers"
)

const (
	adminKey     = "bench-admin-key-for-loopback-only"
	stripeSecret = "whsec_bench"

	// A start takes milliseconds, and orderd stops within 5 s; these only end a run that hangs.
	startTimeout, stopTimeout = time.Minute, 10 * time.Second
)

type engine string

const (
	sqlite   engine = "SQLite"
	postgres engine = "PostgreSQL"
)

// A site is a folder with an empty database: a file in it, or one of the throwaway PostgreSQL's.
type site struct {
	dir, database string
	remove        func() error
}

func (b *bench) newSite(e engine) (*site, error) {
	dir, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return nil, err
	}
	if e == sqlite {
		return &site{dir, filepath.Join(dir, "orderd.db"), func() error { return os.RemoveAll(dir) }}, nil
	}
	cluster, err := b.postgres()
	if err != nil {
		return nil, err
	}
	url, err := cluster.NewDatabase()
	// Dropping it also keeps its vacuum and its checkpoint out of the next contender's time.
	return &site{dir, url, func() error { return errors.Join(os.RemoveAll(dir), cluster.DropDatabase(url)) }}, err
}

// within runs a measurement on a new site.
func (b *bench) within(e engine, measure func(*site) (figures, error)) (figures, error) {
	at, err := b.newSite(e)
	if err != nil {
		return nil, err
	}
	measured, err := measure(at)
	return measured, errors.Join(err, at.remove())
}

// A program gives the command that serves a site.
type program func(*site) (*exec.Cmd, error)

func (b *bench) orderd(flags ...string) program {
	return func(at *site) (*exec.Cmd, error) {
		return b.command(at, append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...), nil
	}
}

func (b *bench) orderdWithRedis(at *site) (*exec.Cmd, error) {
	redis, err := b.redis()
	if err != nil {
		return nil, err
	}
	return b.orderd("--kv", redis.URL)(at)
}

// command runs orderd on a site, whatever settings the caller's environment holds.
func (b *bench) command(at *site, args ...string) *exec.Cmd {
	cmd := exec.Command(b.binary, args...)
	cmd.Dir = at.dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "ORDERD_") })
	cmd.Env = append(cmd.Env, "ORDERD_DB="+at.database, "ORDERD_ADMIN_KEY="+adminKey, "ORDERD_KEY="+adminKey,
		"ORDERD_STRIPE_WEBHOOK_SECRET="+stripeSecret)
	return cmd
}

func plainWay(at *site) (*exec.Cmd, error) { return peer(at.database) }
func nothing(*site) (*exec.Cmd, error)     { return peer("nothing") }

func peer(name string) (*exec.Cmd, error) {
	self, err := os.Executable()
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), peerVariable+"="+name)
	return cmd, err
}

type server struct {
	*site

	process *testservers.Process
	addr    string
	began   time.Time
}

// serve runs a program, with its log going to a file, for as long as use takes.
func (at *site) serve(p program, use func(*server) error) error {
	cmd, err := p(at)
	if err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(at.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdout.Close()
	cmd.Stdout, cmd.Stderr = theirs, log

	s := &server{site: at, began: time.Now()}
	s.process, err = testservers.Spawn(cmd, syscall.SIGKILL)
	theirs.Close()
	if err != nil {
		return err
	}
	_ = stdout.SetReadDeadline(s.began.Add(startTimeout))
	greeting, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		err = fmt.Errorf("the server did not start: %w", err)
	} else {
		_, s.addr, _ = strings.Cut(strings.TrimSpace(greeting), "http://")
		err = use(s)
	}
	s.stop()
	if err != nil {
		logged, _ := os.ReadFile(log.Name())
		return fmt.Errorf("%w\nThe server's log ends:\n%s", err, logged[max(0, len(logged)-1000):])
	}
	return nil
}

func (s *server) stop() {
	s.process.Signal(syscall.SIGTERM)
	select {
	case <-s.process.Done():
	case <-time.After(stopTimeout):
		s.process.Signal(syscall.SIGKILL)
		<-s.process.Done()
	}
}

// measure serves a site, and adds the server's peak memory to the figures.
func (at *site) measure(p program, use func(*server) (figures, error)) (measured figures, err error) {
	err = at.serve(p, func(s *server) error {
		if measured, err = use(s); err != nil {
			return err
		}
		peak, err := s.megabytes("VmHWM")
		measured = append(measured, figure{"peak MB", peak})
		return err
	})
	return measured, err
}

// megabytes reads the server's resident memory: VmRSS or RssAnon for now, VmHWM for the most so far.
func (s *server) megabytes(field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.PID()))
	_, value, _ := bytes.Cut(status, []byte(field+":"))
	return float64(leadingNumber(bytes.TrimSpace(value))) * 1024 / 1e6, err
}

// output runs a command to its end; an error carries what it complained of.
func output(cmd *exec.Cmd) (string, error) {
	var complaints strings.Builder
	cmd.Stderr = &complaints
	printed, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%.2000s%s", cmd, err, printed, complaints.String())
	}
	return string(printed), nil
}
