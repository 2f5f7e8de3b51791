// Package effect works out what a step did to the app and to the page, and whether another run did the same.
//
// A [Sample] is all that was seen of one run. [Record] turns it into [Claims], and [Check] holds another sample to them.
// Both are pure: they need no browser.
package effect

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// Claims are what a step must bring about. Each can be deleted without harm to the others.
type Claims struct {
	// Route is the pattern of the page that is reached.
	Route  string      `json:"route,omitempty"`
	Writes []Write     `json:"writes,omitempty"`
	Page   []PageClaim `json:"page,omitempty"`
	// Data is a fingerprint of what the page showed. A claim marked SameData holds only while that is the same.
	Data string `json:"data,omitempty"`
	// FirstData is that up to the first write, if they differ. What is sent then does not depend on the pages that it leads to.
	FirstData string `json:"first_data,omitempty"`
	// Upgraded marks the claims of a version 1 file, which knew only whole HTTP requests to the app and no names of fields.
	Upgraded bool `json:"upgraded,omitempty"`

	// looser take the place of Data and FirstData if a second sample has other codes or numbers.
	looser []fingerprints
}

// The outcomes of a write that are not a bare status class.
const (
	withErrors = " with errors"
	unanswered = "no answer"
	// delivered is for a socket's message and a storage write, which have no status.
	delivered = "done"
)

// A Write is a call that changes something.
type Write struct {
	Method    string `json:"method"`
	Origin    string `json:"origin,omitempty"`
	Path      string `json:"path"`
	Operation string `json:"operation,omitempty"`
	// Mutates names the fields that a GraphQL mutation calls.
	Mutates string `json:"mutates,omitempty"`
	Outcome string `json:"outcome"`
	// Repeats marks an autosave, whose count depends on timing. Optional marks a write that timing may also leave out.
	Repeats  bool `json:"repeats,omitempty"`
	Optional bool `json:"optional,omitempty"`
	// GetsMarkup is true if a script sent it and was answered with HTML. Where data is due, that is a crash or a wrong address.
	GetsMarkup bool `json:"gets_markup,omitempty"`
	// Read marks a call that only asks, as a search does. It need not be sent, but if it is, it must hold its values.
	Read bool `json:"read,omitempty"`
	// Fields names what it sends. A name with a question mark may be empty.
	Fields []string `json:"fields,omitempty"`
	Values []Value  `json:"values,omitempty"`

	// timed is true if a timer sent it in the first sample, so that a second one may lack it.
	timed bool
}

// A Kind is what a field of a write is held to.
type Kind string

// The kinds of value.
const (
	Typed    Kind = "typed"      // Value, which was typed or chosen
	File     Kind = "file"       // the content of the file that Value names
	Entered  Kind = "as entered" // all that the edited field holds, which is more than was typed
	RowID    Kind = "id"         // the id of Row, looked up anew From where it was found
	RowData  Kind = "row data"   // something else that is known of Row, such as its price
	PageID   Kind = "page id"    // the id of what the page is about
	Answered Kind = "answered"   // a value that the app gave out under the name in From
	Date     Kind = "date"       // a date that the goal names or the page shows, as From says
	Constant Kind = "constant"   // Value
	AsLoaded Kind = "as loaded"  // what the page loaded From a call, but for the other values and for what is in Except
	AsShown  Kind = "as shown"   // what the form's untouched fields of that name hold
	Default  Kind = "default"    // Value, or the option that Row names, which the form came with
	Unticked Kind = "unticked"   // a box that the form came without a tick in, and so leaves out
	Returned Kind = "returned"   // what the answer then holds at From, if it has that. A second entry names a later read
	Replied  Kind = "replied to" // a socket's message, after which the server speaks
	Without  Kind = "without"    // a list that Row has left
	Length   Kind = "length"     // a list of Value items. With From, it is that list of the answer
	Position Kind = "position"   // a list in which Row is at Value, counted from 0
)

var kinds = []Kind{Typed, File, Entered, RowID, RowData, PageID, Answered, Date, Constant, AsLoaded, AsShown, Default, Unticked, Returned, Replied, Without, Length, Position}

