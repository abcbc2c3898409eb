// Command mutate shows that the tests bite. It plants faults, each in a build of its own,
// and fails unless the test named for each fault catches it. The source files stay as they are.
//
//	go run ./scripts/mutate                    # every fault
//	go run ./scripts/mutate -only 'money|CHECK' # those whose topic or name matches
//
// Run it in the top folder, with all that the tests need installed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

func main() {
	only := regexp.MustCompile("")
	flag.TextVar(only, "only", only, "plant only the faults whose \"topic: name\" matches this `regexp`")
	// One more than the cores, since a test spends much of its time waiting.
	parallel := flag.Int("parallel", runtime.NumCPU()+1, "how many faults to try at a time")
	flag.Parse()
	if flag.NArg() > 0 || *parallel < 1 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, choose(only), *parallel)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, chosen []plant, parallel int) error {
	if len(chosen) == 0 {
		return errors.New("-only matches no fault")
	}
	dir, err := os.MkdirTemp("", "orderd-mutate-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	sound := build{dir: dir}
	if err := sound.passes(ctx, chosen); err != nil {
		return err
	}

	const row = "%-62s %5s  %s\n"
	fmt.Fprintf(os.Stdout, row, "FAULT", "TIME", "CAUGHT BY")
	var missed atomic.Int64
	var trying sync.WaitGroup
	places := make(chan struct{}, parallel)
	for _, p := range chosen {
		places <- struct{}{}
		trying.Go(func() {
			defer func() { <-places }()
			began, verdict := time.Now(), p.test
			if err := p.try(ctx, sound); err != nil {
				missed.Add(1)
				verdict = "NOT CAUGHT: " + err.Error()
			}
			if ctx.Err() == nil {
				fmt.Fprintf(os.Stdout, row, p.fault, time.Since(began).Round(time.Second), verdict)
			}
		})
	}
	trying.Wait()
	if n := missed.Load(); n > 0 && ctx.Err() == nil {
		return fmt.Errorf("%d of %d faults were not caught", n, len(chosen))
	}
	return ctx.Err()
}
