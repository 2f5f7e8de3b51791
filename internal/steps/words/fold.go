// Package words compares text as a person reads it, whatever its case, spacing and typography.
//
// The page scripts match by the same rules, and are tested against the same table: testdata/matching.json.
package words

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// groupSpace stands for a space that only groups the digits of one number, as in the French 1 200 €.
// It is one byte long, so that a folded text keeps its offsets when spaces are put back.
const groupSpace = "\x00"

var (
	digitGroup = regexp.MustCompile(`[\x{a0}\x{2009}\x{202f}](\d{3})`)
	// raised are marks such as ™ and the ¹ of a footnote, which NFKC would make a part of the word before.
	raised     = regexp.MustCompile(`[™℠⁰¹²³⁴⁵⁶⁷⁸⁹¼½¾]+`)
	typography = strings.NewReplacer(
		"‘", "'", "’", "'", "‚", "'", "‛", "'", "ʼ", "'", "′", "'",
		"“", `"`, "”", `"`, "„", `"`, "‟", `"`, "«", `"`, "»", `"`,
		"‐", "-", "‒", "-", "–", "-", "—", "-", "―", "-", "−", "-",
		"İ", "i", "ı", "i",
	)
)

// Fold spells text one way.
func Fold(text string) string { return strings.ReplaceAll(foldGrouped(text), groupSpace, " ") }

// foldGrouped is Fold, with [groupSpace] between the groups of a number's digits.
func foldGrouped(text string) string {
	text = strings.ReplaceAll(text, groupSpace, " ")
	if !isASCII(text) {
		text = digitGroup.ReplaceAllString(text, groupSpace+"$1")
		text = raised.ReplaceAllString(text, " $0")
		text = cases.Fold().String(typography.Replace(norm.NFKC.String(drawn(text))))
		text = strings.NewReplacer(" "+groupSpace, " ").Replace(collapse(norm.NFC.String(text)))
		return strings.TrimPrefix(strings.ToLower(text), groupSpace)
	}
	return strings.ToLower(collapse(text))
}

// Tidy puts text on one line, without the characters that are not drawn. Case and typography stay.
func Tidy(text string) string { return collapse(norm.NFC.String(drawn(text))) }

func collapse(text string) string { return strings.Join(strings.Fields(text), " ") }

// drawn leaves out direction marks, soft hyphens, spaces of no width and the selectors of an emoji's style.
func drawn(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, text)
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// Contains reports whether part is anywhere in text, even inside a word.
func Contains(text, part string) bool { return strings.Contains(Fold(text), Fold(part)) }

// Squash keeps only letters and digits, so that "Blue mug" and "blue-mug" are the same.
func Squash(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, Fold(text))
}
