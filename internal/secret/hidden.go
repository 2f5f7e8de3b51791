package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/placeholder"
)

const (
	// minHiddenLength keeps a value that nobody declared from blanking out ordinary words.
	minHiddenLength = 6
	// minTypedLength is that of a PIN.
	minTypedLength = 4
	// A page can mint cookies without end, so there is room for only so many of its values.
	maxHidden, maxHiddenBytes = 4096, 2 << 20
)

// The names under which values are hidden that have none of their own.
const (
	credentialName = "CREDENTIAL"
	// TypedName stands for what a person typed into a password field.
	TypedName = "TYPED_PASSWORD"
	fieldName = "HIDDEN"
)

// Hide redacts a value that the operator gave, such as a key, without offering it to Fill.
// A value too short to be told from other text is ignored.
func (s *Set) Hide(name, value string) {
	if len(value) >= minHiddenLength {
		s.hide(entry{Secret: Secret{Name: name, Value: value}, kind: configured})
	}
}

// HideURLPassword hides the password in an address such as http://ada:sesame@app, unless that is a secret's name.
func (s *Set) HideURLPassword(address string) {
	if u, err := url.Parse(address); err == nil {
		if password, _ := u.User.Password(); !placeholder.In(password) {
			s.Hide("HTTP_PASSWORD", password)
		}
	}
}

// HideAllOf hides what another set has come to hide.
func (s *Set) HideAllOf(other *Set) {
	other.mu.RLock()
	entries := slices.Clone(other.hidden.entries)
	other.mu.RUnlock()
	for _, e := range entries {
		s.hide(e)
	}
}

// ordinaryCookie matches a value that is short, or is an e-mail address, a URL, a path or a time zone.
var ordinaryCookie = regexp.MustCompile(`^.{0,11}$|^[^@]+(@|%40)[\w.-]+\.[a-z]+$|^https?(:|%3A)|^(/|%2F)[^+=]*$|^[A-Z][a-z]+(/|%2F)[A-Za-z_/]+$`)

// HideCredential hides the value of a cookie or an Authorization header, unless it only remembers a choice.
// Hiding those would blank out words that the model, or a recording, needs.
func (s *Set) HideCredential(name, value string) {
	if len(value) >= minHiddenLength && classOf(name) == secretField && strings.ContainsAny(value, "0123456789") {
		s.hide(entry{Secret: Secret{Name: credentialName, Value: value}, kind: learned, source: name}) // however short, by its name
	}
	values := []string{value}
	if _, bare, ok := strings.Cut(value, " "); ok && name == "Authorization" {
		values = append(values, bare) // a page has the token without its scheme
	}
	if decoded, err := url.PathUnescape(value); err == nil {
		values = append(values, decoded)
	}
	for _, v := range values {
		if !ordinaryCookie.MatchString(v) && !ordinaryCookie.MatchString(value) {
			s.hide(entry{Secret: Secret{Name: credentialName, Value: v}, kind: credential, source: name})
		}
	}
}

// HideTyped redacts and masks what a password field holds, in the place of a draft that it held before. The draft may be empty.
func (s *Set) HideTyped(value, draft string) {
	if len(value) >= minTypedLength {
		s.hide(entry{Secret: Secret{Name: TypedName, Value: value}, kind: typed})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if draft != value && s.hidden.has(draft, typed) {
		s.hidden.remove(func(e entry) bool { return e.kind == typed && e.Value == draft })
		s.reindex()
	}
}

func (s *Set) hide(e entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(e.Value) > maxLength || s.hidden.has(e.Value, e.kind) {
		return
	}
	if e.patterns == nil {
		e.patterns = compile(e)
	}
	s.hidden.add(e)
	if s.hidden.makeRoom() || s.index == nil {
		s.reindex()
	} else {
		s.index.add(e)
	}
}

// hiddenValues are the entries that are not for typing, oldest first.
type hiddenValues struct {
	entries []entry
	known   map[valueKey]bool
	bytes   int
}

type valueKey struct {
	value string
	kind  kind
}

func (h *hiddenValues) has(value string, k kind) bool { return h.known[valueKey{value, k}] }

func (h *hiddenValues) add(e entry) {
	if h.known == nil {
		h.known = map[valueKey]bool{}
	}
	h.entries, h.bytes = append(h.entries, e), h.bytes+len(e.Value)
	h.known[valueKey{e.Value, e.kind}] = true
}

func (h *hiddenValues) remove(unwanted func(entry) bool) {
	all := h.entries
	*h = hiddenValues{}
	for _, e := range all {
		if !unwanted(e) {
			h.add(e)
		}
	}
}

// makeRoom drops the older half of the page's values if there are too many, and reports whether it did. It takes them from
// the cookies and fields that have had the most, so that a token which rotates cannot push out one which lasts.
func (h *hiddenValues) makeRoom() bool {
	if len(h.entries) <= maxHidden && h.bytes <= maxHiddenBytes {
		return false
	}
	// An entry's age is how many newer values its source has had.
	var oldestFirst []int
	age, counts := make([]int, len(h.entries)), map[string]int{}
	for i, e := range slices.Backward(h.entries) {
		if e.kind == credential || e.kind == learned {
			age[i] = counts[e.source]
			counts[e.source]++
			oldestFirst = append(oldestFirst, i)
		}
	}
	slices.Reverse(oldestFirst)
	slices.SortStableFunc(oldestFirst, func(a, b int) int { return age[b] - age[a] })
	dropped := map[valueKey]bool{}
	for _, i := range oldestFirst[:len(oldestFirst)/2] {
		dropped[valueKey{h.entries[i].Value, h.entries[i].kind}] = true
	}
	h.remove(func(e entry) bool { return dropped[valueKey{e.Value, e.kind}] })
	return true
}
