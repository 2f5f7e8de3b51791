package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// maxFound is how many lines answer a query, as Anthropic's guide has it.
const maxFound = 20

// read answers a call for the page's text or its outline.
func read(ctx context.Context, page Page, call Call) (string, error) {
	if call.Wants == WantText {
		text, err := page.Text(ctx)
		return cmp.Or(text, "The page has no text."), err
	}
	lines, err := page.Outline(ctx)
	if err != nil {
		return "", err
	}
	use := call.Page
	if use.Query != "" {
		return cmp.Or(spell(bestFor(use.Query, lines)), "Nothing on the page has any of those words."), nil
	}
	if use.Ref != "" {
		if lines = subtree(lines, use.Ref); lines == nil {
			return "", fmt.Errorf("%.40s is not on the page: read it again", use.Ref)
		}
	}
	outOfView := 0
	lines = slices.DeleteFunc(lines, func(line PageLine) bool {
		unwanted := use.OnlyControls && line.Ref == "" || use.Depth > 0 && line.Depth >= use.Depth
		hidden := !unwanted && !line.InView && !use.OutOfView && use.Ref == ""
		if hidden {
			outOfView++
		}
		return unwanted || hidden
	})
	text := cmp.Or(spell(lines), "There is nothing to read here.")
	if outOfView > 0 {
		text += fmt.Sprintf("\n(%d more lines are out of view: scroll, or read all of the page)", outOfView)
	}
	return text, nil
}

func spell(lines []PageLine) string {
	spelled := make([]string, len(lines))
	for i, line := range lines {
		spelled[i] = strings.Repeat(" ", line.Depth) + line.Text
		if line.Ref != "" {
			spelled[i] += " [" + line.Ref + "]"
		}
	}
	return strings.Join(spelled, "\n")
}

// subtree returns a control's line and those inside it.
func subtree(lines []PageLine, ref string) []PageLine {
	start := slices.IndexFunc(lines, func(line PageLine) bool { return line.Ref == ref })
	if start < 0 {
		return nil
	}
	end := start + 1
	for end < len(lines) && lines[end].Depth > lines[start].Depth {
		end++
	}
	return lines[start:end]
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// contextLines is how many lines of text above a control count as what it belongs to: a card's title and its price.
const contextLines = 3

// bestFor returns the lines that share most words with a query. A control also gets those
// of the text above it, so that "remove button of the blue mug" finds the right one of many.
func bestFor(query string, lines []PageLine) []PageLine {
	type match struct {
		PageLine
		score int
	}
	var matches []match
	var above []string
	for _, line := range lines {
		own, near, score := wordsOf(line.Text), wordsOf(strings.Join(above, " ")), 0
		shares := false
		for _, word := range wordsOf(query) {
			if slices.Contains(own, word) {
				score, shares = score+2, true
			} else if line.Ref != "" && slices.Contains(near, word) {
				score++
			}
		}
		found := PageLine{Text: line.Text, Ref: line.Ref}
		if line.Ref == "" {
			above = append(above[max(0, len(above)-contextLines+1):], line.Text)
			if strings.HasPrefix(line.Text, "row ") || strings.HasPrefix(line.Text, "heading ") { // which begins another thing
				above = []string{line.Text}
			}
		} else if len(above) > 0 {
			found.Text += fmt.Sprintf(" (after %.100s)", strings.Join(above, " "))
		}
		if shares {
			matches = append(matches, match{found, score})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return b.score - a.score })
	var best []PageLine
	for _, m := range matches[:min(len(matches), maxFound)] {
		best = append(best, m.PageLine)
	}
	return best
}