// A Value is a claim about one field of a write.
type Value struct {
	// Field is the field's path, without the positions in lists. That of the whole body is empty.
	Field string `json:"field"`
	Is    Kind   `json:"is"`
	// Value is also what a looked-up field may hold instead, where it may have been a constant all along.
	Value string `json:"value,omitempty"`
	Match Match  `json:"match,omitempty"`
	// Unquoted marks a number, a true or a false. To a server, the same in quotes is something else.
	Unquoted bool   `json:"unquoted,omitempty"`
	Row      string `json:"row,omitempty"`
	// On is the row whose item in a list must have the field.
	On     string   `json:"on,omitempty"`
	From   []string `json:"from,omitempty"`
	Except []string `json:"except,omitempty"`
	// Adds is how many items a write may add to what was loaded, and Moves how many it must move to another list.
	Adds     int  `json:"adds,omitempty"`
	Moves    int  `json:"moves,omitempty"`
	SameData bool `json:"same_data,omitempty"`

	// unsure is true until a second sample has borne the claim out.
	unsure bool
}

// The things that a page can be claimed not to show anew.
const (
	noError         = "error"
	noInvalidField  = "invalid field"
	noOpenDialog    = "dialog left open"
	noBusy          = "work left unfinished"
	noUndoneField   = "field undone"
	noLeftText      = "text left in its field"
	noDoubledRow    = "row doubled"
	noRowAddedTwice = "row added twice"
	noLostRow       = "other row lost"
	noEmptiedList   = "list emptied"
	noChangedRow    = "other row changed"
	noMovedRow      = "other row moved"
	noEmptiedCell   = "cell emptied"
	noAddedRows     = "other rows added"
	noDoubledPage   = "page doubled"
	noDoubledValue  = "value doubled"
	noCutLine       = "line cut short"
	noEmptiedData   = "data emptied"
	noCover         = "page left covered"
	noButtonLeft    = "button left"
	noTakenRow      = "other row taken along"
	noNaN           = "NaN"
	noRawText       = "raw text"
	noFailedLoad    = "failed load"
	noBrokenReview  = "broken value before sending"
)

// A PageClaim is one change that a step makes to the page. One of Shows, Hides, Row, Keeps, Says, Reads, Line, Replaces, Lists, Number, Downloads and No is set.
type PageClaim struct {
	Shows string `json:"shows,omitempty"`
	Hides string `json:"hides,omitempty"`
	// In is the row that shows the value, and Under the heading that it comes to or leaves.
	In    string `json:"in,omitempty"`
	Under string `json:"under,omitempty"`
	// Column is the heading or the label that it, or a Number, is shown by. It counts only while the page still has that.
	Column string `json:"column,omitempty"`
	// Times is how often it is enough to be shown, where it is not shown more often than before. NewRow asks for one more row with it.
	// With Hides, it is how many places it leaves, if it was in that many.
	Times  int  `json:"times,omitempty"`
	NewRow bool `json:"new_row,omitempty"`
	// Once is true if no more than one row of a list may come to show it, or go with it.
	Once bool `json:"once,omitempty"`
	// Notice is the wording of a message, with a star for the value. It may go or be reworded, but not show another value.
	Notice string `json:"notice,omitempty"`

	// Row is one that stays, and Loses and Gains the words that tell its state.
	Row   string `json:"row,omitempty"`
	Loses string `json:"loses,omitempty"`
	Gains string `json:"gains,omitempty"`
	// Keeps are texts that the row In still has, if it had them. Says are texts of other rows' that it has too or, without In, that the page has.
	Keeps []string `json:"keeps,omitempty"`
	Says  []string `json:"says,omitempty"`
	// InsteadOf are the states of the other rows, where Says is one that none of them has. It may be reworded, but not to one of these.
	InsteadOf []string `json:"instead_of,omitempty"`
	// Label is one that Reads as before, if the step has shown that value on its way.
	Label string `json:"label,omitempty"`
	Reads string `json:"reads,omitempty"`
	// Line is one that the step brings up, or a row. It may be reworded or go, but not have other numbers or names.
	// Dates are those of its dates and times that the page had shown before.
	Line  string   `json:"line,omitempty"`
	Dates []string `json:"dates,omitempty"`
	// Replaces is a line that gives way to another. Lists are the first rows of a list that is sorted or filtered.
	Replaces string   `json:"replaces,omitempty"`
	Lists    []string `json:"lists,omitempty"`
	// Downloads is the kind of file that is saved, as "*.csv".
	Downloads string `json:"downloads,omitempty"`

	// Number is the words beside a number that Goes up or down. It does so By a number, or by By times a number of each of Rows.
	Number string   `json:"number,omitempty"`
	Goes   string   `json:"goes,omitempty"`
	By     string   `json:"by,omitempty"`
	Rows   []string `json:"rows,omitempty"`
	// Is stands in place of those for a number that was not there before. It is an amount, "about" one, "not 0",
	// "as offered", the "product" of By and Rows, or a sum of the amounts by other words, as "price + delivery".
	Is string `json:"is,omitempty"`
	// NewCurrency marks an amount that comes to be shown in another currency.
	NewCurrency bool `json:"new_currency,omitempty"`
	// IfShown marks a number in another row than the step's own, which need not be there.
	IfShown bool `json:"if_shown,omitempty"`

	No       string `json:"no,omitempty"`
	SameData bool   `json:"same_data,omitempty"`
	// After marks a claim about the page on the way: the one that followed the step's first write, or its second, and so on.
	After int `json:"after_write,omitempty"`

	unsure bool
	// change is how much the number changed in the first sample, or how many rows the list had.
	change float64
	// follower is the line that took the place of one with a date or a time in the first sample.
	follower string
	// byInput is true if By was typed, and so follows a variable.
	byInput bool
}

