package effect

// Dates and times of day, in the formats in which pages show them.

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// monthStarts are how the months begin in English, German, French, Spanish, Italian, Portuguese and Dutch.
var monthStarts = []string{
	"jan|ene|gen", "feb|fév|fev", "mar|mär|maa|mrt", "apr|avr|abr", "may|mai|mag|mei", "jun|juin|giu",
	"jul|juil|lug", "aug|aoû|ago", "sep|set", "oct|okt|ott|out", "nov", "dec|dez|déc|dic",
}

// formatsOf returns what finds a date or a time, as a form sends it, in a text in lower case. It is nil for any other value.
func formatsOf(value string) *regexp.Regexp {
	if at, err := time.Parse("15:04", value); err == nil {
		const halfDay = 12
		half := map[bool]string{true: "a", false: "p"}[at.Hour() < halfDay]
		minutes := fmt.Sprintf(`[:.]%02d`, at.Minute())
		onTheHour := minutes
		if at.Minute() == 0 {
			onTheHour = "(" + minutes + ")?"
		}
		return regexp.MustCompile(fmt.Sprintf(`(^|[^\d:])(0?%d[:.h]%02d|0?%s%s\s?(%s\.?m|[-–]))`, at.Hour(), at.Minute(), at.Format("3"), onTheHour, half))
	}
	date, _, _ := strings.Cut(value, "T")
	at, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return nil
	}
	const rangeEnd = `(\s?[-–]\s?\d\d?)?`
	day, month := fmt.Sprintf(`0?%d(st|nd|rd|th|er)?`, at.Day()), fmt.Sprintf(`0?%d`, at.Month())
	name := "(" + monthStarts[at.Month()-1] + `)\pL*\.?`
	formats := []string{
		day + `\.?` + rangeEnd + `( of| de)?[ -]` + name,
		name + ` (\d\d?\s?[-–]\s?)?` + day,
		day + `[./-] ?` + month,
		`(` + at.Format("2006") + `[./-])?` + month + `[./月-]` + day,
	}
	return regexp.MustCompile(`(^|[^\d./-]|\D[./-])(` + strings.Join(formats, "|") + `)(\D|$)`)
}
