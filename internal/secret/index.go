package secret

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/placeholder"
)

const keyLength = 4

// An index finds the patterns that can start at a place in a text, however many there are.
type index struct {
	// byKey has each under all the keyLength bytes that it can start with. One that can be shorter is in byByte instead.
	byKey  map[string][]*pattern
	byByte [256][]*pattern
	// keyStarts spares most bytes of a text the look into byKey.
	keyStarts [256]bool
	names     map[string]bool
}

func newIndex() *index { return &index{byKey: map[string][]*pattern{}, names: map[string]bool{}} }

// starts returns the first length bytes of every spelling of a value. It returns nil if the value is shorter.
func starts(value string, length int) (all []string) {
	if len(value) < length {
		return nil
	}
	_, size := utf8.DecodeRuneInString(value)
	for _, form := range spellings(value[:size]) {
		if len(form) >= length {
			all = append(all, form[:length])
			continue
		}
		for _, end := range starts(value[size:], length-len(form)) {
			all = append(all, form+end)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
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
	keys := starts(p.value, keyLength)
	for _, key := range keys {
		x.byKey[key], x.keyStarts[key[0]] = append(x.byKey[key], p), true
	}
	if keys != nil {
		return
	}
	for _, first := range starts(p.value, 1) {
		x.byByte[first[0]] = append(x.byByte[first[0]], p)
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
