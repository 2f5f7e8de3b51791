package secret

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/placeholder"
)

const (
	// minEncodedLength keeps a short piece of base64 from matching ordinary words.
	minEncodedLength = 6
	// shortPiece is the length from which the start of a secret is unlike other text, unless it is a word.
	shortPiece = 8
	// longPiece is the length from which any piece of a value is.
	longPiece = 16
	ellipsis  = "…"
)

// A pattern matches a value character by character, each in any of its spellings.
// Encoders disagree on which characters they escape, so whole encoded strings would not do.
type pattern struct {
	value       string
	replacement string
	// piece is the length from which the value's start counts as a match. With zero, only the whole value does.
	piece int
	// exact patterns are those of [Exact]. It takes a piece only of a declared secret, and only at the end of a text.
	exact, declared bool
	// echo patterns must end where a value does. An anchored one must begin the text.
	echo, anchored bool
}

// compile returns the patterns of an entry: the value itself, and what apps and encoders make of it.
func compile(e entry) []pattern {
	whole := pattern{value: e.Value, replacement: placeholder.Of(e.Name), piece: longPiece, exact: e.kind != learned}
	var patterns []pattern
	if e.kind == declared {
		whole.piece, whole.declared = tellingLength(e.Value), true
		patterns = slices.Concat(tails(whole), base64Tails(whole))
	}
	add := func(p pattern, value string) {
		p.value = value
		if !slices.Contains(patterns, p) {
			patterns = append(patterns, p)
		}
	}
	add(whole, e.Value)
	if trimmed := strings.TrimSpace(e.Value); len(trimmed) >= minLength {
		add(whole, trimmed)
	}
	if e.kind == declared && len(e.Value) >= longPiece { // as a style sheet or a slug has it
		otherCase := pattern{replacement: whole.replacement, piece: max(whole.piece, longPiece)}
		add(otherCase, strings.ToLower(e.Value))
		add(otherCase, strings.ToUpper(e.Value))
	}
	encoded := pattern{replacement: whole.replacement, piece: longPiece, exact: whole.exact}
	for _, form := range slices.Concat(base64Forms(base64.StdEncoding, e.Value), base64Forms(base64.URLEncoding, e.Value)) {
		if len(form) >= minEncodedLength {
			add(encoded, form)
		}
	}
	return patterns
}

var (
	leadingOrigin = regexp.MustCompile(`^\w+://[^/@]*/`)
	leadingWords  = regexp.MustCompile(`^[A-Z]?[a-z ]*`)
)

// tellingLength is the length of the shortest start of a value that other text does not hold by chance.
// The "password" of "password123" is no such start, nor is the host of a secret URL.
func tellingLength(value string) int {
	origin := len(leadingOrigin.FindString(value))
	words := len(leadingWords.FindString(value[origin:]))
	return origin + min(max(shortPiece, words+1), longPiece)
}

// tails returns the patterns for a secret whose start has been cut off.
func tails(whole pattern) (patterns []pattern) {
	seen := map[string]bool{}
	for at := len(leadingOrigin.FindString(whole.value)) + 1; at+longPiece <= len(whole.value); at++ {
		tail := whole.value[at:]
		if !utf8.RuneStart(tail[0]) || seen[tail[:longPiece]] {
			continue
		}
		seen[tail[:longPiece]] = true
		patterns = append(patterns, pattern{value: tail, replacement: ellipsis + whole.replacement, piece: longPiece})
	}
	return patterns
}

// base64Tails returns the patterns for a secret's base64 whose start has been cut off, or stands on an earlier line.
func base64Tails(whole pattern) (patterns []pattern) {
	seen := map[string]bool{}
	for _, form := range slices.Concat(base64Forms(base64.StdEncoding, whole.value), base64Forms(base64.URLEncoding, whole.value)) {
		for at := 1; at+longPiece <= len(form); at++ {
			tail := form[at:]
			if !seen[tail[:longPiece]] {
				seen[tail[:longPiece]] = true
				patterns = append(patterns, pattern{value: tail, replacement: ellipsis + whole.replacement, piece: longPiece})
			}
		}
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

// A match says how far a text agrees with a pattern.
type match struct {
	length int  // in the text
	taken  int  // of the pattern's value
	open   bool // more text could make it longer
}

// match compares the pattern with the start of a text.
func (p *pattern) match(text string) (m match) {
	var a, b [4]int
	ends, next := append(a[:0], 0), b[:0]
	for m.taken < len(p.value) {
		_, size := utf8.DecodeRuneInString(p.value[m.taken:])
		for _, form := range spellings(p.value[m.taken : m.taken+size]) {
			for _, at := range ends {
				if !strings.HasPrefix(text[at:], form) {
					m.open = m.open || strings.HasPrefix(form, text[at:])
				} else if !slices.Contains(next, at+len(form)) {
					next = append(next, at+len(form))
				}
			}
		}
		if len(next) == 0 {
			break
		}
		ends, next = next, ends[:0]
		m.taken += size
	}
	m.length = slices.Max(ends)
	return m
}

// replace says what stands in for a match that the rest of a text follows, if it counts.
func (p *pattern) replace(m match, rest string, exact bool) (replacement string, counts bool) {
	switch {
	case m.taken == len(p.value):
		return p.replacement, !p.echo || endsValue(rest)
	case p.piece == 0 || m.taken < p.piece:
		return "", false
	case exact:
		return p.replacement, p.declared && rest == ""
	case strings.HasPrefix(rest, ellipsis):
		return p.replacement, true
	}
	return p.replacement + ellipsis, true
}
