// Package words compares text as a person reads it, whatever its case, spacing and quotation marks.
package words

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

const maxCompared = 200 // characters of a line that Nearest looks at

var plain = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "\u00ad", "", "\u200b", "", "\ufeff", "")

// Fold spells text one way.
func Fold(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(plain.Replace(norm.NFC.String(text))), " "))
}

// Contains reports whether part is in text.
func Contains(text, part string) bool { return strings.Contains(Fold(text), Fold(part)) }

// Squash keeps only letters and digits, so that "Blue mug" and "blue-mug" are the same.
func Squash(text string) string {
	return strings.Map(func(r rune) rune {
		if isWord(r) {
			return r
		}
		return -1
	}, Fold(text))
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// joins reports whether two neighbours are parts of one word. Scripts that put no space between words never join.
func joins(a, b rune) bool {
	spaced := func(r rune) bool {
		return isWord(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	return spaced(a) && spaced(b)
}

// Whole reports whether text[from:to] cuts no word in two.
func Whole(text string, from, to int) bool {
	edge := func(at int) bool {
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at:])
		return !joins(before, after)
	}
	return edge(from) && edge(to)
}

// HasPhrase reports whether the phrase is in text as whole words.
func HasPhrase(text, phrase string) bool {
	text, phrase = Fold(text), Fold(phrase)
	for from := 0; phrase != ""; from++ {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			break
		}
		if from += at; Whole(text, from, from+len(phrase)) {
			return true
		}
	}
	return false
}

// Glob reports whether all of text fits a pattern in which * stands for anything.
func Glob(pattern, text string) bool {
	return matches(strings.ReplaceAll(regexp.QuoteMeta(Fold(pattern)), `\*`, ".*"), Fold(text))
}

var pathStars = strings.NewReplacer(`\*\*`, ".*", `/\*`, "/[^/]+", `\*`, "[^/]*")

// GlobPath is Glob for an address: case counts, * stays within a segment, and ** crosses them.
func GlobPath(pattern, path string) bool {
	quoted := strings.ReplaceAll(regexp.QuoteMeta(norm.NFC.String(pattern)), `\*\*`, ".*")
	return matches(pathStars.Replace(quoted), norm.NFC.String(path))
}

func matches(expression, text string) bool {
	matched, err := regexp.MatchString("(?s)^"+expression+"$", text)
	return err == nil && matched
}

// Nearest returns the line that is most like the wanted words, or "" if none is much like them.
func Nearest(wanted string, lines []string) (nearest string) {
	wanted = clip(Fold(wanted))
	size, best := len(strings.Fields(wanted)), 0.45
	for _, line := range lines {
		fields := strings.Fields(clip(Fold(line)))
		for from := range max(1, len(fields)-size+1) {
			part := strings.Join(fields[from:min(from+size, len(fields))], " ")
			longest := max(utf8.RuneCountInString(wanted), utf8.RuneCountInString(part), 1)
			// Among equals, the shortest line is the likeliest.
			likeness := 1 - float64(levenshtein.ComputeDistance(wanted, part))/float64(longest) - float64(len(fields))/1e4
			if likeness > best {
				nearest, best = line, likeness
			}
		}
	}
	return nearest
}

func clip(text string) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), maxCompared)])
}
