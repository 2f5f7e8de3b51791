package secret

import (
	"strings"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/placeholder"
)

const keyLength = 4

// An index finds the patterns that can start at a place in a text, however many there are.
type index struct {
	// byKey has those that start with keyLength letters or digits, and byByte the others, under each byte that they can start with.
	byKey  map[string][]*pattern
	byByte [256][]*pattern
	// keyStarts spares most bytes of a text the look into byKey.
	keyStarts [256]bool
	names     map[string]bool
}

func newIndex() *index { return &index{byKey: map[string][]*pattern{}, names: map[string]bool{}} }

func keyOf(value string) (key string, ok bool) {
	for i := range keyLength {
		if i == len(value) || !isAlphanumeric(value[i]) {
			return "", false
		}
	}
	return value[:keyLength], true
}

func (x *index) add(e entry) {
	if !x.names[e.Name] { // the placeholder matches itself, so that redacting twice changes nothing
		x.names[e.Name] = true
		x.addPattern(&pattern{value: placeholder.Of(e.Name), replacement: placeholder.Of(e.Name), exact: true})
	}
	for i := range e.patterns {
		x.addPattern(&e.patterns[i])
	}
}

func (x *index) addPattern(p *pattern) {
	if key, ok := keyOf(p.value); ok {
		x.byKey[key], x.keyStarts[key[0]] = append(x.byKey[key], p), true
		return
	}
	_, size := utf8.DecodeRuneInString(p.value)
	var seen [256]bool
	for _, form := range spellings(p.value[:size]) {
		if !seen[form[0]] {
			seen[form[0]] = true
			x.byByte[form[0]] = append(x.byByte[form[0]], p)
		}
	}
}

// A scan is one pass over a text.
type scan struct {
	*index
	text  string
	exact bool // see [Exact]
	more  bool // more text is to come, so the tail from which a match could still grow is held back
}

func (s scan) replace() (clean, held string) {
	var out strings.Builder
	copied, at := 0, 0
	for at < len(s.text) {
		if c := s.text[at]; !s.keyStarts[c] && s.byByte[c] == nil {
			at++
			continue
		}
		length, replacement, open := s.longest(at)
		if open && s.more {
			break
		}
		if length == 0 {
			at++
			continue
		}
		out.WriteString(s.text[copied:at])
		out.WriteString(replacement)
		at += length
		copied = at
	}
	if copied == 0 {
		return s.text[:at], s.text[at:]
	}
	return out.String() + s.text[copied:at], s.text[at:]
}

// longest finds the longest match at a place. Of two that are as long, it prefers a whole one, and then a declared secret's.
func (s scan) longest(at int) (length int, replacement string, open bool) {
	text := s.text[at:]
	var keyed []*pattern
	if len(text) >= keyLength {
		keyed = s.byKey[text[:keyLength]]
	} else if s.more {
		open = s.startsKey(text)
	}
	best := 0
	for _, patterns := range [][]*pattern{keyed, s.byByte[text[0]]} {
		for _, p := range patterns {
			if s.exact && !p.exact || p.anchored && at > 0 {
				continue
			}
			m := p.match(text)
			open = open || m.open
			with, counts := p.replace(m, text[m.length:], s.exact)
			if rank := p.rank(m); counts && (m.length > length || m.length == length && rank > best) {
				length, replacement, best = m.length, with, rank
			}
		}
	}
	return length, replacement, open
}

func (p *pattern) rank(m match) (rank int) {
	if m.taken == len(p.value) {
		rank += 2
	}
	if p.declared {
		rank++
	}
	return rank
}

func (x *index) startsKey(text string) bool {
	for key := range x.byKey {
		if strings.HasPrefix(key, text) {
			return true
		}
	}
	return false
}
