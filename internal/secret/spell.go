package secret

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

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
	if isAlphanumeric(char[0]) {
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

// isAlphanumeric reports whether a byte is one of those that no encoder escapes.
func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
