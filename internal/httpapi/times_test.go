package httpapi

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTimesAsProgramsSpellThem(t *testing.T) {
	for _, text := range []string{
		"2027-03-04T10:00:00Z", "2027-03-04 10:00:00Z", "2027-03-04t10:00:00.000z", "2027-03-04T10:00:00+0000", "2027-03-04 11:00:00+01",
		"2027-03-04 05:00:00 -0500", "2027-03-04T15:30:00 05:30", " 2027-03-04 12:00:00 +02:00 ",
	} {
		at, err := ParseTime(text)
		require.NoError(t, err, text)
		assert.Equal(t, "2027-03-04T10:00:00Z", at.Time().Format(time.RFC3339), text)
	}
	for _, text := range []string{"", "2027-03-04", "2027-03-04 10:00:00", "2027-02-30T10:00:00Z", "04/03/2027 10:00:00Z"} {
		_, err := ParseTime(text)
		assert.Error(t, err, text)
	}
}

func TestADayStartsInItsTimeZone(t *testing.T) {
	for zone, start := range map[string]string{
		"": "2024-09-08T00:00:00Z", "Europe/Berlin": "2024-09-07T22:00:00Z",
		"America/Santiago": "2024-09-08T04:00:00Z", // its clocks went from 24:00 to 01:00
	} {
		p, err := ParsePeriod(map[string]string{"from": "2024-09-08", "time_zone": zone})
		require.NoError(t, err)
		assert.Equal(t, start, p.From.Time().Format(time.RFC3339), zone)
	}
}
