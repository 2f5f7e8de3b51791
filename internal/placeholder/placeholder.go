// Package placeholder reads the ${NAME} in settings, actions and test files.
//
// There are two readings. In a template, which a person wrote in a test file, every ${ opens a name and $${ stands
// for the two characters themselves: see [Expand]. In any other text only known names count: see [Fill].
package placeholder

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// MaxText is the longest that a template may become, in bytes.
const MaxText = 1 << 20

const (
	open    = "${"
	escaped = "$${"
)

// Pattern is a regular expression for a placeholder with a plain name.
const Pattern = `\$\{\w+\}`

var closed = regexp.MustCompile(`\$\{[^{}]*\}`)

// Of is how a name is written.
func Of(name string) string { return open + name + "}" }

// In reports whether a text may hold a placeholder.
func In(text string) bool { return strings.Contains(text, open) }

// Starts reports whether a text begins with one.
func Starts(text string) bool { return strings.HasPrefix(text, open) }

// Count is the most placeholders that a text may hold.
func Count(text string) int { return strings.Count(text, open) }

// Fill replaces each ${NAME} for which value has one. All else is plain text.
func Fill(text string, value func(name string) (string, bool)) string {
	if !In(text) {
		return text
	}
	return closed.ReplaceAllStringFunc(text, func(found string) string {
		if filled, known := value(found[len(open) : len(found)-1]); known {
			return filled
		}
		return found
	})
}

// Escape turns a text into a template that stands for itself, except that the given names are still filled in.
func Escape(text string, keep []string) string {
	var pairs []string
	for _, name := range keep {
		pairs = append(pairs, Of(name), Of(name))
	}
	return strings.NewReplacer(append(pairs, open, escaped)...).Replace(text)
}

var encoded = regexp.MustCompile(`(?i)(?:\$|%24)%7B(\w+)%7D`)

// RestoreInURL undoes the percent-encoding that placeholders get when a URL is parsed and written again.
func RestoreInURL(address string) string { return encoded.ReplaceAllString(address, "$${$1}") }

// Expand replaces each ${NAME} of a template with what value gives for it, and $${ with ${.
func Expand(template string, value func(name string) (string, error)) (string, error) {
	return rewrite(template, open, value)
}

// Substitute replaces only the given names. What it returns is still a template.
func Substitute(template string, values map[string]string) (string, error) {
	return rewrite(template, escaped, func(name string) (string, error) {
		if value, ok := values[name]; ok {
			return value, nil
		}
		return Of(name), nil
	})
}

// Names lists the names that a template uses, up to its first fault.
func Names(template string) (names []string) {
	_, _ = Expand(template, func(name string) (string, error) { // faults are reported when the file is read
		names = append(names, name)
		return "", nil
	})
	return names
}

// rewrite writes literal in place of each $${.
func rewrite(template, literal string, value func(string) (string, error)) (string, error) {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(template, open)
		if !found {
			return out.String() + template, nil
		}
		if plain, isEscape := strings.CutSuffix(before, "$"); isEscape {
			out.WriteString(plain + literal)
			template = rest
			continue
		}
		name, after, isClosed := strings.Cut(rest, "}")
		if !isClosed {
			return "", errors.New("a ${ is never closed: add the }, or write $${ for the two characters themselves")
		}
		filled, err := value(strings.TrimSpace(name))
		if err != nil {
			return "", err
		}
		out.WriteString(before + filled)
		if out.Len() > MaxText {
			return "", fmt.Errorf("with its values filled in, the text is longer than %d MB", MaxText>>20)
		}
		template = after
	}
}
