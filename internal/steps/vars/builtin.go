package vars

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	unique       = "unique"
	uniqueNumber = "unique_number"
)

// Builtins are the names that every test has, besides dates and the env: and totp: forms.
var Builtins = []string{unique, uniqueNumber, "today", "now"}

// newUnique has no digits, so that nothing takes it for a generated id, and no vowels, so that it spells no word.
func newUnique() string {
	const letters = "bcdfghjkmnpqrstvwxz"
	word := make([]byte, 10)
	for i := range word {
		word[i] = letters[rand.N(len(letters))]
	}
	return string(word)
}

func newUniqueNumber() string { return strconv.Itoa(1e8 + rand.N(int(9e8))) }

var (
	dated     = regexp.MustCompile(`^(today|now)((?:\s*[+-]\s*\d{1,5}(?:min|[hdwmy]))*)\s*(?::(.+))?$`)
	shift     = regexp.MustCompile(`([+-])\s*(\d+)(\w+)`)
	dateToken = regexp.MustCompile(`\[[^\]]*\]|YYYY|YY|MMMM|MMM|MM|M|DD|D|dddd|ddd|HH|hh|h|mm|ss|A`)
	layouts   = map[string]string{
		"YYYY": "2006", "YY": "06", "MMMM": "January", "MMM": "Jan", "MM": "01", "M": "1", "DD": "02", "D": "2",
		"dddd": "Monday", "ddd": "Mon", "HH": "15", "hh": "03", "h": "3", "mm": "04", "ss": "05", "A": "PM",
	}
)

// date reads a name such as today+3d or now-1h:HH:mm.
func date(name string, at time.Time) (text string, isDate bool) {
	parts := dated.FindStringSubmatch(name)
	if parts == nil {
		return "", false
	}
	for _, by := range shift.FindAllStringSubmatch(parts[2], -1) {
		n, _ := strconv.Atoi(by[1] + by[2]) // the pattern admits only short numbers
		at = move(at, n, by[3])
	}
	format := cmp.Or(parts[3], map[string]string{"today": "YYYY-MM-DD", "now": "YYYY-MM-DDTHH:mm"}[parts[1]])
	return dateToken.ReplaceAllStringFunc(format, func(token string) string {
		if layout, ok := layouts[token]; ok {
			return at.Format(layout)
		}
		return strings.Trim(token, "[]")
	}), true
}

func move(at time.Time, n int, unit string) time.Time {
	switch unit {
	case "min":
		return at.Add(time.Duration(n) * time.Minute)
	case "h":
		return at.Add(time.Duration(n) * time.Hour)
	case "d":
		return at.AddDate(0, 0, n)
	case "w":
		return at.AddDate(0, 0, 7*n)
	case "y":
		n *= 12
	}
	moved := at.AddDate(0, n, 0)
	if moved.Day() != at.Day() { // a month after January 31 is the end of February
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

// fromEnvironment reads NAME or NAME:-default.
func fromEnvironment(text string) (string, error) {
	name, fallback, hasFallback := strings.Cut(text, ":-")
	if value := os.Getenv(name); value != "" || hasFallback {
		return cmp.Or(value, fallback), nil
	}
	return "", fmt.Errorf("the environment variable %.60s is not set: set it, or give a default as ${env:%.60[1]s:-value}", name)
}
