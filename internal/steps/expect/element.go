package expect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/drive"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

func (c Checker) expectElement(ctx context.Context, s drive.Search, e spec.Expect) error {
	if e.Visible != nil && !*e.Visible {
		e.Count = new(0)
	}
	if e.Count != nil || e.Visible != nil {
		found, err := s.Count(ctx)
		if err != nil || e.Count != nil && found == *e.Count {
			return err
		}
		if e.Count != nil {
			return verdict.Errorf("%s fits %s", s.Name, progress.Count(found, "element")).Versus(strconv.Itoa(*e.Count), strconv.Itoa(found))
		}
	}
	element, err := s.One(ctx)
	if err != nil {
		return err
	}
	if e.Value != nil && !holdsValue(element, c.Scope.Reveal(*e.Value)) {
		return verdict.Errorf("%s holds another value", element).Versus(strconv.Quote(*e.Value), strconv.Quote(c.Page.Shown(element.Value)))
	}
	hasFocus := false
	if e.Focused != nil {
		focused, err := c.Page.Focused(ctx)
		if err != nil && !errors.Is(err, browser.ErrStale) {
			return err
		}
		hasFocus = err == nil && drive.SameElement(focused, element)
	}
	for _, check := range []struct {
		word   string
		wanted *bool
		is     bool
	}{{"checked", e.Checked, element.Checked}, {"enabled", e.Enabled, element.Enabled}, {"focused", e.Focused, hasFocus}} {
		if check.wanted != nil && *check.wanted != check.is {
			return verdict.Errorf("%s is %s", element, drive.State(check.word, check.is)).Versus(drive.State(check.word, *check.wanted), drive.State(check.word, check.is))
		}
	}
	if len(e.NoText) > 0 && utf8.RuneCountInString(element.Text) >= maxElementText {
		return fmt.Errorf("%s holds too much text to tell what is not in it: name a smaller element, or none", s.Name)
	}
	return c.expectText(cmp.Or(element.Text, element.Value), "in "+s.Name, e)
}

// maxElementText is where the browser cuts an element's text.
const maxElementText = 2000

func holdsValue(e browser.Element, value string) bool {
	if e.InputType == "password" {
		return utf8.RuneCountInString(e.Value) == utf8.RuneCountInString(value)
	}
	return e.Value == value || e.Tag == "select" && words.Fold(e.Value) == words.Fold(value)
}
