package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	pgbenchOrders = `INSERT INTO orders (status, version, customer_id, currency, lines, total, created_at, updated_at)
		SELECT 'cart', 1, 'c' || n % 1000, 'EUR',
			'[{"sku":"MUG-1","name":"Mug","quantity":2,"unit_price":1200},{"name":"Shipping","quantity":1,"unit_price":490}]', 2890, 0, 0
		FROM generate_series(1, 200000) n`

	pgbenchScript = `\set id random(1, 200000)
WITH seen AS (SELECT id, version FROM orders WHERE id = :id),
changed AS (
	UPDATE orders SET status = 'paid', version = seen.version + 1, updated_at = updated_at + 1
	FROM seen WHERE orders.id = seen.id AND orders.version = seen.version
	RETURNING orders.id, orders.version, orders.updated_at)
INSERT INTO history (subject, version, type, data, at)
SELECT 'order:' || id, version, 'order.transitioned', '{"transition":"pay","from":"pending_payment","to":"paid"}', updated_at FROM changed;
`
)

var pgbenchRate = regexp.MustCompile(`tps = ([0-9.]+)`)

// pgbench measures PostgreSQL with no application before it: one prepared statement, in one round trip,
// reads an order, updates it under its version and adds a history row.
func (b *bench) pgbench(conns int) (figures, error) {
	cluster, err := b.postgres()
	if err != nil {
		return nil, err
	}
	return b.within(postgres, func(at *site) (figures, error) {
		if err := fillForPgbench(at); err != nil {
			return nil, err
		}
		// It counts whole seconds. Logging only a sample of the latencies keeps the log from slowing it.
		cmd := exec.Command(filepath.Join(cluster.BinDir, "pgbench"), "--no-vacuum", "--protocol=prepared", "--file=-",
			fmt.Sprint("--client=", conns), fmt.Sprint("--jobs=", min(conns, 2)), fmt.Sprint("--time=", math.Ceil(b.duration.Seconds())),
			"--log", "--sampling-rate=0.2", at.database)
		cmd.Dir, cmd.Stdin = at.dir, strings.NewReader(pgbenchScript)
		report, err := output(cmd)
		if err != nil {
			return nil, err
		}
		sample, err := pgbenchLatencies(at.dir)
		if err != nil {
			return nil, err
		}
		match := pgbenchRate.FindStringSubmatch(report)
		if match == nil || len(sample) == 0 {
			return nil, fmt.Errorf("pgbench gave no rate or no latencies:\n%s", report)
		}
		rate, err := strconv.ParseFloat(match[1], 64)
		return append(figures{{"writes/s", rate}}, latencies("", sample)...), err
	})
}

func fillForPgbench(at *site) error {
	db, err := openSQL(at.database)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := createPlainTables(db); err != nil {
		return err
	}
	_, insertErr := db.Exec(pgbenchOrders)
	_, vacuumErr := db.Exec("VACUUM ANALYZE orders")
	return errors.Join(insertErr, vacuumErr)
}

// pgbenchLatencies reads each thread's log, whose third column is a transaction's microseconds.
func pgbenchLatencies(dir string) (sample []time.Duration, err error) {
	paths, _ := filepath.Glob(filepath.Join(dir, "pgbench_log.*"))
	for _, path := range paths {
		log, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(log)) {
			var client, transaction, micros int64
			if _, err := fmt.Sscan(line, &client, &transaction, &micros); err != nil {
				return nil, fmt.Errorf("pgbench logged %q: %w", line, err)
			}
			sample = append(sample, time.Duration(micros)*time.Microsecond)
		}
	}
	return sample, nil
}
