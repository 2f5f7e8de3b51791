package effect

// Dates and times of day, in the formats in which pages show them.

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/browser"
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

// The places that a date which nobody typed can be known from.
const (
	inGoal    = "goal"
	onThePage = "page"
)

// aboutToday is how near a date must be to be taken for the time of the step itself.
const aboutToday = 48 * time.Hour

// dayLayouts are the formats that leave no doubt which day is meant.
var dayLayouts = []string{time.DateOnly, "2 January 2006", "2 Jan 2006", "January 2, 2006", "Jan 2, 2006"}

// daysIn returns the whole dates in some lines.
func daysIn(lines ...browser.TextLine) (days []time.Time) {
	for _, line := range lines {
		for _, date := range datesIn(line.Text) {
			for _, layout := range dayLayouts {
				if day, err := time.Parse(layout, date); err == nil {
					days = append(days, day)
					break
				}
			}
		}
	}
	return days
}

// dateMove says whether the one date of an old line has gone up or down in the row with a name, or returns "" if that cannot be told.
func (d stateDiff) dateMove(old, name string) string {
	was, before := daysIn(browser.TextLine{Text: old}), daysIn(linesIn(d.step.startOfLastPage(), name)...)
	now := slices.DeleteFunc(daysIn(linesIn(d.step.End, name)...), func(day time.Time) bool { return slices.ContainsFunc(before, day.Equal) })
	switch {
	case len(was) != 1 || len(now) != 1 || now[0].Sub(d.step.began).Abs() < aboutToday:
		return ""
	case now[0].After(was[0]):
		return up
	}
	return down
}

// dayOf returns the date that a value begins with.
func dayOf(value string) (time.Time, bool) {
	day, err := time.Parse(time.DateOnly, value[:min(len(value), len(time.DateOnly))])
	return day, err == nil
}

// dateOf claims a date that was picked and not typed, as in a calendar.
func (st *step) dateOf(s *sent, f field, others []Value) []Value {
	day, isDate := dayOf(f.value)
	isExplained := slices.ContainsFunc(others, func(v Value) bool { return v.Match != Within || strings.HasPrefix(f.value, v.Value) })
	if !isDate || isExplained || day.Sub(s.Started).Abs() < aboutToday {
		return nil
	}
	for _, source := range []string{inGoal, onThePage} {
		if v := (Value{Field: f.claimed(), Is: Date, From: []string{source}}); st.isKnownDate(v, f) {
			return []Value{v}
		}
	}
	return nil
}

// isKnownDate reports whether a field's date is in the goal, or on a page of the step. An instant may be on another day in the local time zone.
func (st *step) isKnownDate(v Value, f field) bool {
	day, isDate := dayOf(f.value)
	days := []time.Time{day}
	if instant, err := time.Parse(time.RFC3339, f.value); err == nil {
		days = append(days, instant.Local())
	}
	return isDate && slices.ContainsFunc(days, func(day time.Time) bool {
		date := day.Format(time.DateOnly)
		if slices.Contains(v.From, inGoal) {
			return finderOf(date).in(st.Goal)
		}
		return slices.ContainsFunc(st.readablePages(), func(page browser.Snapshot) bool { return countShown(page, date) > 0 })
	})
}
