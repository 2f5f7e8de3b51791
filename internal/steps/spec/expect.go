package spec

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// Expect is what must come to hold. Every key that is given must.
type Expect struct {
	Text    []string `yaml:"text,short" doc:"Text that is visible, as whole words and whole numbers, whatever its case and spacing."`
	NoText  []string `yaml:"no_text" doc:"Text that is not visible, not even as part of a word."`
	Partial *bool    `yaml:"partial" doc:"Whether text that is only part of a word or number counts."`
	Matches string   `yaml:"matches" doc:"A regular expression that the text of the element, or else of the page, fits."`
	In      *Target  `yaml:"in" doc:"The row, card or dialog to look in: some of its text, or any target."`
	URL     string   `yaml:"url" doc:"The page's path or whole address; * stands for part of a segment, ** for anything."`
	Title   string   `yaml:"title" doc:"The page's whole title; * stands for anything."`

	Field     *Target            `yaml:"field" doc:"The field that value, checked, enabled, focused and count are about."`
	Element   *Target            `yaml:"element" doc:"The element that text, attribute, visible, enabled and count are about."`
	Value     *string            `yaml:"value" doc:"What the field holds, exactly."`
	Values    []string           `yaml:"values" doc:"All that is chosen in a field of several choices, in any order."`
	Checked   *bool              `yaml:"checked" doc:"Whether it is checked."`
	Enabled   *bool              `yaml:"enabled" doc:"Whether it is enabled."`
	Focused   *bool              `yaml:"focused" doc:"Whether it has the focus."`
	Visible   *bool              `yaml:"visible" doc:"Whether it is drawn."`
	Attribute map[string]*string `yaml:"attribute" doc:"Its HTML attributes; * stands for anything, and null for one that it must not have."`
	Count     *Count             `yaml:"count" doc:"How many such elements are drawn."`
	Texts     []string           `yaml:"texts" doc:"Some text of each such element: all of them, in this order."`

	Table *Target              `yaml:"table" doc:"A table, by its caption or heading, or as any target."`
	Rows  []map[string]*string `yaml:"rows" doc:"Rows that the table has, by column heading. Other rows and columns may be there."`

	Request   string         `yaml:"request" doc:"A request since the last acting step began, such as POST /api/orders."`
	Operation string         `yaml:"operation" doc:"Its GraphQL operation, or its method in another kind of RPC."`
	Status    Status         `yaml:"status" doc:"Its status, or a class such as 4xx. By default any below 400."`
	Refused   bool           `yaml:"refused" doc:"The app refused it, by its status or by an error in its answer."`
	Times     *int           `yaml:"times" doc:"How often it was sent. By default at least once."`
	Body      *yamlfile.Node `yaml:"body" doc:"JSON or form fields that it carried, or for GraphQL its variables. It may carry more fields, but no more items in a list."`
	Response  *yamlfile.Node `yaml:"response" doc:"JSON that its answer holds. It may hold more."`

	Download string `yaml:"download" doc:"The name of a file downloaded since the last acting step began; * stands for anything."`
	Contains string `yaml:"contains" doc:"Text that the downloaded file holds."`

	NoConsoleErrors bool `yaml:"no_console_errors" doc:"The page has logged no error since the test began."`

	Screenshot string `yaml:"screenshot" doc:"The name of a baseline that the screen must look like."`
	Tolerance  Share  `yaml:"tolerance" doc:"The share of pixels that may differ, such as 0.5%."`
	Picture    `yaml:",inline"`
}

// DependsOnAbsence reports whether something more on the page, or one more request, could make the expectation untrue.
func (e Expect) DependsOnAbsence() bool {
	bounded := e.Count != nil && (e.Count.Exactly != nil || e.Count.AtMost != nil)
	return bounded || len(e.NoText) > 0 || e.Texts != nil || e.Times != nil || e.NoConsoleErrors || e.Visible != nil && !*e.Visible
}

// DeniesContent reports whether the expectation names something that the page must lack, or may.
func (e Expect) DeniesContent() bool {
	return len(e.NoText) > 0 || e.Count != nil && e.Count.Fits(0) || e.Texts != nil && len(e.Texts) == 0 || e.Visible != nil && !*e.Visible
}

// NamesPage reports whether the expectation tells one page from another: by something that it shows, or by a refusal.
func (e Expect) NamesPage() bool {
	hasSubject := cmp.Or(e.Field, e.Element, e.Table, e.In) != nil
	refusal := e.Refused || strings.HasPrefix(string(e.Status), "4") || strings.HasPrefix(string(e.Status), "5")
	return refusal || len(e.Text) > 0 || e.Matches+e.Title+e.Screenshot != "" || hasSubject && !e.DeniesContent()
}

// A Share is a part of a whole, from 0 to 1.
type Share float64

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Share) UnmarshalText(text []byte) error {
	number, percent := strings.CutSuffix(string(text), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if percent {
		value /= 100
	}
	if err != nil || !(value >= 0 && value < 1) {
		return errors.New("expected a share below 100%, such as 0.5%")
	}
	*s = Share(value)
	return nil
}

// slashed has no bare slash inside, so that a path such as /usr/local/ is not taken for a pattern.
var slashed = regexp.MustCompile(`^/((?:[^/\\]|\\.)+)/[gimsu]*$`)

// SlashedPattern reads text such as /error \d+/ as the pattern that it is in other tools. Other text gives nil.
func SlashedPattern(text string) (*regexp.Regexp, error) {
	parts := slashed.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return nil, nil
	}
	return regexp.Compile("(?im)" + parts[1])
}

