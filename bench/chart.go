package main

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"os"
	"slices"
)

// writeChart draws the first figure of each row as a bar, longest first. It brings its own background,
// so that it reads the same on a light page and a dark one.
func writeChart(path, title string, rows []row) error {
	const width, left, longest, top, pitch = 720, 170, 470, 76, 38
	rows = slices.SortedFunc(slices.Values(rows), func(a, b row) int { return cmp.Compare(b.medians[0].value, a.medians[0].value) })
	most := rows[0].medians[0]

	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img"
  font-family="system-ui, sans-serif" font-size="14" fill="#1f2328">
<title>%[3]s</title>
<rect width="100%%" height="100%%" rx="8" fill="#fff"/>
<text x="20" y="32" font-size="17" font-weight="600">%[3]s</text>
<text x="20" y="54" fill="#59636e">%[4]s, more is better</text>
`, width, top+pitch*len(rows)+8, html.EscapeString(title), most.name)
	for i, r := range rows {
		y, length := top+pitch*i, longest*r.medians[0].value/most.value
		fill, weight := "#2563eb", 600
		if r.baseline {
			fill, weight = "#b6bec8", 400
		}
		fmt.Fprintf(&svg, `<g transform="translate(%d %d)" font-weight="%d">
  <text x="-12" y="18" text-anchor="end">%s</text>
  <rect width="%.0f" height="26" rx="3" fill="%s"/>
  <text x="%.0f" y="18">%s</text>
</g>
`, left, y, weight, html.EscapeString(r.name), length, fill, length+8, format(r.medians[0].value))
	}
	svg.WriteString("</svg>\n")
	return os.WriteFile(path, svg.Bytes(), 0o644)
}
