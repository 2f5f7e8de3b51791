package secret

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/placeholder"
)

// Learn finds the tokens in a text by their fields, and has [Set.Redact] hide them wherever else they turn up.
func (s *Set) Learn(text string) {
	for f := range secretFields(text) {
		if value := text[f.start:f.end]; len(value) >= minTokenLength {
			if decoded, err := url.PathUnescape(value); err == nil {
				value = decoded
			}
			s.LearnToken(f.name, strings.ReplaceAll(value, `\/`, "/"))
		}
	}
}

// LearnField is [Set.Learn] for a value whose name is known, as a header's or a stored item's is.
func (s *Set) LearnField(name, value string) {
	if len(value) >= minTokenLength && classOf(name) == secretField {
		s.LearnToken(name, value)
	}
	s.Learn(value)
}

// LearnToken has [Set.Redact] hide a value if it looks generated, whatever its name.
func (s *Set) LearnToken(name, value string) {
	if value = strings.Trim(value, `"`); looksGenerated(value) {
		s.hide(entry{Secret: Secret{Name: fieldName, Value: value}, kind: learned, source: name})
	}
}

// MayBePassword reports whether a value is unlike ordinary text, so that hiding it everywhere would hide nothing else.
func MayBePassword(value string) bool {
	return len(value) >= minHiddenLength && strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' })
}

// LearnPassword has [Set.Redact] hide a value that nobody declared, and that goes into a password field.
func (s *Set) LearnPassword(value string) {
	s.hide(entry{Secret: Secret{Name: TypedName, Value: value}, kind: learned, source: TypedName})
}

// echoContext is how much of the text before an echo is remembered with it.
const echoContext = 12

// LearnEchoes looks at what a page sent or logged while a secret was being typed. A page that reacts to each key repeats
// the secret's first letters, which are too few to be recognised later. So each is remembered with the text before it.
func (s *Set) LearnEchoes(text string, typing Secret) {
	if typing.Value == "" {
		return
	}
	whole := pattern{value: typing.Value}
	for at := range len(text) {
		if at > 0 && isAlphanumeric(text[at-1]) {
			continue
		}
		m := whole.match(text[at:])
		if m.taken == 0 || m.taken == len(typing.Value) || m.taken >= longPiece || !endsValue(text[at+m.length:]) {
			continue
		}
		from := max(0, at-echoContext)
		for from < at && !utf8.RuneStart(text[from]) {
			from++
		}
		echo := pattern{
			value: text[from : at+m.length], replacement: text[from:at] + placeholder.Of(typing.Name) + ellipsis,
			echo: true, anchored: at == 0,
		}
		s.hide(entry{Secret: Secret{Name: typing.Name, Value: echo.value}, kind: learned, source: typing.Name, patterns: []pattern{echo}})
	}
}

// endsValue reports whether what came before a text can be a whole value, and not a name or a part of a path.
func endsValue(rest string) bool {
	isKey := strings.HasPrefix(strings.TrimLeft(rest[:min(len(rest), len(`\":`))], `\"`), ":")
	return rest == "" || strings.IndexByte("&#\"'\\,;)]} \t\r\n", rest[0]) >= 0 && !isKey
}
