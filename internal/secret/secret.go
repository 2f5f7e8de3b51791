// Package secret fills in values that only a page may see, and takes them out of everything else.
package secret

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/placeholder"
)

const (
	minLength       = 3 // a card's security code; anything shorter would be found in every text
	maxLength       = 16 << 10
	minHiddenLength = 6
	maxHidden       = 256
)

// Secret is a value that is typed as ${Name}.
type Secret struct {
	Name    string
	Value   string
	Origins []string // where it may be typed, besides the app
}

// Set is a collection of secrets, safe for concurrent use. The zero value is empty, and a nil Set redacts nothing.
type Set struct {
	mu      sync.Mutex
	named   []entry // a name's newest value comes last; the older ones stay redacted
	hidden  []entry
	matcher atomic.Pointer[matcher]
}

type entry struct {
	Secret
	patterns []pattern
	withheld bool // redacted and masked, but not filled in
}

func newEntry(s Secret) entry { return entry{Secret: s, patterns: compile(s.Name, s.Value)} }

// Add makes a secret available to Fill. A second value for a name replaces the first, which stays redacted.
func (s *Set) Add(secret Secret) error {
	switch {
	case !placeholder.IsEnvName(secret.Name):
		return fmt.Errorf("%q cannot name a secret: give the name of an environment variable (letters, digits and _), not its value", nameOnly(secret.Name))
	case secret.Value == "":
		return fmt.Errorf("secret %s has no value: set the environment variable %[1]s", secret.Name)
	case utf8.RuneCountInString(secret.Value) < minLength:
		return fmt.Errorf("secret %s is shorter than %d characters, too short to be told from other text", secret.Name, minLength)
	case len(secret.Value) > maxLength:
		return fmt.Errorf("secret %s is longer than %d bytes", secret.Name, maxLength)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.named = slices.DeleteFunc(s.named, func(e entry) bool { return e.Name == secret.Name && e.Value == secret.Value })
	s.named = append(s.named, newEntry(secret))
	s.rebuild()
	return nil
}

// nameOnly keeps the value of a mistaken NAME=value out of a message.
func nameOnly(name string) string {
	if before, _, found := strings.Cut(name, "="); found {
		return before + "=…"
	}
	return name
}

// Hide redacts a value, such as a key or a cookie, without offering it to Fill.
// A value too short to be told from other text is ignored.
func (s *Set) Hide(name, value string) {
	if len(value) < minHiddenLength || len(value) > maxLength {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.ContainsFunc(s.hidden, func(e entry) bool { return e.Value == value }) {
		return
	}
	if len(s.hidden) >= maxHidden {
		// A page can mint cookies without end. The first half, which holds the operator's keys, stays.
		s.hidden = slices.Delete(s.hidden, maxHidden/2, maxHidden/2+1)
	}
	s.hidden = append(s.hidden, newEntry(Secret{Name: name, Value: value}))
	s.rebuild()
}

// HideURLPassword hides the password in an address such as http://ada:sesame@app, unless that is a secret's name.
func (s *Set) HideURLPassword(address string) {
	if u, err := url.Parse(address); err == nil {
		if password, _ := u.User.Password(); !placeholder.In(password) {
			s.Hide("HTTP_PASSWORD", password)
		}
	}
}

func (s *Set) rebuild() {
	m := new(matcher)
	for _, e := range slices.Concat(s.named, s.hidden) {
		m.add(e.patterns)
	}
	s.matcher.Store(m)
}

// Only returns an independent set that redacts and masks all that s does, but fills in only the given names.
func (s *Set) Only(names []string) *Set {
	only := new(Set)
	if s == nil {
		return only
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	only.named, only.hidden = slices.Clone(s.named), slices.Clone(s.hidden)
	for i, e := range only.named {
		only.named[i].withheld = e.withheld || !slices.Contains(names, e.Name)
	}
	only.rebuild()
	return only
}

// HideAllOf hides what another set has come to hide.
func (s *Set) HideAllOf(other *Set) {
	other.mu.Lock()
	hidden := slices.Clone(other.hidden)
	other.mu.Unlock()
	for _, e := range hidden {
		s.Hide(e.Name, e.Value)
	}
}

// Names lists the secrets that can be filled in, sorted.
func (s *Set) Names() []string {
	return s.collect(func(e entry) (string, bool) { return e.Name, !e.withheld })
}

// PlaceholderOf returns the placeholder that is filled in with this value, or "" if there is none.
func (s *Set) PlaceholderOf(value string) string {
	for _, name := range s.Names() {
		if filled, _ := s.Fill(placeholder.Of(name), nil); filled == value {
			return placeholder.Of(name)
		}
	}
	return ""
}

// Values lists the values that pictures must not show.
func (s *Set) Values() []string {
	return s.collect(func(e entry) (string, bool) { return e.Value, true })
}

func (s *Set) collect(field func(entry) (string, bool)) []string {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var all []string
	for _, e := range s.named {
		if text, ok := field(e); ok {
			all = append(all, text)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Fill replaces each ${NAME} of the set with its value and reports which secrets it used.
// Any other ${…} is plain text. A non-nil escape is applied to each value.
func (s *Set) Fill(text string, escape func(string) string) (filled string, used []Secret) {
	s.mu.Lock()
	defer s.mu.Unlock()
	filled = placeholder.Fill(text, func(name string) (string, bool) {
		for _, e := range slices.Backward(s.named) {
			if e.Name != name || e.withheld {
				continue
			}
			used = append(used, e.Secret)
			if escape != nil {
				return escape(e.Value), true
			}
			return e.Value, true
		}
		return "", false
	})
	return filled, used
}

// Redact turns every value, plain or URL-, JSON-, HTML- or base64-encoded, back into ${NAME}.
func (s *Set) Redact(text string) string {
	clean, _ := s.scan(text, true)
	return clean
}

// RedactPrefix redacts text of which more is to come. It holds back, as it was given,
// the tail that may yet turn out to be the start of a value.
func (s *Set) RedactPrefix(text string) (safe, held string) { return s.scan(text, false) }

// RedactError returns an error with a redacted message that still matches what err matches.
func (s *Set) RedactError(err error) error {
	if err == nil {
		return nil
	}
	if clean := s.Redact(err.Error()); clean != err.Error() {
		return WithMessage(err, clean)
	}
	return err
}

// WithMessage returns an error that matches what err matches, and says only the message.
func WithMessage(err error, message string) error { return redactedError{message, err} }

type redactedError struct {
	message string
	cause   error
}

func (e redactedError) Error() string { return e.message }
func (e redactedError) Unwrap() error { return e.cause }

func (s *Set) scan(text string, final bool) (clean, held string) {
	if s == nil || s.matcher.Load() == nil {
		return text, ""
	}
	return s.matcher.Load().replace(text, final)
}
