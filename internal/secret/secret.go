// Package secret fills in values that only a page may see, and takes them out of everything else.
package secret

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/placeholder"
)

const (
	minLength = 3 // a card's security code; anything shorter would be found in every text
	maxLength = 16 << 10
)

// Secret is a value that is typed as ${Name}.
type Secret struct {
	Name    string
	Value   string
	Origins []string // where it may be typed, besides the app
}

// Set is a collection of secrets, safe for concurrent use. The zero value is empty, and a nil Set knows no values.
type Set struct {
	mu      sync.RWMutex
	secrets []entry // a name's newest value comes last; the older ones stay redacted
	hidden  hiddenValues
	index   *index // of all the entries; nil if there have been none
}

// A kind says how a value came to be known.
type kind int

const (
	declared   kind = iota // the operator offers it for typing
	configured             // the operator gave it, as a key or a password
	typed                  // a person typed it into a password field
	credential             // the page sent it as a cookie or an Authorization header
	learned                // it was seen in a field such as access_token, or as the echo of a key
)

type entry struct {
	Secret
	kind     kind
	source   string // the cookie or field that it came from
	patterns []pattern
	withheld bool // redacted and masked, but not filled in
}

// Add makes a secret available to Fill. A second value for a name replaces the first, which stays redacted.
// A one-line value loses the line break that a file left at its end, since typing that would submit the form.
func (s *Set) Add(secret Secret) error {
	if line := strings.TrimRight(secret.Value, "\r\n"); !strings.Contains(line, "\n") {
		secret.Value = line
	}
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
	added := entry{Secret: secret, kind: declared}
	added.patterns = compile(added)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.secrets = slices.DeleteFunc(s.secrets, func(e entry) bool { return e.Name == secret.Name && e.Value == secret.Value })
	s.secrets = append(s.secrets, added)
	s.reindex()
	return nil
}

// nameOnly keeps the value of a mistaken NAME=value out of a message.
func nameOnly(name string) string {
	if before, _, found := strings.Cut(name, "="); found {
		return before + "=…"
	}
	return name
}

func (s *Set) reindex() {
	s.index = newIndex()
	for _, e := range slices.Concat(s.secrets, s.hidden.entries) {
		s.index.add(e)
	}
}

// Only returns an independent set that redacts and masks all that s does, but fills in only the given names.
func (s *Set) Only(names []string) *Set {
	only := new(Set)
	if s == nil {
		return only
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, e := range s.secrets {
		e.withheld = e.withheld || !slices.Contains(names, e.Name)
		only.secrets = append(only.secrets, e)
	}
	for _, e := range s.hidden.entries {
		only.hidden.add(e)
	}
	only.reindex()
	return only
}

// Names lists the secrets that can be filled in, sorted.
func (s *Set) Names() []string {
	return s.collect(func(e entry) (string, bool) { return e.Name, e.kind == declared && !e.withheld })
}

// Values lists the values that pictures must not show.
func (s *Set) Values() []string {
	return s.collect(func(e entry) (string, bool) { return e.Value, e.kind == declared || e.kind == typed })
}

func (s *Set) collect(field func(entry) (string, bool)) []string {
	if s == nil {
		return nil
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	var all []string
	for _, entries := range [][]entry{s.secrets, s.hidden.entries} {
		for _, e := range entries {
			if text, ok := field(e); ok {
				all = append(all, text)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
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

// Fill replaces each ${NAME} of the set with its value and reports which secrets it used.
// Any other ${…} is plain text. A non-nil escape is applied to each value.
func (s *Set) Fill(text string, escape func(string) string) (filled string, used []Secret) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	filled = placeholder.Fill(text, func(name string) (string, bool) {
		for _, e := range slices.Backward(s.secrets) {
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