// Route names the write without its outcome.
func (w Write) Route() string { return traffic.SpellRoute(w.Method, w.Origin, w.Path, w.Operation) }

// Refused reports whether the app did not take the write.
func (w Write) Refused() bool { return refused(w.Outcome) }

func refused(outcome string) bool {
	return !slices.Contains([]string{"2xx", "3xx", unanswered, delivered}, outcome)
}

// SendsMessage reports whether the step writes through a socket, where no answer says that the server is done.
func (c Claims) SendsMessage(rules spec.Writes) bool {
	return slices.ContainsFunc(c.Writes, func(w Write) bool {
		return w.Method == traffic.MethodSend && !w.Optional && !w.Read && !declared(rules.Ignore, w.Method, w.Path, w.Operation)
	})
}

// Unchecked reports whether the claims would hold had the step done nothing but reach its page.
func (c Claims) Unchecked() bool {
	return !slices.ContainsFunc(c.Writes, func(w Write) bool { return !w.Optional && !w.Read }) &&
		!slices.ContainsFunc(c.Sure().Page, func(p PageClaim) bool { return p.No+p.Notice+p.Reads+p.Line == "" && p.Keeps == nil && !p.isRough() })
}

// filter returns a copy with the values and page claims that keep says to.
func (c Claims) filter(keepValue func(Value) bool, keepPage func(PageClaim) bool) Claims {
	c.Writes = slices.Clone(c.Writes)
	for i, w := range c.Writes {
		c.Writes[i].Values = slices.DeleteFunc(slices.Clone(w.Values), func(v Value) bool { return !keepValue(v) })
	}
	c.Page = slices.DeleteFunc(slices.Clone(c.Page), func(p PageClaim) bool { return !keepPage(p) })
	return c
}

func (c Claims) clone() Claims {
	return c.filter(func(Value) bool { return true }, func(PageClaim) bool { return true })
}

// Sure leaves out what one sample cannot be sure of, unless [Confirm] has had a second.
func (c Claims) Sure() Claims {
	dependsOnData := false
	c = c.filter(func(v Value) bool {
		dependsOnData = dependsOnData || v.SameData && !v.unsure || v.Is == AsShown
		return !v.unsure
	}, func(p PageClaim) bool {
		dependsOnData = dependsOnData || (p.SameData || p.Row != "" || p.NewRow || p.Keeps != nil || p.Reads != "") && !p.unsure
		return !p.unsure
	})
	if !dependsOnData {
		c.Data, c.FirstData = "", ""
	}
	return c
}

