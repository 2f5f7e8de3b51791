package spec

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// Mock answers requests in the app's place.
type Mock struct {
	Request   string            `yaml:"request,short" doc:"A method and an address, such as GET /api/rates; * stands for part of a segment, ** for anything."`
	Operation string            `yaml:"operation" doc:"Only this GraphQL operation."`
	JSON      *yamlfile.Node    `yaml:"json" doc:"An answer in JSON."`
	Body      string            `yaml:"body" doc:"An answer as it is."`
	File      string            `yaml:"file" doc:"A file that holds the answer, from this file's folder."`
	Status    *int              `yaml:"status" doc:"The answer's status. By default 200."`
	Headers   map[string]string `yaml:"headers" doc:"The answer's headers."`
	Delay     time.Duration     `yaml:"delay" doc:"How long the answer is held back, such as 2s. Later steps go on meanwhile."`
	Times     *int              `yaml:"times" doc:"How many requests it answers. By default all."`
	Abort     bool              `yaml:"abort" doc:"The request fails, as if the network were down."`
}

func (m Mock) check() error {
	bodies := count(m.JSON != nil, m.Body != "", m.File != "")
	switch {
	case bodies > 1:
		return errors.New("an answer has one body: keep one of json, body and file")
	case m.Abort && (bodies > 0 || m.Status != nil || m.Headers != nil):
		return fault{"abort", errors.New("an aborted request gets no answer: leave out its body, status and headers")}
	case m.Status != nil && (*m.Status < 200 || *m.Status > 599):
		return fault{"status", errors.New("the status must be from 200 to 599")}
	case m.Times != nil && *m.Times < 1:
		return fault{"times", errors.New("times must be at least 1")}
	}
	for name, value := range m.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return fault{"headers", fmt.Errorf("the header %.60q cannot be sent: its name must be one word, and its value one line", name)}
		}
	}
	return checkRoute("request", m.Request)
}

// Script runs JavaScript in the page.
type Script struct {
	Code   string         `yaml:"code,short" doc:"An expression, statements or a function. A promise is awaited, and an exception fails the step."`
	Save   string         `yaml:"save" doc:"The name under which later steps use its value."`
	Equals *yamlfile.Node `yaml:"equals" doc:"What its value must be. An object may have more fields."`
}

func (s Script) check() error { return need(s.Code, "the script") }

// Clock moves the page's time.
type Clock struct {
	To string `yaml:"to,short" doc:"How far to move on, such as +30min, or a time such as 2027-01-31T09:00. Timers that fall due fire."`
}

func (c Clock) check() error {
	if placeholder.In(c.To) {
		return nil
	}
	if _, err := ReadClock(c.To, time.Now()); err != nil {
		return fault{"to", err}
	}
	return nil
}

// maxClockYears keeps the distance between two times within a [time.Duration].
const maxClockYears = 200

var (
	clockShift   = regexp.MustCompile(`^([+-])((?:\d{1,7}(?:\.\d+)?(?:ms|s|min|h|d|w))+)$`)
	clockAmount  = regexp.MustCompile(`([\d.]+)([a-z]+)`)
	clockUnits   = map[string]time.Duration{"ms": time.Millisecond, "s": time.Second, "min": time.Minute, "h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour}
	clockLayouts = []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}
)

// ReadClock reads a time, which without an offset is in now's zone, or a distance from now.
func ReadClock(text string, now time.Time) (time.Time, error) {
	const hoursInRange = maxClockYears * 365 * 24
	tooFar := fmt.Errorf("%.60q is more than %d years away", text, maxClockYears)
	if parts := clockShift.FindStringSubmatch(strings.ToLower(strings.ReplaceAll(text, " ", ""))); parts != nil {
		var nanoseconds float64
		for _, amount := range clockAmount.FindAllStringSubmatch(parts[2], -1) {
			n, _ := strconv.ParseFloat(parts[1]+amount[1], 64) // the pattern admits only numbers
			nanoseconds += n * float64(clockUnits[amount[2]])
		}
		if math.Abs(nanoseconds/float64(time.Hour)) > hoursInRange {
			return now, tooFar
		}
		return now.Add(time.Duration(nanoseconds)), nil
	}
	for _, layout := range clockLayouts {
		at, err := time.ParseInLocation(layout, strings.Replace(strings.TrimSpace(text), " ", "T", 1), now.Location())
		if err == nil && at.Sub(now).Abs().Hours() > hoursInRange {
			return now, tooFar
		} else if err == nil {
			return at, nil
		}
	}
	return now, fmt.Errorf("%.60q is no time: write one such as 2027-01-31T09:00, or a distance such as +30min (with ms, s, min, h, d or w)", text)
}
