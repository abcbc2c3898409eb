package reports

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"orderd/internal/httpapi"
	"orderd/internal/store"
)

// These zones skip a midnight, repeat one, change by half an hour, or once left out a whole day.
func TestEveryMomentIsInTheDayThatItsClockShows(t *testing.T) {
	t.Parallel()
	for name, year := range map[string]int{
		"Europe/Berlin": 2026, "America/Santiago": 2026, "America/Havana": 2026, "Atlantic/Azores": 2026, "Africa/Cairo": 2026,
		"Asia/Beirut": 2026, "Australia/Lord_Howe": 2026, "Asia/Kathmandu": 2026, "Asia/Amman": 2021, "Pacific/Apia": 2011,
	} {
		zone, err := time.LoadLocation(name)
		require.NoError(t, err)
		for at := time.Date(year, 1, 1, 0, 0, 0, 0, zone); at.Year() == year; at = at.Add(30 * time.Minute) {
			day, end := dayOf(store.TimeOf(at), zone)
			require.Equal(t, at.Format(time.DateOnly), day, at)
			require.Equal(t, day, (end - 1).Time().In(zone).Format(time.DateOnly), at)
			require.NotEqual(t, day, end.Time().In(zone).Format(time.DateOnly), at)
			require.LessOrEqual(t, httpapi.StartOfDay(at, zone), store.TimeOf(at), at)
		}
	}
}