var baselineName = regexp.MustCompile(`^[\p{L}\p{N}][\p{L}\p{N}\p{M} _.-]*$`)

// maxBaselineName, in characters, leaves room in a file's name.
const maxBaselineName = 100

func (e Expect) check() error {
	if err := cmp.Or(e.checkCompany(), e.checkTexts(), e.checkRows()); err != nil {
		return err
	}
	if e.Count != nil {
		if err := e.Count.check(); err != nil {
			return fault{"count", err}
		}
	}
	switch {
	case e.Times != nil && *e.Times < 0:
		return fault{"times", errors.New("a count cannot be negative")}
	case e.Screenshot != "" && !baselineName.MatchString(e.Screenshot):
		return fault{"screenshot", errors.New("name the baseline with letters, digits, spaces, _ and -")}
	case utf8.RuneCountInString(e.Screenshot) > maxBaselineName:
		return fault{"screenshot", fmt.Errorf("a baseline's name may have %d characters at most", maxBaselineName)}
	case e.Request != "":
		if err := checkRoute("request", e.Request); err != nil {
			return err
		}
	}
	return cmp.Or(checkPattern("matches", e.Matches), checkTargets(e.Field, e.Element, e.Table, e.In), e.Picture.check())
}

// checkCompany refuses a key that would be passed over, for want of another or because of one.
func (e Expect) checkCompany() error {
	subject := e.Field != nil || e.Element != nil
	aboutText := len(e.Text)+len(e.NoText)+len(e.Matches) > 0
	aboutState := count(e.Value != nil, e.Values != nil, e.Checked != nil, e.Enabled != nil, e.Focused != nil, e.Attribute != nil) > 0
	aboutAll := count(e.Count != nil, e.Texts != nil)
	for _, rule := range []struct {
		keys, needs  string
		given, there bool
	}{
		{"value, checked, enabled, focused, visible, attribute, count and texts", "field or element", aboutState || aboutAll > 0 || e.Visible != nil, subject},
		{"rows", "table", e.Rows != nil, e.Table != nil},
		{"status, refused, times, body and response", "request", e.Status != "" || e.Refused || e.Times != nil || e.Body != nil || e.Response != nil, e.Request+e.Operation != ""},
		{"contains", "download (for the page's text, write text)", e.Contains != "", e.Download != ""},
		{"tolerance, region and mask", "screenshot", e.Tolerance != 0 || e.Region != nil || e.Mask != nil, e.Screenshot != ""},
		{"in", "text, no_text, matches, field, element or table", e.In != nil, subject || aboutText || e.Table != nil},
		{"partial", "text, no_text, texts, rows or contains (for an element's own words, write it inside element)", e.Partial != nil, len(e.Text)+len(e.NoText)+len(e.Texts)+len(e.Rows)+len(e.Contains) > 0},
	} {
		if rule.given && !rule.there {
			return fmt.Errorf("%s can only be given with %s", rule.keys, rule.needs)
		}
	}
	switch {
	case !subject && !aboutText && e.Table == nil && !e.NoConsoleErrors && e.URL+e.Title+e.Request+e.Operation+e.Download+e.Screenshot == "":
		return errors.New("it expects nothing: give some text, or a key such as url or request (put quotes around text that starts with #)")
	case count(e.Field != nil, e.Element != nil, e.Table != nil) > 1:
		return errors.New("give one of field, element and table")
	case e.Table != nil && (len(e.Rows) == 0 || aboutText):
		return errors.New("table takes rows, such as [{Item: Blue mug}]: for its text or its number of rows, write element")
	case aboutAll > 1 || aboutAll > 0 && (aboutState || aboutText || e.Visible != nil):
		return errors.New("count and texts stand alone: to count by text, write it inside element, such as {element: {role: row, text: Paid}, count: 2}")
	case e.Visible != nil && !*e.Visible && (aboutState || aboutText):
		return errors.New("nothing else can be expected of an element that is not visible")
	}
	return nil
}

func (e Expect) checkTexts() error {
	for _, text := range slices.Concat(e.Text, e.NoText) {
		if words.Fold(text) == "" {
			return errors.New("the text is empty, which checks nothing (put quotes around text that starts with #)")
		}
	}
	for _, text := range e.NoText {
		if _, err := SlashedPattern(text); err != nil && !placeholder.In(text) {
			return fault{"no_text", fmt.Errorf("text between slashes is a pattern, and this one cannot be read: %w", err)}
		}
	}
	return nil
}

func (e Expect) checkRows() error {
	for _, row := range e.Rows {
		if len(row) == 0 {
			return fault{"rows", errors.New("an empty row checks nothing: give a column's heading and its text, such as {Item: Blue mug}")}
		}
		for heading, text := range row {
			if text == nil {
				return fault{"rows", fmt.Errorf(`%.60q has no text: write "" for an empty cell, and put quotes around text that starts with #`, heading)}
			}
		}
	}
	return nil
}