// Map returns a copy with its texts changed, to or from templates. Exact is for text in which letter case counts, and shown for the rest.
func (c Claims) Map(exact, shown func(string) string) Claims {
	c = c.clone()
	for _, w := range c.Writes {
		for i, v := range w.Values {
			change := shown
			if v.Match == Exactly {
				change = exact
			}
			// A number or a word that is no input may equal a variable by chance, and must not follow it.
			if v.Is == Typed || v.Is == File || !weak(v.Value) {
				v.Value = change(v.Value)
			}
			v.Row, v.On = shown(v.Row), shown(v.On)
			w.Values[i] = v
		}
	}
	for i, p := range c.Page {
		p.Shows, p.Hides, p.In, p.Under, p.Notice = shown(p.Shows), shown(p.Hides), shown(p.In), shown(p.Under), shown(p.Notice)
		p.Number, p.Row, p.Replaces, p.Column = shown(p.Number), shown(p.Row), shown(p.Replaces), shown(p.Column)
		p.Label, p.Reads, p.Line = shown(p.Label), shown(p.Reads), shown(p.Line)
		p.Rows, p.Lists, p.Keeps, p.Says = mapEach(p.Rows, shown), mapEach(p.Lists, shown), mapEach(p.Keeps, shown), mapEach(p.Says, shown)
		p.InsteadOf, p.Dates = mapEach(p.InsteadOf, shown), mapEach(p.Dates, shown)
		if p.isSum() {
			p.Is = shown(p.Is)
		}
		if p.byInput || placeholder.In(p.By) {
			p.byInput = true
			p.By = exact(p.By)
		}
		c.Page[i] = p
	}
	return c
}

func mapEach(texts []string, change func(string) string) (changed []string) {
	for _, text := range texts {
		changed = append(changed, change(text))
	}
	return changed
}

// MapNames returns a copy with the texts changed that are no values, such as paths and the names of fields. A secret may be among them.
func (c Claims) MapNames(change func(string) string) Claims {
	c = c.clone()
	c.Route = change(c.Route)
	for i := range c.Writes {
		w := &c.Writes[i]
		w.Path, w.Operation, w.Fields = change(w.Path), change(w.Operation), mapEach(w.Fields, change)
		for j := range w.Values {
			v := &w.Values[j]
			v.Field, v.From, v.Except = change(v.Field), mapEach(v.From, change), mapEach(v.Except, change)
		}
	}
	return c
}

// Upgrade returns the claims of a version 1 file in today's terms.
func (c Claims) Upgrade() Claims {
	c = c.clone()
	for _, w := range c.Writes {
		for i := range w.Values {
			w.Values[i].Is = Typed
		}
	}
	c.Upgraded = true
	return c
}

// Validate says what is wrong with claims that a person may have edited.
func (c Claims) Validate() error {
	for _, w := range c.Writes {
		if w.Method == "" || w.Path == "" || w.Outcome == "" {
			return errors.New("a write lacks its method, path or outcome")
		}
		for _, v := range w.Values {
			if !slices.Contains(kinds, v.Is) || !slices.Contains(matches, v.Match) {
				return fmt.Errorf("the field %.40q of %s has an unknown \"is\" or \"match\"", v.Field, w.Route())
			}
		}
	}
	for _, p := range c.Page {
		set := []string{p.Shows, p.Hides, p.Row, cmp.Or(p.Keeps...), cmp.Or(p.Says...), p.Reads, p.Line, p.Replaces, cmp.Or(p.Lists...), p.Number, p.Downloads, p.No}
		set = slices.DeleteFunc(set, func(text string) bool { return text == "" })
		if len(p.InsteadOf) > 0 && len(p.Says) == 0 {
			return errors.New(`a claim with "instead_of" must have "says" too`)
		}
		if len(set) != 1 || p.No != "" && spelledAbsences[p.No] == "" || p.Number != "" && p.Is == "" && p.Goes != up && p.Goes != down {
			return errors.New(`a claim about the page must have one of "shows", "hides", "row", "keeps", "says", "reads", "line", "replaces", "lists", "number" with "goes" or "is", "downloads" and "no"`)
		}
	}
	return nil
}

// isFault reports whether the claim is that the page shows no error, which holds at any time and in any run.
func (p PageClaim) isFault() bool { return p.No == noError || p.No == noInvalidField }
