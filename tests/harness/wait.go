package harness

import (
	"slices"
	"sync"
	"testing"
	"time"
)

const (
	// Patience bounds every wait. It is long because it only ever runs out in a test that fails.
	Patience = 60 * time.Second

	pollInterval = 10 * time.Millisecond
)

// Together calls do(0) to do(n-1), each in a goroutine and all released at one moment, and returns their results.
func Together[T any](tb testing.TB, n int, do func(i int) T) []T {
	tb.Helper()
	results, returned := make([]T, n), make([]bool, n)
	var ready, done sync.WaitGroup
	ready.Add(n)
	for i := range n {
		done.Go(func() {
			ready.Done()
			ready.Wait()
			results[i] = do(i)
			returned[i] = true
		})
	}
	done.Wait()
	if slices.Contains(returned, false) {
		tb.FailNow() // a failed assertion ended only its own goroutine
	}
	return results
}

// Statuses counts answers by status.
func Statuses(answers []*Response) map[int]int {
	counts := map[int]int{}
	for _, answer := range answers {
		counts[answer.Status]++
	}
	return counts
}

// Eventually polls until the condition holds, and ends the test if Patience runs out first.
func Eventually(tb testing.TB, what string, condition func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(Patience); !condition(); time.Sleep(2 * pollInterval) {
		if time.Now().After(deadline) {
			tb.Fatalf("waited in vain until %s", what)
		}
	}
}
