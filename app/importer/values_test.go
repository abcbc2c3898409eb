package importer

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestANumberIsReadExactlyOrRefused(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text     string
		decimals int
		want     int64
		refusal  string
	}{
		{"1659.95", 2, 165995, ""},
		{"1659,95", 2, 165995, ""},
		{"1,659.95", 2, 165995, ""},
		{"1.659,95", 2, 165995, ""},
		{"1'659.9", 2, 165990, ""},
		{"1\u202f659,95", 2, 165995, ""},
		{"1,23,456.00", 2, 12345600, ""},
		{"1.234.567", 0, 1234567, ""},
		{"-0.03", 2, -3, ""},
		{"10", 2, 1000, ""},
		{"1500.00", 0, 1500, ""},
		{"1.500", 3, 1500, ""},
		{"0,500", 3, 500, ""},
		{"1,500", 3, 0, "decimals or thousands"},
		{"1,500", 0, 0, "decimals or thousands"},
		{"1.500", 2, 0, "decimals or thousands"},
		{"0.005", 2, 0, "at most 2 decimals"},
		{"1.5", 0, 0, "whole number"},
		{"1,2,3", 2, 0, "plain digits"},
		{"€5", 2, 0, "plain digits"},
		{"1e3", 2, 0, "plain digits"},
		{"92233720368547758.08", 2, 0, "too large"},
	} {
		got, err := parseNumber(c.text, c.decimals)
		assert.Equal(t, c.want, got, c.text)
		if c.refusal == "" {
			assert.NoError(t, err, c.text)
		} else {
			assert.ErrorContains(t, err, c.refusal, c.text)
		}
	}
}
