// Package clock reads the date formats that reach the core. It stands in for package time, to keep the binary small.
package clock

import "strings"

// ParseISO returns an ISO 8601 time in milliseconds since 1970. One without a zone is read as UTC.
func ParseISO(text string) (float64, bool) {
	if len(text) == len("0000-00-00") {
		text += "T00:00"
	}
	n, zone, ok := match(text, "0000-00-00?00:00")
	if !ok {
		return 0, false
	}
	ms := epoch(n[0], n[1], n[2], n[3], n[4], 0)
	if seconds, rest, ok := match(zone, ":00"); ok {
		ms, zone = ms+float64(seconds[0])*1000, rest
	}
	if zone != "" && zone[0] == '.' {
		zone = zone[1:]
		for scale := 100.0; zone != "" && isDigit(zone[0]); scale /= 10 {
			ms, zone = ms+float64(zone[0]-'0')*scale, zone[1:]
		}
	}
	if zone == "" || zone == "Z" || zone == "z" {
		return ms, true
	}
	if len(zone) == len("+0000") {
		zone = zone[:3] + ":" + zone[3:]
	}
	offset, _, ok := match(zone, "?00:00")
	if !ok {
		return 0, false
	}
	shift := float64(offset[0]*60+offset[1]) * 60_000
	if zone[0] == '-' {
		shift = -shift
	}
	return ms - shift, true
}

// ParseHTTP returns an HTTP date in milliseconds since 1970. It has three forms:
// "Sun, 06 Nov 1994 08:49:37 GMT", "Sunday, 06-Nov-94 08:49:37 GMT" and "Sun Nov  6 08:49:37 1994".
func ParseHTTP(text string) (float64, bool) {
	text = text[strings.IndexByte(text, ' ')+1:]
	if n, _, ok := match(text, "00 ??? 0000 00:00:00 GMT"); ok {
		return dated(n[1], text[3:6], n[0], n[2:])
	}
	if n, _, ok := match(text, "00-???-00 00:00:00 GMT"); ok {
		return dated(1970+(n[1]+30)%100, text[3:6], n[0], n[2:])
	}
	if len(text) > 4 && text[4] == ' ' {
		text = text[:4] + "0" + text[5:]
	}
	if n, _, ok := match(text, "??? 00 00:00:00 0000"); ok {
		return dated(n[4], text[:3], n[0], n[1:])
	}
	return 0, false
}

func dated(year int, monthName string, day int, time []int) (float64, bool) {
	for month, names := 1, "JanFebMarAprMayJunJulAugSepOctNovDec"; names != ""; month, names = month+1, names[3:] {
		if names[:3] == monthName {
			return epoch(year, month, day, time[0], time[1], time[2]), true
		}
	}
	return 0, false
}

// match reads the numbers in the start of text. In layout, 0 is a digit and ? is any byte.
func match(text, layout string) (numbers []int, rest string, ok bool) {
	if len(text) < len(layout) {
		return nil, "", false
	}
	for i := range len(layout) {
		switch want := layout[i]; {
		case want == '0' && isDigit(text[i]):
			if i == 0 || layout[i-1] != '0' {
				numbers = append(numbers, 0)
			}
			numbers[len(numbers)-1] = numbers[len(numbers)-1]*10 + int(text[i]-'0')
		case want != '?' && want != text[i]:
			return nil, "", false
		}
	}
	return numbers, text[len(layout):], true
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func epoch(year, month, day, hour, minute, second int) float64 {
	if month <= 2 { // count from March, so that a leap day ends its year
		year, month = year-1, month+12
	}
	const daysBefore1970 = 719_469
	days := 365*year + year/4 - year/100 + year/400 + (153*(month-3)+2)/5 + day - daysBefore1970
	return (((float64(days)*24+float64(hour))*60+float64(minute))*60 + float64(second)) * 1000
}
