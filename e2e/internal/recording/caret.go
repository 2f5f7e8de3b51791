package recording

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pillion-dev/pillion/browser"
)

const (
	// caretWords is how many words on each side a caret is known by. More are taken if those stand in the text twice.
	caretWords    = 2
	maxCaretWords = 32
	// maxCaretRunes stands for a word in scripts without spaces.
	maxCaretRunes = 12
)

// ShortCaret cuts all the text on either side of a caret down to the few whole words that tell its place.
func ShortCaret(whole browser.Caret) *browser.Caret {
	switch {
	case whole.After == "":
		return &browser.Caret{Edge: browser.End}
	case whole.Before == "":
		return &browser.Caret{Edge: browser.Start}
	}
	text := strings.ToLower(whole.Before + whole.After)
	for count := caretWords; ; count *= 2 {
		short := browser.Caret{Before: reversed(firstWords(reversed(whole.Before), count)), After: firstWords(whole.After, count)}
		words := strings.ToLower(short.Before + short.After)
		if strings.Index(text, words) == strings.LastIndex(text, words) || count >= maxCaretWords {
			return &short
		}
	}
}

// firstWords returns the start of a text, up to the end of its count-th word.
func firstWords(text string, count int) string {
	inWord, unspaced := false, 0
	for at, r := range text {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			unspaced++
		}
		if inWord && unicode.IsSpace(r) || unspaced > maxCaretRunes {
			count, unspaced = count-1, 0
		}
		if count == 0 {
			return text[:at]
		}
		inWord = !unicode.IsSpace(r)
	}
	return text
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}
