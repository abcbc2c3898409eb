// Command bench measures orderd beside its peers, and prints Markdown tables.
//
//	go run ./bench [flags] [suite...]
//
// Every server is a process of its own on loopback, started afresh for each measurement, with its files under $TMPDIR,
// which should be on a real disk. The load shares the machine with it, so compare the figures of one run with each other only.
// Memory is read from /proc, which ties this program to Linux.
package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"orderd/internal/testservers"
)

var suites = map[string]func(*bench) error{
	"writes":   (*bench).writes,
	"postgres": (*bench).onPostgres,
	"reads":    (*bench).reads,
	"money":    (*bench).money,
	"events":   (*bench).events,
	"scale":    (*bench).scale,
	"limits":   (*bench).limits,
	"console":  (*bench).console,
	"stock":    (*bench).stock,
	"search":   (*bench).search,
	"release":  (*bench).release,
	"upgrade":  (*bench).upgrade,
	"records":  (*bench).records,
	"import":   (*bench).importOrders,
	"greedy":   (*bench).greedy,
}

type bench struct {
	duration time.Duration
	runs     int
	conns    numbers
	only     *regexp.Regexp
	binary   string
	chart    string

	entries, due, deliveries int
	sizes                    numbers
	engines                  []engine

	root     string // the checkout
	dir      string // removed at the end
	postgres func() (*testservers.Postgres, error)
	redis    func() (*testservers.Redis, error)
}

func main() {
	var err error
	if peer := os.Getenv(peerVariable); peer != "" {
		err = servePeer(peer)
	} else {
		err = run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseFlags() (*bench, []string, error) {
	b := &bench{
		conns: numbers{1, 64}, only: regexp.MustCompile(""),
		sizes: numbers{1000, 100_000, 1_000_000}, engines: []engine{sqlite, postgres},
	}
	flag.DurationVar(&b.duration, "duration", 2*time.Second, "length of one measurement, after a warm-up of half as long")
	flag.IntVar(&b.runs, "runs", 3, "measurements of each row; the median is shown")
	flag.Var(&b.conns, "conns", "`numbers` of connections; side tables use only the highest")
	flag.TextVar(b.only, "only", b.only, "measure only the rows whose \"table title: row name\" matches this `regexp`")
	flag.StringVar(&b.binary, "orderd", "", "a built `binary` to measure, instead of this checkout")
	flag.StringVar(&b.chart, "chart", "", "draw the lifecycle of suite writes into this SVG `file`, such as docs/performance.svg")
	flag.IntVar(&b.entries, "entries", 1_000_000, "money: entries in the wallet whose balance is read")
	flag.IntVar(&b.due, "due", 100_000, "events: orders that fall due together")
	flag.IntVar(&b.deliveries, "deliveries", 32_000, "events: deliveries to the receiver")
	flag.Var(&b.sizes, "sizes", "scale: `numbers` of orders in the database")
	flag.Func("engine", "scale: only this `engine`, sqlite or postgres; timing orderd copy takes both", func(name string) error {
		e, ok := map[string]engine{"sqlite": sqlite, "postgres": postgres}[name]
		if b.engines = []engine{e}; !ok {
			return errors.New("it is sqlite or postgres")
		}
		return nil
	})
	known := strings.Join(slices.Sorted(maps.Keys(suites)), ", ")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: go run ./bench [flags] [suite...]\n\nSuites: %s. The default is writes and postgres.\n\n", known)
		flag.PrintDefaults()
	}
	flag.Parse()

	if min(b.runs, b.entries, b.due, b.deliveries) < 1 || b.duration <= 0 {
		return nil, nil, errors.New("-duration, -runs, -entries, -due and -deliveries must be above 0")
	}
	if flag.NArg() == 0 {
		return b, []string{"writes", "postgres"}, nil
	}
	for _, name := range flag.Args() {
		if suites[name] == nil {
			return nil, nil, fmt.Errorf("no suite is named %q: there are %s, and flags come before them", name, known)
		}
	}
	return b, flag.Args(), nil
}

// run leaves its servers and files to testservers, which removes them however this process ends.
func run() error {
	b, names, err := parseFlags()
	if err != nil {
		return err
	}
	b.postgres = sync.OnceValues(func() (*testservers.Postgres, error) { return testservers.StartPostgres() })
	b.redis = sync.OnceValues(func() (*testservers.Redis, error) { return testservers.StartRedis(testservers.RedisOptions{}) })
	if b.dir, _, err = testservers.TempDir(); err != nil {
		return err
	}
	if err := b.build(); err != nil {
		return err
	}
	fmt.Printf("%d cores, %s; medians of %d runs of %s.\n", runtime.NumCPU(), runtime.Version(), b.runs, b.duration)
	for _, name := range names {
		began := time.Now()
		if err := suites[name](b); err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "\nSuite %s took %s.\n", name, time.Since(began).Round(time.Second))
	}
	return nil
}

func (b *bench) build() error {
	root, err := output(exec.Command("go", "list", "-m", "-f", "{{.Dir}}"))
	if err != nil {
		return err
	}
	b.root = strings.TrimSpace(root)
	if b.binary != "" {
		b.binary, err = filepath.Abs(b.binary)
		return err
	}
	b.binary = filepath.Join(b.dir, "orderd")
	_, err = output(exec.Command("go", "build", "-o", b.binary, b.root))
	return err
}

// limits is a module of its own, so that the libraries it compares with stay out of orderd's go.mod.
func (b *bench) limits() error {
	cmd := exec.Command("go", "run", "-C", filepath.Join(b.root, "bench", "limits"), ".", "-duration", b.duration.String())
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

// busiest is the highest number of connections.
func (b *bench) busiest() []int { return []int{slices.Max(b.conns)} }

// numbers is a flag of positive integers with commas between them.
type numbers []int

func (n *numbers) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint([]int(*n)), "[]"), " ", ",")
}

func (n *numbers) Set(list string) error {
	*n = nil
	for text := range strings.SplitSeq(list, ",") {
		number, err := strconv.Atoi(text)
		if err != nil || number < 1 {
			return fmt.Errorf("%q is not a number above 0", text)
		}
		*n = append(*n, number)
	}
	return nil
}
