package effect

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// A row is something that the step is about: a row that it acted on, a control that it pressed, or an option that it chose.
type row struct {
	// name has stars for times and serial numbers. texts are its pieces of text as they are.
	name  string
	texts []string
	// control is the kind of control, and empty for a row.
	control string
	facts   []fact
	// pressed is false for what is only known by name. moment is the action that pressed it.
	pressed bool
	moment  int
	rank    int
	old     bool
}

// A fact is something known of a row, which a write may carry.
type fact struct {
	// source is a key in loaded data, "@" and the name of an attribute, or one of the sources below.
	source, value string
	// shared is true if the rows beside it have the same.
	shared bool
	// own is true if the step itself wrote it, as into an outbox. A write that has it too may be wrong in the same way.
	own bool
}

// The sources of facts that are on the page and in no attribute.
const (
	inText   = "(text)"
	inNumber = "(number)"
	inRank   = "(rank)"
	// inKey is the key that a record was loaded under.
	inKey = "(key)"
)

func onPage(source string) bool {
	return strings.HasPrefix(source, "@") || source == inText || source == inNumber || source == inRank
}

var (
	// pieceBreak parts a name from what follows it in the same text: "Blue mug – $12.50".
	pieceBreak = regexp.MustCompile(`^#\d+\s+|\s+[-–—·•|×]\s+|[:,]\s+|\s*[()]\s*|\s+([$€£¥]\s?\d[\d.,]*|\d[\d.,]*\s?[$€£¥])`)
	// changingText is a time or a serial number.
	changingText = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]*\d[0-9a-f]*[a-f]\d[0-9a-f]{5,}\b|\d{4}-\d\d-\d\d([T ][\d:.]+Z?)?|` +
		`\b\d\d?[/.]\d\d?[/.]\d{2,4}\b|\b\d\d?:\d\d(:\d\d)?( ?[ap]m)?|#\s?\d+|\b\d{6,}\b|` +
		`\b((jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d\d?|\d\d? (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)\b(,? \d{4})?|` +
		`\b\d+(\.\d+)? ?(ms|s|secs?|seconds?|mins?|minutes?|(m|h|d|hours?|days?|weeks?|months?|years?) ago)\b`)
	twoLetters = regexp.MustCompile(`\pL.*\pL|\p{Han}`)
)

// steady puts a star for each time and serial number.
func steady(text string) string {
	if !hasDigit(text) {
		return text
	}
	return changingText.ReplaceAllString(text, "*")
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// findRows lists what the step pressed and chose, and then what earlier steps did.
func (st *step) findRows() (rows []row) {
	for i, m := range st.Moments {
		for _, pressed := range m.Page.Pressed {
			if own := st.rowOf(pressed, i); !pressed.Form || words.HasPhrase(st.Goal, own.name) || slices.Contains(st.claimedRows, own.name) {
				rows = append(rows, own)
			}
		}
	}
	st.eachEdit(func(_, now browser.FieldState) {
		if now.Type == "select" && now.Entered != "" {
			facts := []fact{{source: "@value", value: now.Sends}}
			rows = append(rows, row{name: now.Entered, texts: []string{now.Entered}, control: "option", facts: facts, pressed: true})
		}
	})
	for _, earlier := range slices.Backward(st.Earlier.rows) {
		earlier.old = true
		rows = append(rows, earlier)
	}
	return rows
}

func (st *step) rowOf(pressed browser.Pressed, moment int) row {
	own := row{control: pressed.Control, pressed: true, moment: moment, rank: pressed.Rank}
	for _, text := range pressed.Texts {
		for _, piece := range slices.Concat(pieceBreak.Split(text, -1), []string{text}) {
			if piece != "" && !slices.Contains(own.texts, piece) {
				own.texts = append(own.texts, piece)
				own.facts = append(own.facts, fact{source: inText, value: piece})
			}
		}
		for _, n := range numbersIn(text) {
			own.facts = append(own.facts, fact{source: inNumber, value: spellNumber(n)})
		}
	}
	for _, attribute := range pressed.Attributes {
		own.facts = append(own.facts, fact{source: "@" + attribute.Name, value: attribute.Value, shared: attribute.Shared})
	}
	if pressed.Control == "" {
		own.facts = append(own.facts, fact{source: inRank, value: strconv.Itoa(pressed.Rank)})
	}
	own.name = st.nameAmong(own.texts, st.Moments[moment].Page)
	return own
}

// nameAmong picks the text that a row is known by: one that few other rows have, and if it can, one that the goal names.
func (st *step) nameAmong(texts []string, page browser.Snapshot) string {
	best, bestScore := "", 0
	for _, text := range texts {
		named := words.HasPhrase(st.Goal, text) && !weak(text)
		if !named && !twoLetters.MatchString(steady(text)) {
			continue
		}
		// A text that is only shown once outweighs one that the goal names, and that in turn one without digits.
		score := 1
		if countShown(page, text) <= 1 {
			score += 2
		}
		if named {
			score += 3
		}
		if !hasDigit(text) {
			score++
		}
		if score > bestScore || named && score == bestScore && len(text) > len(best) {
			best, bestScore = text, score
		}
	}
	if best == "" && len(texts) > 0 {
		best = texts[0]
	}
	if words.HasPhrase(st.Goal, best) {
		return best
	}
	return steady(best)
}

// typedInRow reports whether all that the step did in a row was to enter a field, as in a form that is laid out as a table.
func (st *step) typedInRow(name string) bool {
	return !slices.ContainsFunc(st.rows, func(own row) bool {
		entersField := func(p browser.Pressed) bool { return p.Field != 0 && p.Control == "other" }
		return !own.old && own.control == "" && own.name == name && !slices.ContainsFunc(st.Moments[own.moment].Page.Pressed, entersField)
	})
}

// isChoice reports whether a row's name is data, and not the wording of a button or a link.
func (own row) isChoice(goal string) bool {
	switch own.control {
	case "", "option":
		return own.name != ""
	case "submit":
		return false
	}
	return own.name != "" && words.HasPhrase(goal, own.name) && !strings.Contains(own.name, " ")
}

// is reports whether a row is the one that a claim names. The empty name is that of any control that was pressed.
func (own row) is(name string) bool {
	if name == "" {
		return own.control != ""
	}
	wanted := words.Squash(name)
	return slices.ContainsFunc(own.texts, func(text string) bool {
		return words.Squash(text) == wanted || strings.Contains(name, "*") && words.Squash(steady(text)) == wanted
	})
}

// hasLine reports whether the row has a line of a recorded target's.
func (own row) hasLine(line string) bool {
	if name, isEnd := strings.CutPrefix(line, browser.AnyCaption); isEnd {
		return slices.ContainsFunc(own.texts, func(text string) bool { return strings.HasSuffix(" "+words.Fold(text), " "+words.Fold(name)) })
	}
	return own.is(line) || own.is(steady(line))
}
