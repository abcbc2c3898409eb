// Package testservers starts throwaway PostgreSQL, Redis and memcached servers from the installed programs.
//
// Each listens on loopback, keeps its files in a temporary folder, and ends with the process that started it,
// however that ends. The Start functions return errors and serve benchmarks; the functions that take a
// [testing.TB] add clean-up, and skip the test when the program is not installed.
package testservers

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

const (
	// A server is up within a second; the rest is for a machine that runs many suites at once.
	startTimeout = 90 * time.Second
	pollInterval = 10 * time.Millisecond

	// Ports come from below the kernel's ephemeral range, so that no outgoing connection
	// takes the port of a server while it is stopped.
	firstPort, lastPort = 10000, 32000
	portAttempts        = 100
)

// ErrNotInstalled is wrapped by the error for a program that cannot be found.
var ErrNotInstalled = errors.New("not installed")

// Server is what the three kinds have in common. Its methods are not for concurrent use.
type Server struct {
	Addr string // 127.0.0.1:port, the same after Stop and Start

	dir       string
	removeDir func()
	user      *syscall.Credential // never root, as whom PostgreSQL and memcached refuse to run
	argv      []string
	stop      syscall.Signal
	kill      syscall.Signal
	ready     func(context.Context) error
	process   *Process
}

func newServer() (*Server, error) {
	addr, err := FreeAddr()
	if err != nil {
		return nil, err
	}
	s := &Server{Addr: addr, stop: syscall.SIGKILL, kill: syscall.SIGKILL}
	s.ready = s.accepts
	if s.dir, s.removeDir, err = TempDir(); err != nil {
		return nil, err
	}
	s.user, err = Unprivileged(s.dir)
	return s, err
}

// Unprivileged returns the user to run a program as: this one, or nobody in place of root, who is then given the paths.
func Unprivileged(paths ...string) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return &syscall.Credential{Uid: uint32(os.Geteuid()), Gid: uint32(os.Getegid()), NoSetGroups: true}, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	for _, path := range paths {
		if err := os.Chown(path, uid, gid); err != nil {
			return nil, err
		}
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
}

// Start starts a stopped server and returns once it answers.
func (s *Server) Start() error {
	if s.process != nil {
		return nil
	}
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := s.command(s.argv[0], s.argv[1:]...)
	cmd.Stdout, cmd.Stderr = log, log
	if s.process, err = Spawn(cmd, s.kill); err != nil {
		return err
	}
	if err := s.awaitReady(); err != nil {
		s.Kill()
		output, _ := os.ReadFile(log.Name())
		return fmt.Errorf("%s did not start: %w\n%s", s.argv[0], err, output)
	}
	return nil
}

// Stop ends the server and cuts its connections. PostgreSQL keeps its data; Redis and memcached lose theirs.
func (s *Server) Stop() { s.end(s.stop) }

// Kill is Stop without an orderly shutdown: PostgreSQL recovers from its log at the next Start.
func (s *Server) Kill() { s.end(s.kill) }

// Close ends the server for good and removes its files.
func (s *Server) Close() {
	s.Kill()
	s.removeDir()
}

// PID is the process id of a running server.
func (s *Server) PID() int { return s.process.PID() }

func (s *Server) end(signal syscall.Signal) {
	if s.process != nil {
		s.process.Signal(signal)
		<-s.process.Done()
		s.process = nil
	}
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = s.dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.user}
	return cmd
}

func (s *Server) port() string {
	_, port, _ := net.SplitHostPort(s.Addr)
	return port
}

func (s *Server) awaitReady() error {
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	for {
		err := s.ready(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-s.process.Done():
			return errors.New("it exited")
		case <-ctx.Done():
			return err
		case <-time.After(pollInterval):
		}
	}
}

func (s *Server) accepts(ctx context.Context) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.Addr)
	if err != nil {
		return err
	}
	return conn.Close()
}

// FreeAddr returns a loopback address that nothing listens on, and that no other call returns while this process lives.
func FreeAddr() (addr string, err error) {
	for range portAttempts {
		addr = "127.0.0.1:" + strconv.Itoa(firstPort+rand.IntN(lastPort-firstPort))
		// The UDP port of the same number is the reservation, which the tests of other packages see too.
		var reservation net.PacketConn
		if reservation, err = net.ListenPacket("udp", addr); err != nil {
			continue
		}
		var listener net.Listener
		if listener, err = net.Listen("tcp", addr); err == nil {
			held.Store(addr, reservation)
			return addr, listener.Close()
		}
		_ = reservation.Close()
	}
	return "", fmt.Errorf("no free port: %w", err)
}

func lookPath(program, debianPackage string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%s is %w (on Debian: apt-get install %s)", program, ErrNotInstalled, debianPackage)
	}
	return path, nil
}
