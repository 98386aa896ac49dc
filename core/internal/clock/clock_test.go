package clock_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/agui-wasm/agui-wasm/core/internal/clock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDatesFrom1960To2110AgreeWithPackageTime(t *testing.T) {
	zones := []*time.Location{time.UTC, time.FixedZone("", 8*3600), time.FixedZone("", -3*3600-1800)}
	moment := time.Date(1960, 1, 1, 0, 0, 0, 0, time.UTC)
	for i := 0; moment.Year() < 2110; i++ {
		moment = moment.Add(23*time.Hour + 61_001*time.Millisecond)
		iso, ok := clock.ParseISO(moment.In(zones[i%len(zones)]).Format(time.RFC3339Nano))
		require.True(t, ok, moment)
		require.Equal(t, moment.UnixMilli(), int64(iso), moment)
		header, ok := clock.ParseHTTP(moment.Format(http.TimeFormat))
		require.True(t, ok, moment)
		require.Equal(t, moment.Unix()*1000, int64(header), moment)
	}
}

func TestOtherSpellingsOfNoon(t *testing.T) {
	noon := time.Date(2030, 1, 2, 12, 0, 0, 0, time.UTC).UnixMilli()
	for _, text := range []string{"2030-01-02T12:00", "2030-01-02T20:00:00+0800", "2030-01-02 12:00:00", "2030-01-02t12:00:00z", "2030-01-02T13:00:00.000000+01:00"} {
		got, ok := clock.ParseISO(text)
		assert.True(t, ok, text)
		assert.Equal(t, noon, int64(got), text)
	}
}

func TestOlderFormsOfHTTPDates(t *testing.T) {
	for _, day := range []time.Time{time.Date(1994, 11, 6, 8, 49, 37, 0, time.UTC), time.Date(2030, 1, 22, 12, 0, 0, 0, time.UTC)} {
		for _, layout := range []string{"Monday, 02-Jan-06 15:04:05 GMT", time.ANSIC} {
			got, ok := clock.ParseHTTP(day.Format(layout))
			assert.True(t, ok, layout)
			assert.Equal(t, day.UnixMilli(), int64(got), layout)
		}
	}
}

func TestTextThatIsNoDate(t *testing.T) {
	for _, text := range []string{"", "120", "tomorrow at about noon, I should think", "2030-01-02T12:00:00 CET", "Sun, 06 Now 1994 08:49:37 GMT"} {
		_, isISO := clock.ParseISO(text)
		_, isHTTP := clock.ParseHTTP(text)
		assert.False(t, isISO || isHTTP, text)
	}
}
