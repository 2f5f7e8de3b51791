package drive

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// A segmented input is typed in parts, such as a month, a day and a year.
type segmented struct {
	// layout is that of its value, without seconds.
	layout string
	// orders are the ways in which a browser may want the parts, by its language. A tab ends a year.
	orders []string
	// parts is the most that it can have.
	parts int
}

var segmentedInputs = map[string]segmented{
	"date":           {time.DateOnly, []string{"01022006", "02012006", "2006\t0102"}, 3},
	"time":           {"15:04", []string{"0304PM", "1504"}, 5},
	"datetime-local": {"2006-01-02T15:04", []string{"01022006\t0304PM", "02012006\t1504", "2006\t01021504"}, 8},
	"month":          {"2006-01", []string{"01\t2006", "2006\t01"}, 2},
	"week":           {parts: 2},
}

func isSegmented(e browser.Element) bool { return segmentedInputs[e.InputType].parts > 0 }

// parse reads a value, which may have seconds if it has a time.
func (s segmented) parse(value string) (time.Time, error) {
	value = strings.Replace(value, " ", "T", 1)
	if strings.Count(value, ":") == 2 {
		return time.Parse(s.layout+":05", value)
	}
	return time.Parse(s.layout, value)
}

// secondsOf returns the layout of the parts that a field has after its minutes. Its step or its value gives it those.
func secondsOf(e browser.Element) string {
	step, _ := strconv.ParseFloat(e.Attributes["step"], 64) // none is a minute
	switch {
	case e.InputType != "time" && e.InputType != "datetime-local":
		return ""
	case math.Mod(step, 1) != 0 || strings.Contains(e.Value, "."):
		return "05.000"
	case math.Mod(step, 60) != 0 || strings.Count(e.Value, ":") == 2 && !strings.HasSuffix(e.Value, ":00"):
		return "05"
	}
	return ""
}

// keystrokes returns what to type for a value, in each order that a browser may want.
func keystrokes(e browser.Element, value string) ([]string, error) {
	input, seconds := segmentedInputs[e.InputType], secondsOf(e)
	if e.InputType == "week" {
		year, week, ok := strings.Cut(value, "-W")
		if !ok {
			return nil, fmt.Errorf("%q is not a value for a week field: write it like 2027-W05", value)
		}
		return []string{week + year}, nil
	}
	at, err := input.parse(value)
	if err != nil {
		example := time.Date(2027, 1, 31, 14, 30, 0, 0, time.UTC).Format(input.layout)
		return nil, fmt.Errorf("%q is not a value for a %s field: write it like %s", value, e.InputType, example)
	}
	if seconds == "" && at.Second() != 0 {
		return nil, verdict.Errorf("%s has no seconds", e).WithHint("leave them out").ForGood()
	}
	var all []string
	for _, order := range input.orders {
		// A year that cannot have more than four digits ends by itself.
		if year, _, _ := strings.Cut(e.Attributes["max"], "-"); len(year) == len("2006") {
			order = strings.Replace(order, "2006\t", "2006", 1)
		}
		keys := at.Format(strings.Replace(order, "04", "04"+seconds, 1))
		all = append(all, strings.TrimSuffix(strings.ReplaceAll(keys, ".", ""), "M")) // the A or P is enough
	}
	return all, nil
}

func (s segmented) same(a, b string) bool {
	timeA, errA := s.parse(a)
	timeB, errB := s.parse(b)
	return a == b || errA == nil && errB == nil && timeA.Equal(timeB)
}

func (d Driver) fillSegments(ctx context.Context, s Search, e browser.Element, value string) error {
	const firstPart = 4 // pixels from the left edge, well away from the picker's button
	input := segmentedInputs[e.InputType]
	toFirstPart := func() error {
		if err := d.Page.ActOn(ctx, e, page.Click(actions.Point{X: max(0, e.Box.Min.X) + firstPart, Y: e.Point.Y})); err != nil {
			return err
		}
		return d.pressEach(ctx, slices.Repeat([]string{"ArrowLeft"}, input.parts-1))
	}
	if value == "" {
		if err := toFirstPart(); err != nil {
			return err
		}
		// A form is not sent with a date of which only some parts are empty.
		return d.pressEach(ctx, slices.Repeat([]string{"Backspace", "ArrowRight"}, input.parts))
	}
	orders, err := keystrokes(e, value)
	if err != nil {
		return err
	}
	held := e.Value
	for _, keys := range orders {
		if err := toFirstPart(); err != nil {
			return err
		}
		if err := d.Page.Act(ctx, page.Type(keys)); err != nil {
			return err
		}
		// A field that is gone has taken its value.
		now, err := d.again(e, s).One(ctx)
		if err != nil || input.same(now.Value, value) {
			return nil
		}
		if held = now.Value; now.Point != nil {
			e = now // the page may have drawn it anew
		}
	}
	return verdict.Errorf("%s did not take the value", e).Versus(value, held)
}
