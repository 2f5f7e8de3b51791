package transcribe

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/traffic"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

const (
	// maxExpectedText is the most of an element's text, in bytes, that is offered as an expectation.
	maxExpectedText = 200
	maxWrites       = 8
)

// An Offer is a step that a person may want to add.
type Offer struct {
	Label string `json:"label"`
	Step  string `json:"step"`
}

// Pointed is an element that a person has pointed at.
type Pointed struct {
	Element browser.Element
	// Name finds it, and Value is what it holds, with secrets by name.
	Name  Name
	Value string
	// Row is a text of its row or card, if it is in one.
	Row string
	// Group is the role of the row or item around it, and Count how many the page has.
	Group string
	Count int
	URL   string
}

// Expectations lists what can be expected of an element as it is now, the likeliest first.
func Expectations(p Pointed) (offers []Offer) {
	offer := func(label string, expected keys) {
		offers = append(offers, Offer{label, keys{}.with("expect", expected.node()).step()})
	}
	e, kind := p.Element, KindOf(p.Element)
	field, element := keys{}.with("field", p.Name.node()), keys{}.with("element", p.Name.node())
	said := firstLine(e.Text)
	switch {
	case kind == Checkbox || kind == Radio:
		offer("Its state", field.with("checked", text(strconv.FormatBool(e.Checked))))
	case e.InputType == "password": // its value belongs in no file
	case kind.TakesValue():
		offer("Its value", field.with("value", text(p.Value)))
	case said != "":
		if e.TestID != "" {
			offer("Its text", keys{}.with("element", Name{TestID: e.TestID, In: p.Name.In}.node()).withText("text", said))
		}
		if p.Row != "" && p.Group != "" {
			offer("This text, in its row", keys{}.withText("text", said).withText("in", p.Row))
		}
		offers = append(offers, Offer{"This text, on the page", keys{}.withText("expect", said).step()})
	}
	if e.Control || kind.TakesValue() {
		offer(map[bool]string{true: "It is enabled", false: "It is disabled"}[e.Enabled], element.with("enabled", text(strconv.FormatBool(e.Enabled))))
	} else if said == "" {
		offer("It is visible", element.with("visible", text("true")))
	}
	if p.Group != "" {
		offer("How many there are", keys{}.with("element", Name{Role: p.Group}.node()).with("count", number(p.Count)))
	}
	if strings.HasPrefix(p.URL, "http") {
		offer("The page's address", keys{}.withText("url", withoutIDs(traffic.RouteOf(p.URL))))
	}
	return append(offers, Offer{"Hover over it", p.Name.Hover()})
}

// firstLine is cut at a word if it is long.
func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if len(line) > maxExpectedText {
		line = line[:max(0, strings.LastIndex(line[:maxExpectedText], " "))]
	}
	return strings.TrimSpace(line)
}

// idSegment is a number, or a long word with a digit in it. A version such as v2 is neither.
var idSegment = regexp.MustCompile(`^\d+$|^[\w-]*\d[\w-]{3,}$|^[\w-]{3,}\d[\w-]*$`)

func withoutIDs(path string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if idSegment.MatchString(segment) {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

// Writes offers an expectation for each write to the app. It names the fields that carry what the person entered.
func Writes(calls []traffic.Call, entered []string) (offers []Offer) {
	calls = slices.DeleteFunc(slices.Clone(calls), func(c traffic.Call) bool {
		return !c.Ours || !c.IsHTTP() || c.Idle || c.Retried || c.Status == 0 || c.Kind != traffic.Write && c.Kind != traffic.Unclear
	})
	route := func(c traffic.Call) string { return c.Method + " " + withoutIDs(c.Path) + " " + c.Operation }
	for i, call := range calls {
		isLike := func(other traffic.Call) bool { return route(other) == route(call) }
		if slices.ContainsFunc(calls[:i], isLike) || len(offers) == maxWrites {
			continue
		}
		expected := keys{}.withText("request", call.Method+" "+withoutIDs(call.Path))
		if call.Operation != "" {
			expected = keys{}.withText("operation", call.Operation)
		}
		if call.Status >= http.StatusBadRequest { // otherwise any answer will do that is no refusal
			expected = expected.with("status", number(call.Status))
		}
		if !slices.ContainsFunc(calls[i+1:], isLike) {
			expected = expected.with("times", number(1))
		}
		if body := carried(call.Body, entered); len(body) > 0 {
			expected = expected.with("body", body.node())
		}
		label := fmt.Sprintf("%s → %d", call.Route(), call.Status)
		offers = append(offers, Offer{label, keys{}.with("expect", expected.node()).step()})
	}
	return offers
}

// carried picks the fields of a body that hold an entered value, or a yes or no.
func carried(body gjson.Result, entered []string) (fields keys) {
	if !body.IsObject() {
		return nil
	}
	body.ForEach(func(key, value gjson.Result) bool {
		wasEntered := slices.ContainsFunc(entered, func(text string) bool { return text != "" && strings.EqualFold(text, value.String()) })
		if inner := carried(value, entered); len(inner) > 0 {
			fields = fields.with(Literal(key.Str), inner.node())
		} else if value.IsBool() || wasEntered {
			scalar := &yamlfile.Node{Kind: yamlfile.Scalar, Text: Literal(value.String()), Quoted: value.Type == gjson.String}
			fields = fields.with(Literal(key.Str), scalar)
		}
		return true
	})
	return fields
}
