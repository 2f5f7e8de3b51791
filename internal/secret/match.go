package secret

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/placeholder"
)

// minEncodedLength keeps a short piece of base64 from matching ordinary words.
const minEncodedLength = 6

// A pattern matches a value character by character, each in any of its spellings.
// Encoders disagree on which characters they escape, so whole encoded strings would not do.
type pattern struct {
	value       string
	replacement string
}

func compile(name, value string) []pattern {
	replacement := placeholder.Of(name)
	// The placeholder matches itself, so that redacting twice changes nothing.
	values := []string{replacement, value}
	if trimmed := strings.TrimSpace(value); len(trimmed) >= minLength {
		values = append(values, trimmed)
	}
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		for _, form := range base64Forms(encoding, value) {
			if len(form) >= minEncodedLength {
				values = append(values, form)
			}
		}
	}
	slices.Sort(values)
	var patterns []pattern
	for _, v := range slices.Compact(values) {
		patterns = append(patterns, pattern{v, replacement})
	}
	return patterns
}

// base64Forms gives the value encoded alone, and the part that it alone decides at each offset in a longer text.
func base64Forms(encoding *base64.Encoding, value string) []string {
	whole := encoding.EncodeToString([]byte(value))
	forms := []string{whole, strings.TrimRight(whole, "=")}
	for offset := range 3 {
		encoded := encoding.EncodeToString(append(make([]byte, offset), value...))
		forms = append(forms, encoded[(offset*8+5)/6:(offset+len(value))*8/6])
	}
	return forms
}

var asciiSpellings = func() (table [utf8.RuneSelf][]string) {
	for c := range table {
		table[c] = spell(string(rune(c)))
	}
	return table
}()

func spellings(char string) []string {
	if char[0] < utf8.RuneSelf {
		return asciiSpellings[char[0]]
	}
	return spell(char)
}

// spell lists the ways in which URLs, JSON and HTML write one character.
func spell(char string) []string {
	r, _ := utf8.DecodeRuneInString(char)
	if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
		return []string{char}
	}
	forms := append([]string{char, fmt.Sprintf("&#%d;", r), fmt.Sprintf("&#%03d;", r)}, specialSpellings(r)...)
	for _, hex := range []string{"x", "X"} {
		var percent, unicode string
		for _, b := range []byte(char) {
			percent += fmt.Sprintf("%%%02"+hex, b)
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			unicode += fmt.Sprintf(`\u%04`+hex, unit)
		}
		// A URL inside a URL, or JSON inside JSON, is escaped twice.
		forms = append(forms, percent, strings.ReplaceAll(percent, "%", "%25"),
			unicode, strings.ReplaceAll(unicode, `\`, `\\`), fmt.Sprintf("&#x%"+hex+";", r))
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

func specialSpellings(r rune) []string {
	switch r {
	case ' ':
		return []string{"+", "%2B", "&nbsp;"}
	case '"':
		return []string{`\"`, `\\\"`, "&quot;", "%5C%22"}
	case '\\':
		return []string{`\\`, `\\\\`, "%5C%5C"}
	case '/':
		return []string{`\/`}
	case '\'':
		return []string{`\'`, "&apos;"}
	case '&':
		return []string{"&amp;"}
	case '<':
		return []string{"&lt;"}
	case '>':
		return []string{"&gt;"}
	case '\n':
		return []string{`\n`, "\r\n", `\r\n`, "%0D%0A"}
	case '\r':
		return []string{`\r`}
	case '\t':
		return []string{`\t`}
	}
	return nil
}

// match returns the length of the longest match at the start of text, and whether more text could make a longer one.
func (p pattern) match(text string) (length int, open bool) {
	var a, b [4]int
	ends, next := append(a[:0], 0), b[:0]
	for rest := p.value; rest != ""; {
		_, size := utf8.DecodeRuneInString(rest)
		for _, form := range spellings(rest[:size]) {
			for _, at := range ends {
				if !strings.HasPrefix(text[at:], form) {
					open = open || strings.HasPrefix(form, text[at:])
				} else if !slices.Contains(next, at+len(form)) {
					next = append(next, at+len(form))
				}
			}
		}
		if len(next) == 0 {
			return 0, open
		}
		ends, next, rest = next, ends[:0], rest[size:]
	}
	return slices.Max(ends), open
}

// A matcher holds the patterns by the bytes that they can start with.
type matcher [256][]pattern

func (m *matcher) add(patterns []pattern) {
	for _, p := range patterns {
		_, size := utf8.DecodeRuneInString(p.value)
		var seen [256]bool
		for _, form := range spellings(p.value[:size]) {
			if !seen[form[0]] {
				seen[form[0]] = true
				m[form[0]] = append(m[form[0]], p)
			}
		}
	}
}

// replace redacts text. Unless it is final, the tail from which a match could still grow is held back.
func (m *matcher) replace(text string, final bool) (clean, held string) {
	var out strings.Builder
	copied, at := 0, 0
	for at < len(text) {
		length, replacement, open := m.longest(text[at:])
		if open && !final {
			break
		}
		if length == 0 {
			at++
			continue
		}
		out.WriteString(text[copied:at])
		out.WriteString(replacement)
		at += length
		copied = at
	}
	if copied == 0 {
		return text[:at], text[at:]
	}
	return out.String() + text[copied:at], text[at:]
}

func (m *matcher) longest(text string) (length int, replacement string, open bool) {
	for _, p := range m[text[0]] {
		n, more := p.match(text)
		open = open || more
		if n > length {
			length, replacement = n, p.replacement
		}
	}
	return length, replacement, open
}
