package spec

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// Expect is what must come to hold. Every key that is given must.
type Expect struct {
	Text   []string `yaml:"text,short" doc:"Text that is visible, whatever its case and spacing."`
	NoText []string `yaml:"no_text" doc:"Text that is not visible."`
	In     *Target  `yaml:"in" doc:"The row, card or dialog to look in: some of its text, or any target."`
	URL    string   `yaml:"url" doc:"The page's path or whole address; * stands for part of a segment, ** for anything."`
	Title  string   `yaml:"title" doc:"The page's whole title; * stands for anything."`

	Field   *Target `yaml:"field" doc:"The field that value, checked, enabled, focused and count are about."`
	Element *Target `yaml:"element" doc:"The element that text, visible, enabled and count are about."`
	Value   *string `yaml:"value" doc:"What the field holds, exactly."`
	Checked *bool   `yaml:"checked" doc:"Whether it is checked."`
	Enabled *bool   `yaml:"enabled" doc:"Whether it is enabled."`
	Focused *bool   `yaml:"focused" doc:"Whether it has the focus."`
	Visible *bool   `yaml:"visible" doc:"Whether it is drawn."`
	Count   *int    `yaml:"count" doc:"How many such elements are drawn."`

	Request   string         `yaml:"request" doc:"A request since the last acting step began, such as POST /api/orders."`
	Status    Status         `yaml:"status" doc:"Its status, or a class such as 4xx. By default any below 400."`
	Times     *int           `yaml:"times" doc:"How often it was sent. By default at least once."`
	Body      *yamlfile.Node `yaml:"body" doc:"JSON or form fields that it carried, or for GraphQL its variables. It may carry more."`
	Operation string         `yaml:"operation" doc:"Its GraphQL operation."`

	Download string `yaml:"download" doc:"The name of a file downloaded since the last acting step began; * stands for anything."`
	Contains string `yaml:"contains" doc:"Text that the downloaded file holds."`

	NoConsoleErrors bool `yaml:"no_console_errors" doc:"The page has logged no error since the test began."`

	Screenshot string `yaml:"screenshot" doc:"The name of a baseline that the screen must look like."`
	Tolerance  Share  `yaml:"tolerance" doc:"The share of pixels that may differ, such as 0.5%."`
	Picture    `yaml:",inline"`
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
	if *s = Share(value); err != nil || !(value >= 0 && value < 1) {
		return errors.New("expected a share below 100%, such as 0.5%")
	}
	return nil
}

var baselineName = regexp.MustCompile(`^[\p{L}\p{N}][\p{L}\p{N}\p{M} _.-]{0,99}$`)

func (e Expect) check() error {
	subject := e.Field != nil || e.Element != nil
	for _, rule := range []struct {
		keys, needs  string
		given, there bool
	}{
		{"value, checked, enabled, focused, visible and count", "field or element", count(e.Value != nil, e.Checked != nil, e.Enabled != nil, e.Focused != nil, e.Visible != nil, e.Count != nil) > 0, subject},
		{"status, times and body", "request", e.Status != "" || e.Times != nil || e.Body != nil, e.Request+e.Operation != ""},
		{"contains", "download (for the page's text, write text)", e.Contains != "", e.Download != ""},
		{"tolerance, region and mask", "screenshot", e.Tolerance != 0 || e.Region != nil || e.Mask != nil, e.Screenshot != ""},
		{"in", "text, no_text, field or element", e.In != nil, subject || len(e.Text)+len(e.NoText) > 0},
	} {
		if rule.given && !rule.there {
			return fmt.Errorf("%s can only be given with %s", rule.keys, rule.needs)
		}
	}
	for _, text := range append(append([]string{}, e.Text...), e.NoText...) {
		if strings.TrimSpace(text) == "" {
			return errors.New("the text is empty, which checks nothing (put quotes around text that starts with #)")
		}
	}
	switch {
	case !subject && !e.NoConsoleErrors && len(e.Text)+len(e.NoText) == 0 && e.URL+e.Title+e.Request+e.Operation+e.Download+e.Screenshot == "":
		return errors.New("it expects nothing: give some text, or a key such as url or request (put quotes around text that starts with #)")
	case e.Field != nil && e.Element != nil:
		return errors.New("give field or element, not both")
	case e.Count != nil && *e.Count < 0, e.Times != nil && *e.Times < 0:
		return errors.New("a count cannot be negative")
	case e.Count != nil && count(e.Value != nil, e.Checked != nil, e.Enabled != nil, e.Focused != nil, e.Visible != nil, len(e.Text)+len(e.NoText) > 0) > 0:
		return errors.New("count stands alone: to count by text, write it inside element, such as {element: {role: row, text: Paid}, count: 2}")
	case e.Visible != nil && !*e.Visible && count(e.Value != nil, e.Checked != nil, e.Enabled != nil, e.Focused != nil, len(e.Text)+len(e.NoText) > 0) > 0:
		return errors.New("nothing else can be expected of an element that is not visible")
	case e.Screenshot != "" && !baselineName.MatchString(e.Screenshot):
		return fault{"screenshot", errors.New("name the baseline with letters, digits, spaces, _ and -")}
	case e.Request != "":
		if err := checkRoute("request", e.Request); err != nil {
			return err
		}
	}
	return cmp.Or(checkTargets(e.Field, e.Element, e.In), e.Picture.check())
}
