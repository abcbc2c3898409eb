package tests

import (
	"flag"
	"runtime"
	"strconv"
	"testing"
)

// minParallel keeps a small machine busy, as many tests here mostly wait for a lease, a timer or a timeout.
// PostgreSQL's connections bound it from above: each test may have two nodes, each with a pool.
const minParallel, maxParallel = 6, 10

func TestMain(m *testing.M) {
	// This sets only the default: m.Run parses the command line afterwards.
	_ = flag.Set("test.parallel", strconv.Itoa(min(max(runtime.GOMAXPROCS(0), minParallel), maxParallel)))
	m.Run()
}
