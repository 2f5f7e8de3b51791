package effect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// maxSpelled is how many of a write's values are spelled out in a report.
const maxSpelled = 8

var spelledAbsences = map[string]string{
	noError:         "the page shows no new error",
	noInvalidField:  "the page shows no new invalid field",
	noNaN:           "the page shows no NaN",
	noRawText:       "the page shows no unformatted text",
	noFailedLoad:    "nothing fails to load",
	noBrokenReview:  "no value is broken before it is sent",
	noOpenDialog:    "the dialog closes",
	noBusy:          "no work is left unfinished",
	noUndoneField:   "no field goes back to its old value",
	noLeftText:      "the typed text leaves its field",
	noDoubledRow:    "the row is not doubled",
	noRowAddedTwice: "no row is added twice",
	noLostRow:       "no other row is lost",
	noEmptiedList:   "the new row is not alone in its list",
	noChangedRow:    "no other row changes",
	noCutLine:       "no line loses some of its words",
	noEmptiedData:   "no record comes back with a member emptied",
	noCover:         "the page is not left covered",
	noButtonLeft:    "the button that was pressed first goes",
	noTakenRow:      "no other row comes along to the next page",
	noEmptiedCell:   "no cell of a table is emptied",
	noAddedRows:     "no other rows come to a list",
	noDoubledPage:   "the page is not drawn twice",
	noDoubledValue:  "no value comes to a row twice",
	noMovedRow:      "the other rows keep their places",
}

// Lines lists the claims for a report.
func (c Claims) Lines() (lines []verdict.Effect) {
	c = c.Sure()
	for _, w := range c.Writes {
		lines = append(lines, verdict.Effect{Recorded: w.String(), Verdict: verdict.Recorded})
	}
	for _, p := range c.Page {
		lines = append(lines, verdict.Effect{Recorded: p.String(), Verdict: verdict.Recorded})
	}
	return lines
}

func (w Write) String() string {
	var values []string
	for _, v := range w.Values {
		if !v.unsure && v.Is != Returned && v.Is != Replied && v.Is != Unticked {
			values = append(values, v.String())
		}
	}
	return w.Route() + " → " + w.Outcome + with(values)
}

func with(values []string) string {
	if len(values) > maxSpelled {
		values = append(values[:maxSpelled:maxSpelled], "…")
	}
	if len(values) == 0 {
		return ""
	}
	return " with " + strings.Join(values, ", ")
}

func (v Value) name() string { return cmp.Or(v.Field, "the body") }

func (v Value) String() string {
	text := v.name()
	switch v.Is {
	case Typed, Constant:
		text += fmt.Sprintf("=%q", v.Value)
	case File:
		text += fmt.Sprintf(" holding the file %q", v.Value)
	case RowID:
		text += " is the id of " + cmp.Or(quoted(v.Row), "what was pressed")
	case RowData:
		text += " is that of " + cmp.Or(quoted(v.Row), "what was pressed")
	case PageID:
		text += " is the id of what the page is about"
	case Answered:
		text += " is what the app gave out"
	case Date:
		text += " is a date in the " + strings.Join(v.From, "")
	case Default:
		text += fmt.Sprintf("=%q, as the form came", cmp.Or(v.Row, v.Value))
	case Entered, AsLoaded, AsShown, Unticked, Returned, Replied:
		text += " " + string(v.Is)
	case Without:
		text += fmt.Sprintf(" without %q", v.Row)
	case Length:
		if len(v.From) > 0 {
			text = "the answer's " + cmp.Or(v.From[0], "list")
		}
		text += " of length " + v.Value
	case Position:
		text += fmt.Sprintf(" with %q at %s", v.Row, v.Value)
	}
	if v.On != "" {
		text += fmt.Sprintf(" on %q", v.On)
	}
	return text
}

func quoted(text string) string {
	if text == "" {
		return ""
	}
	return `"` + text + `"`
}

