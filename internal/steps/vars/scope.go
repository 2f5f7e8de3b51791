package vars

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// minFresh is the shortest saved value that is taken for itself wherever it turns up.
const minFresh = 3

// Check says what is wrong with a name, given the variables and secrets that exist where it is used.
func Check[V any](name string, known map[string]V, secrets []string) error {
	if variable, ok := strings.CutPrefix(name, "env:"); ok {
		_, err := fromEnvironment(variable)
		return err
	}
	if key, ok := strings.CutPrefix(name, "totp:"); ok {
		if !slices.Contains(secrets, key) {
			return fmt.Errorf("${%.60s} needs the secret %.60s: add it to secrets", name, key)
		}
		return nil
	}
	if _, ok := known[name]; ok || slices.Contains(secrets, name) || slices.Contains(Builtins, name) || dated.MatchString(name) {
		return nil
	}
	if strings.HasPrefix(name, "today") || strings.HasPrefix(name, "now") {
		return fmt.Errorf("${%.60s} is not a date: write one such as ${today+3d}, ${today-1m:DD/MM/YYYY} or ${now+90min}", name)
	}
	all := slices.Concat(slices.Sorted(maps.Keys(known)), secrets, Builtins)
	if nearest := yamlfile.Nearest(name, all); nearest != "" {
		return fmt.Errorf("unknown name ${%.60s}: did you mean ${%s}?", name, nearest)
	}
	return fmt.Errorf("unknown name ${%.60s}: add it to vars or secrets, or write $${ for the two characters themselves", name)
}

// A Scope holds the values of one attempt at a test. A secret's value is its own name: the session fills it in.
type Scope struct {
	// now is what dates count from, and ahead how far the page's clock has been moved.
	now   time.Time
	ahead time.Duration
	// download is the value of ${download}, unless the test has given it one.
	download string
	secrets  *secret.Set
	values   map[string]string
	// fresh marks the values that differ from run to run.
	fresh map[string]bool
	// used has the latest value of every name that was asked for.
	used map[string]string
}

// NewScope returns a scope with new unique values, whose dates count from now.
func NewScope(now time.Time, secrets *secret.Set) *Scope {
	return &Scope{
		now: now, secrets: secrets, used: map[string]string{},
		values: map[string]string{unique: newUnique(), uniqueNumber: newUniqueNumber()},
		fresh:  map[string]bool{unique: true, uniqueNumber: true},
	}
}

// Define gives a name the value of a template.
func (s *Scope) Define(name, template string) (err error) {
	s.values[name], err = s.Expand(template)
	s.fresh[name] = slices.ContainsFunc(placeholder.Names(template), s.Fresh)
	return err
}

// Set gives a name a value.
func (s *Scope) Set(name, value string) { s.values[name] = value }

// Save gives a name a value that came from the app.
func (s *Scope) Save(name, value string) { s.values[name], s.fresh[name] = value, true }

// Defines reports whether the test has given a name a value.
func (s *Scope) Defines(name string) bool {
	_, ok := s.values[name]
	return ok
}

// SetDownload names the last file that was downloaded.
func (s *Scope) SetDownload(name string) { s.download = name }

// Began is the time that dates count from.
func (s *Scope) Began() time.Time { return s.now }

// ClockAhead is how far the page's time is ahead of the real one.
func (s *Scope) ClockAhead() time.Duration { return s.ahead }

// PageTime is the time that the page has now, in its zone.
func (s *Scope) PageTime() time.Time { return time.Now().Add(s.ahead).In(s.now.Location()) }

// MoveClock has dates follow the page's time.
func (s *Scope) MoveClock(by time.Duration) { s.now, s.ahead = s.now.Add(by), s.ahead+by }

// Fresh reports whether a name's value differs from run to run.
func (s *Scope) Fresh(name string) bool { return s.fresh[name] || strings.HasPrefix(name, "totp:") }

// Known lists the variables.
func (s *Scope) Known() []string { return slices.Sorted(maps.Keys(s.values)) }

// Expand fills in all but secrets.
func (s *Scope) Expand(template string) (string, error) { return placeholder.Expand(template, s.value) }

// Reveal fills in the secrets of an expanded text, for comparing it with what a page holds.
func (s *Scope) Reveal(text string) string {
	text, _ = s.secrets.Fill(text, nil)
	return text
}

func (s *Scope) value(name string) (value string, err error) {
	defer func() {
		if err == nil {
			s.used[name] = value
		}
	}()
	if value, ok := s.values[name]; ok {
		return value, nil
	}
	if name == "download" && s.download != "" {
		return s.download, nil
	}
	if err := Check(name, s.values, s.secrets.Names()); err != nil {
		return "", err
	}
	if value, ok := date(name, s.now); ok {
		return value, nil
	}
	switch kind, rest, _ := strings.Cut(name, ":"); kind {
	case "env":
		return fromEnvironment(rest)
	case "totp":
		if value, err = TOTP(s.Reveal(placeholder.Of(rest)), time.Now()); err != nil {
			return "", fmt.Errorf("${%s}: %w", name, err)
		}
		return value, nil
	}
	return placeholder.Of(name), nil
}

// Namer names the values that a step's text uses, and those that differ from run to run.
func (s *Scope) Namer(template string) Namer {
	n := Namer{Values: map[string]string{}, Secrets: s.secrets.Names()}
	for name, value := range s.values {
		if s.fresh[name] && len(value) >= minFresh {
			n.Values[name] = value
		}
	}
	for _, name := range placeholder.Names(template) {
		maps.DeleteFunc(n.Values, func(_, value string) bool { return value == s.used[name] })
		n.Values[name] = s.used[name]
	}
	return n
}

// WideNamer also names what earlier steps have used, since a write may carry what they typed.
func (s *Scope) WideNamer(template string) Namer {
	n := s.Namer(template)
	named := map[string]bool{}
	for _, value := range n.Values {
		named[value] = true
	}
	for _, name := range slices.Sorted(maps.Keys(s.used)) {
		if value := s.used[name]; len(value) >= minFresh && !named[value] {
			n.Values[name], named[value] = value, true
		}
	}
	return n
}
