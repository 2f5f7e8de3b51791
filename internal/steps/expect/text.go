package expect

import (
	"regexp"
	"sort"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// A TextRule says how expected text is looked for.
type TextRule struct {
	// Partial is the step's own say. Without it, text must be there as whole words, and unwanted text not even as part of one.
	Partial *bool
	// Data is for the likes of CSV and JSON, in which a comma parts two numbers.
	Data bool
}

// Finds reports whether expected text is there.
func (r TextRule) Finds(text, wanted string) bool {
	switch {
	case r.Partial != nil && *r.Partial:
		return words.Contains(text, wanted)
	case r.Data:
		return words.DataHasPhrase(text, wanted)
	}
	return words.HasPhrase(text, wanted)
}

// Catches reports whether unwanted text is there. One written between slashes is tried as a pattern too.
func (r TextRule) Catches(text, unwanted string) bool {
	if pattern, _ := spec.SlashedPattern(unwanted); pattern != nil && (pattern.MatchString(text) || pattern.MatchString(words.Tidy(text))) {
		return true
	}
	if r.Partial != nil && !*r.Partial {
		return words.HasPhrase(text, unwanted)
	}
	return words.Contains(text, unwanted)
}

// missing explains why expected text was not found somewhere.
func (c Checker) missing(text, wanted, where string) *verdict.Error {
	revealed := c.Scope.Reveal(wanted)
	if words.Contains(text, revealed) {
		line := lineOf(text, func(line string) bool { return words.Contains(line, revealed) })
		return verdict.Errorf("the text %q is %s only as part of a longer word or number", wanted, where).
			Versus(strconv.Quote(wanted), c.around(line, revealed)).WithHint("write it in full, or add partial: true if a part is enough")
	}
	err := verdict.Errorf("the text %q is not %s", wanted, where).Versus(strconv.Quote(wanted), c.Page.Excerpt(text))
	if pattern, _ := spec.SlashedPattern(wanted); pattern != nil {
		return err.WithHint("text is taken as it is written: for a regular expression, write matches")
	}
	return err
}

// Holds checks that expected text is somewhere, such as "in the answer".
func (c Checker) Holds(rule TextRule, text, wanted, where string) error {
	if wanted == "" || rule.Finds(text, c.Scope.Reveal(wanted)) {
		return nil
	}
	return c.missing(text, wanted, where)
}

func (c Checker) expectText(text, where string, e spec.Expect) error {
	rule := TextRule{Partial: e.Partial}
	for _, wanted := range e.Text {
		if revealed := c.Scope.Reveal(wanted); !rule.Finds(text, revealed) {
			err := c.missing(text, wanted, where)
			if err.Hint == "" && strings.Contains(text, "\n") {
				err.Wanted = revealed
			}
			return err
		}
	}
	for _, unwanted := range e.NoText {
		if revealed := c.Scope.Reveal(unwanted); rule.Catches(text, revealed) {
			line := lineOf(text, func(line string) bool { return rule.Catches(line, revealed) })
			err := verdict.Errorf("the text %q is %s", unwanted, where).Versus("no "+strconv.Quote(unwanted), c.around(line, revealed))
			if words.Contains(text, revealed) && !words.HasPhrase(text, revealed) {
				err.Hint = "it is there only as part of a longer word or number: add partial: false if that is fine"
			}
			return err
		}
	}
	if e.Matches != "" && !matches(e.Matches, text) {
		return verdict.Errorf("the text %s does not fit the pattern", where).Versus(e.Matches, c.Page.Excerpt(text))
	}
	return nil
}

// matches tries a pattern on the text as one line, so that ^ and $ are its ends, and as it is laid out, for (?m).
func matches(pattern, text string) bool {
	compiled := regexp.MustCompile(pattern) // binding the step has checked it
	return compiled.MatchString(words.Tidy(text)) || compiled.MatchString(text)
}

// lineOf returns the first line that has something, or the whole text if that spans lines.
func lineOf(text string, has func(line string) bool) string {
	for line := range strings.SplitSeq(text, "\n") {
		if has(line) {
			return line
		}
	}
	return text
}

// around shows a long line from just before the words that matter in it.
func (c Checker) around(line, part string) string {
	const lead = 8 // words
	fields := strings.Fields(c.Page.Redact(line))
	from := sort.Search(len(fields), func(i int) bool { return words.Contains(strings.Join(fields[:i+1], " "), part) })
	from -= len(strings.Fields(part)) + lead
	if from <= 0 || !words.Contains(strings.Join(fields, " "), part) {
		return c.Page.Excerpt(line)
	}
	return verdict.Excerpt("… " + strings.Join(fields[from:], " "))
}
