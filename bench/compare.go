package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// figures are what one trial measured, in the order of the table's columns. Ratios are of the first.
type figures []figure

type figure struct {
	name  string
	value float64
}

// A trial starts what it needs, measures once, and stops it again.
type trial func(conns int) (figures, error)

type contender struct {
	name     string
	trial    trial
	baseline bool // gets a column of ratios
}

// A comparison is one table for each number of connections.
type comparison struct {
	title      string
	conns      []int
	contenders []contender
	charted    bool // -chart draws it, at its highest number of connections
}

type row struct {
	contender

	medians figures
}

func (b *bench) compare(comparisons ...comparison) error {
	for _, c := range comparisons {
		for _, conns := range c.conns {
			title := fmt.Sprintf("%s, %d connections", c.title, conns)
			if conns == 1 {
				title = c.title + ", 1 connection"
			}
			rows, err := b.interleave(title, conns, c.contenders)
			if err != nil {
				return err
			}
			if len(rows) == 0 {
				continue
			}
			printRows(title, rows)
			if c.charted && b.chart != "" && conns == slices.Max(c.conns) {
				if err := writeChart(b.chart, title, rows); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// interleave lets the contenders take turns, so that a slow spell of the machine touches them all.
func (b *bench) interleave(title string, conns int, contenders []contender) ([]row, error) {
	contenders = slices.DeleteFunc(slices.Clone(contenders), func(c contender) bool { return !b.only.MatchString(title + ": " + c.name) })
	runs := make([][]figures, len(contenders))
	for range b.runs {
		for i, c := range contenders {
			measured, err := c.trial(conns)
			if err != nil {
				return nil, fmt.Errorf("%s: %s: %w", title, c.name, err)
			}
			runs[i] = append(runs[i], measured)
		}
	}
	rows := make([]row, len(contenders))
	for i, c := range contenders {
		rows[i] = row{c, medians(runs[i])}
	}
	return rows, nil
}

func medians(runs []figures) figures {
	result := slices.Clone(runs[0])
	for column := range result {
		values := make([]float64, len(runs))
		for i, run := range runs {
			values[i] = run[column].value
		}
		result[column].value = median(values)
	}
	return result
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func printRows(title string, rows []row) {
	t := table{title: title}
	for _, r := range rows {
		first := r.medians[0]
		t.set(r.name, first.name, format(first.value))
		for _, base := range rows {
			if base.baseline {
				t.set(r.name, "÷ "+base.name, fmt.Sprintf("%.2f", first.value/base.medians[0].value))
			}
		}
		for _, f := range r.medians[1:] {
			t.set(r.name, f.name, format(f.value))
		}
	}
	t.print()
}

// table is a Markdown table whose rows and columns stand in the order in which they were first set.
type table struct {
	title         string
	rows, columns []string
	cells         map[[2]string]string
}

func (t *table) set(row, column, cell string) {
	if t.cells == nil {
		t.cells = map[[2]string]string{}
	}
	if !slices.Contains(t.rows, row) {
		t.rows = append(t.rows, row)
	}
	if !slices.Contains(t.columns, column) {
		t.columns = append(t.columns, column)
	}
	t.cells[[2]string{row, column}] = cell
}

func (t *table) print() {
	fmt.Printf("\n### %s\n\n| | %s |\n| --- |%s\n", t.title, strings.Join(t.columns, " | "), strings.Repeat(" --: |", len(t.columns)))
	for _, row := range t.rows {
		fmt.Printf("| %s |", row)
		for _, column := range t.columns {
			fmt.Printf(" %s |", t.cells[[2]string{row, column}])
		}
		fmt.Println()
	}
}

// format gives small values their decimals and large ones their commas.
func format(value float64) string {
	switch {
	case value < 10:
		return strconv.FormatFloat(value, 'f', 2, 64)
	case value < 100:
		return strconv.FormatFloat(value, 'f', 1, 64)
	default:
		return commas(int(value + 0.5))
	}
}

func commas(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", commas(n/1000), n%1000)
}
