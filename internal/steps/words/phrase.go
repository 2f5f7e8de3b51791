package words

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// reach is how many bytes from a cut the rules look.
const reach = 24

// A cut is a place in folded text, by what stands before and after it.
type cut struct{ before, after *regexp.Regexp }

func cutAt(before, after string) cut {
	return cut{regexp.MustCompile(`(?:` + before + `)$`), regexp.MustCompile(`^(?:` + after + `)`)}
}

const (
	// minus is a dash that follows no word or amount, so that it is no hyphen and spans no range.
	minus = `(?:^|[^\pL\pN%\p{Sc}]|(?:^|\PN)\p{Sc})-`
	// currency is what may stand between a sign and its digits: $, R$, CHF.
	currency = `(?:\pL{0,2}\p{Sc}|\pL{3})[ \x00]?`
)

// insideWordOrNumber are the cuts that change what a text says, although no two letters or digits meet there.
var insideWordOrNumber = []cut{
	cutAt(`\d`, `\.\d`), cutAt(`(?:^|[\d \p{Sc}])\.`, `\d`), // 22|.50, 22.|50, $.|50
	cutAt(minus, `(?:`+currency+`)?\d`), // -|22, -|$22
	cutAt(minus+currency, `\d`),         // -$|22
	cutAt(`\pL-`, `\p{Sc}\d`),           // Balance-|$22, from two elements with no space between them
	cutAt(`\pL-\p{Sc}`, `\d`),
	cutAt(`\pLn`, `'t(?:\PL|$)`), // can|'t
}

// insideGroupedNumber are the cuts through 22,000 and 1 200. In data, such a comma parts two values.
var insideGroupedNumber = []cut{cutAt(`\d`, `[,'\x00]\d`), cutAt(`\d[,'\x00]`, `\d`)}

// unspaced are the scripts that put no space between words.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

func isWordPart(r rune) bool {
	const lengthMark = 'ー' // Unicode gives it to no script, since both kana use it
	return unicode.In(r, unicode.L, unicode.N, unicode.M) && !unicode.In(r, unspaced...) && r != lengthMark
}

func splitsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return isWordPart(before) && isWordPart(after)
}

// Whole reports whether text[from:to] cuts no run of letters and digits in two.
func Whole(text string, from, to int) bool { return !splitsWord(text, from) && !splitsWord(text, to) }

// HasPhrase reports whether the phrase is in text as whole words, and whole numbers with their sign.
func HasPhrase(text, phrase string) bool {
	return hasPhrase(text, phrase, insideWordOrNumber, insideGroupedNumber)
}

// DataHasPhrase is HasPhrase for the likes of CSV and JSON, in which a comma parts values and does not group digits.
func DataHasPhrase(data, phrase string) bool { return hasPhrase(data, phrase, insideWordOrNumber) }

func hasPhrase(text, phrase string, rules ...[]cut) bool {
	grouped, phrase := foldGrouped(text), Fold(phrase)
	text = strings.ReplaceAll(grouped, groupSpace, " ")
	for from := 0; phrase != ""; from++ {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			break
		}
		from += at
		if isBreak(grouped, from, rules) && isBreak(grouped, from+len(phrase), rules) {
			return true
		}
	}
	return false
}

func isBreak(text string, at int, rules [][]cut) bool {
	if splitsWord(text, at) {
		return false
	}
	before, after := text[max(0, at-reach):at], text[at:min(len(text), at+reach)]
	for _, cuts := range rules {
		for _, c := range cuts {
			if c.after.MatchString(after) && c.before.MatchString(before) {
				return false
			}
		}
	}
	return true
}