func (p PageClaim) String() string {
	switch write := p.After; {
	case write > 0:
		p.After = 0
		return fmt.Sprintf("after write %d, %s", write, p.String())
	case p.Is == offered:
		return fmt.Sprintf("the number by %q is one that the page offered", p.Number)
	case p.No == noLostRow && p.SameData:
		return "no other list loses a row"
	case p.No == noEmptiedList && p.Under != "":
		return fmt.Sprintf("the list under %q is not empty", p.Under)
	case p.No != "":
		return spelledAbsences[p.No]
	case p.Row != "" && p.Gains+p.Loses == "":
		return fmt.Sprintf("the row of %q changes", p.Row)
	case p.Row != "" && p.Gains == "":
		return fmt.Sprintf("the row of %q no longer says %q", p.Row, p.Loses)
	case p.Row != "":
		return fmt.Sprintf("the row of %q comes to say %q", p.Row, p.Gains)
	case len(p.Keeps) > 0:
		return fmt.Sprintf("the row of %q keeps %q", p.In, strings.Join(p.Keeps, ", "))
	case len(p.InsteadOf) > 0:
		return fmt.Sprintf("the row of %q says %q, or something else that no other row does", p.In, p.Says[0])
	case len(p.Says) > 0 && p.In != "":
		return fmt.Sprintf("the row of %q says %q", p.In, strings.Join(p.Says, ", "))
	case len(p.Says) > 0:
		return fmt.Sprintf("the page says %q", strings.Join(p.Says, ", "))
	case p.Reads != "":
		return fmt.Sprintf("%q reads %q", p.Label, p.Reads)
	case p.Line != "":
		return fmt.Sprintf("a line in these words has these values: %q", strings.Join(slices.Concat([]string{p.Line}, p.Dates), cellBreak))
	case p.Replaces != "" && p.Goes != "":
		return fmt.Sprintf("the date in the row of %q goes %s from %q", p.In, p.Goes, p.Replaces)
	case p.Replaces != "":
		return fmt.Sprintf("%q gives way to other words", p.Replaces)
	case len(p.Lists) > 0:
		return fmt.Sprintf("a list has %q", strings.Join(p.Lists, ", "))
	case p.Downloads != "":
		return fmt.Sprintf("a file %s is downloaded", p.Downloads)
	case p.Is == product:
		return fmt.Sprintf("the number by %q is%s", p.Number, strings.TrimPrefix(p.amount(), " by"))
	case p.Is != "":
		return fmt.Sprintf("the number by %q is %s", p.Number, p.Is)
	case p.Number != "":
		return fmt.Sprintf("%s goes %s%s", p.numberName(), p.Goes, p.amount())
	case p.Notice != "":
		return fmt.Sprintf("a notice shows nothing in the place of %q", p.Shows)
	case p.Hides != "":
		return fmt.Sprintf("%q leaves %s", p.Hides, cmp.Or(quoted(p.Under), "the page"))
	case p.In != "":
		return fmt.Sprintf("%q appears in the row of %q", p.Shows, p.In)
	case p.Under != "":
		return fmt.Sprintf("%q appears under %q", p.Shows, p.Under)
	case p.NewRow:
		return fmt.Sprintf("%q appears in a new row", p.Shows)
	case p.Once:
		return fmt.Sprintf("%q appears on the page, in no more than one row", p.Shows)
	}
	return fmt.Sprintf("%q appears on the page", p.Shows)
}

func (p PageClaim) amount() string {
	switch {
	case p.By == "":
		return ""
	case len(p.Rows) == 0:
		return " by " + p.By
	case p.By == "1":
		return fmt.Sprintf(` by a number of "%s"`, strings.Join(p.Rows, `" and "`))
	}
	return fmt.Sprintf(` by %s times a number of "%s"`, p.By, strings.Join(p.Rows, `" and "`))
}

func (p PageClaim) numberName() string {
	if p.Column == "" {
		return fmt.Sprintf("the number by %q", p.Number)
	}
	return fmt.Sprintf("the number by %q under %q", p.Number, p.Column)
}
