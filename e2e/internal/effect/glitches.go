package effect

// What shows that something is broken although no error says so: a picture that does not load, a text that was not formatted.

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// rawText is what a page should have translated, filled in, decoded or rounded.
var rawText = regexp.MustCompile(strings.Join([]string{
	`^[a-z]\w*(\.[A-Za-z]\w*){2,}$`, `^[A-Z]+(_[A-Z]+)+$`, `(?i:translation missing|missing translation)`, // a message's key
	`[%$]?\{\w+\}`, `(^|\s)%[sd]\b`, `\bnull\b`, // a gap
	`&(amp|lt|gt|quot|nbsp|#\d+|#x\w+);`, `</\w+>`, `^\[?\{\s*"`, `%20`, // markup, JSON or an address
	`Ã[\x{80}-\x{bf}]`, `â€`, `\x{fffd}`, // bytes in the wrong encoding
	`\d\.\d*(0{8}|9{8})\d`, `\bInfinity\b`, `\b(1970-01-01|0?1/0?1/1970|Jan(uary)? 1, 1970|1 Jan(uary)? 1970)`, // arithmetic, and a date of zero
}, "|"))

// rawText returns such a line, if it is new and the step's doing. Other rows and other pages may hold any data.
func (d *pageDiff) rawText() string {
	first, end := d.step.Moments[0].Page, d.step.End
	for _, line := range end.Lines {
		raw := rawText.FindString(line.Text)
		hasIt := func(text string) bool { return strings.Contains(text, raw) }
		if raw == "" || slices.ContainsFunc(d.step.inputs, func(in Input) bool { return hasIt(in.Text) }) ||
			slices.ContainsFunc(first.Lines, func(old browser.TextLine) bool { return hasIt(old.Text) }) {
			continue
		}
		if isNotice(line) || line.Row == browser.NoRow && samePage(first, end) || line.Row != browser.NoRow && d.showsInput(end, line.Row) {
			return line.Text
		}
	}
	return ""
}

var notANumber = regexp.MustCompile(`\bNaN\b`)

// glitches finds what a working page neither shows nor stores.
type glitches struct{ step *step }

// notANumber returns a line with a failed calculation. Unlike an error, it is not excused by having been there before the step.
func (g glitches) notANumber() string {
	for _, line := range g.step.End.Lines {
		if notANumber.MatchString(line.Text) && !g.step.entered("NaN") {
			return line.Text
		}
	}
	return ""
}

// brokenBeforeSending returns a reviewed line with a NaN or the like, if the page had none and none was typed.
func (g glitches) brokenBeforeSending() string {
	for _, line := range g.step.reviewed() {
		broken := brokenValue.FindString(line.Text)
		isTyped := func(in Input) bool { return strings.Contains(in.Text, broken) }
		isOld := func(old browser.TextLine) bool { return strings.Contains(old.Text, broken) }
		if broken != "" && !slices.ContainsFunc(g.step.inputs, isTyped) && !slices.ContainsFunc(g.step.Moments[0].Page.Lines, isOld) {
			return line.Text
		}
	}
	return ""
}

// storedJunk returns a key of storage in which the step left what a script makes of a missing value.
func (g glitches) storedJunk() string {
	for _, c := range lastStored(g.step.Calls) {
		isOwn := c.Method == traffic.MethodStore && c.Ours && !c.Idle && !c.Started.Before(g.step.began)
		if isOwn && c.Body.Type == gjson.String && c.Body.Str != "null" && junk.MatchString(c.Body.Str) {
			return c.Path + " = " + c.Body.Str
		}
	}
	return ""
}

// loadTypes are the requests whose failure a person would see. A missing icon or source map is not among them.
var loadTypes = []string{"Fetch", "XHR", "Image", "Script", "Stylesheet", "Document"}

var asksToSignIn = regexp.MustCompile(`(?i)unauth|not (authenticated|(signed|logged) in)`)

// failedLoad returns something that the step had the page ask the app for, in vain. What failed before the step, or is there at a second try, does not count.
func (g glitches) failedLoad() string {
	// A 401 is how many apps ask whether somebody is signed in.
	failed := func(c traffic.Call) bool {
		refusedInside := c.Protocol != "" && c.Outcome == traffic.Refused && !asksToSignIn.MatchString(c.Complaint)
		return (c.Status >= http.StatusBadRequest || refusedInside) && c.Status != http.StatusUnauthorized
	}
	for _, c := range g.step.Calls {
		isOwn := c.Ours && !c.Idle && !c.Telemetry && !c.Started.Before(g.step.began) && c.AnsweredBy != browser.ByMock
		if !isOwn || c.Kind != traffic.Read || !failed(c) || !slices.Contains(loadTypes, c.Type) || declared(g.step.Rules.Ignore, c.Method, c.Path, c.Operation) {
			continue
		}
		excuses := func(other traffic.Call) bool {
			if failed(other) {
				return other.Started.Before(g.step.began) && Pattern(other.Path, nil) == Pattern(c.Path, nil) && other.Operation == c.Operation
			}
			return other.SameRoute(c) && other.Started.After(c.Started)
		}
		// The page of what has just been deleted is rightly gone.
		isDeleted := func(other traffic.Call) bool {
			return other.Method == http.MethodDelete && strings.HasPrefix(c.Path, other.Path) ||
				c.Protocol != "" && other.Kind == traffic.Write && removes.MatchString(strings.Join(traffic.NameWords(other.Operation), " "))
		}
		if !slices.ContainsFunc(g.step.Calls, excuses) && !slices.ContainsFunc(g.step.Calls, isDeleted) {
			return strings.TrimSpace(fmt.Sprintf("%s → %d %s", c.Route(), c.Status, c.Complaint))
		}
	}
	return ""
}
