package lockmgr_test

import (
	"context"
	"fmt"
	"time"

	"orderd/kv"
	"orderd/lockmgr"
)

// Of several workers, one runs the job. With a [lockmgr.Client] in place of the manager they can be on several machines.
func ExampleWith() {
	locks := lockmgr.NewManager(kv.NewMemory())

	err := lockmgr.With(context.Background(), locks, "nightly", time.Minute, 0, func(ctx context.Context, _ *lockmgr.Held) error {
		_, err := locks.Acquire(ctx, "nightly", time.Minute, 0)
		fmt.Println("second worker:", err)
		return nil
	})
	fmt.Println("first worker:", err)
	// Output:
	// second worker: the lock is held by someone else
	// first worker: <nil>
}

// An import refreshes after each batch, so that it loses the lock if it hangs.
func ExampleHeld_Refresh() {
	ctx := context.Background()
	lock, err := lockmgr.NewManager(kv.NewMemory()).Acquire(ctx, "import", time.Minute, 0)
	if err != nil {
		panic(err)
	}
	defer func() { fmt.Println("released:", lock.Release(ctx) == nil) }()

	for batch := range 2 {
		fmt.Println("imported batch", batch)
		if err := lock.Refresh(ctx, time.Minute); err != nil {
			panic(err)
		}
	}
	// Output:
	// imported batch 0
	// imported batch 1
	// released: true
}

// Parties that sign a contract share its lock. An amendment waits for them, and no new party starts meanwhile.
func ExampleRecord_Claim() {
	var contract lockmgr.Record
	now := time.Now()
	enter := func(id byte, shared bool) bool {
		return contract.Acquire(lockmgr.Holder{Owner: lockmgr.Owner{id}, Shared: shared, Expires: now.Add(time.Minute)})
	}

	fmt.Println("buyer:", enter(1, true))
	fmt.Println("amendment:", enter(2, false))
	contract.Claim(now)
	fmt.Println("seller:", enter(3, true))
	contract.Release(lockmgr.Owner{1})
	fmt.Println("amendment:", enter(2, false))
	// Output:
	// buyer: true
	// amendment: false
	// seller: false
	// amendment: true
}
