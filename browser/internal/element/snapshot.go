package element

import (
	"context"
	"errors"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/geometry"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// NoRow is the Row of a line or a field that is in none.
const NoRow = -1

// A Snapshot is what the front tab shows, as data. Two of them tell what an action changed.
type Snapshot struct {
	// URL is empty while a dialog of the browser's holds the page, which then cannot be read.
	URL string
	// Document differs once the page has been loaded anew.
	Document float64
	Lines    []TextLine
	Rows     []Row
	Fields   []FieldState
	// Pressed has, for each point, the rows around it from the innermost out, and then the control that is there.
	Pressed []Pressed
	// Covered is true if a layer with nothing on it lies over the whole page, as the backdrop of a dialog that has gone does.
	Covered bool
	// Cut is true if the page has more lines than are read.
	Cut bool
}

// A TextLine is the text of one block. What a field holds, and the choices that a control offers, are left out.
type TextLine struct {
	Text string
	// Label has the words that go with a line that has none itself, such as a total.
	Label string
	// Path names the elements around it, and is the same for the same part of each row.
	Path string
	// Row is the innermost row that it is in, as an index, and Section the heading that it stands under.
	Row     int
	Section string
	Heading bool
	// Column is the heading over its cell in a table, or else the label before it.
	Column string
	// Live marks a region that screen readers announce, and Alert one that is urgent. Toast is what passes for a notice.
	Live, Alert, Toast bool
	// StyledAsError is true if its class or its colour is that of an error.
	StyledAsError bool
	// Control marks the words of a button, a link or a label, and Struck those with a line through them.
	Control, Struck bool
	Dialog          bool
}

// A Row is a row of a table, an item of a list or a card. Rank counts the rows before it in its Parent.
type Row struct {
	Parent, Rank int
	// Look is a checksum of the classes, styles and pictures in it.
	Look int
}

// A FieldState is a form field, or an editor. A password's content is left out.
type FieldState struct {
	// Ref is the same for as long as the element lasts.
	Ref         int
	Name, Label string
	// Type is an input's type, or "select", "textarea", "editor" or "switch". It is "hidden" for any field that is not drawn.
	Type string
	// Value is what it holds, a line for each chosen option or file. Sends is what a form would send for a choice.
	Value, Sends string
	Checked      bool
	// Edits counts its input events since the document's first snapshot, and Entered is what it held after the last.
	Edits   int
	Entered string
	Invalid bool
	Path    string
	Row     int
}

// Pressed is a control that is about to be worked, or a row around it.
type Pressed struct {
	// Control is "option", "submit", "button", "link" or "other", and empty for a row.
	Control string
	// Texts are its pieces of text, headings first. A row's leave out its buttons.
	Texts      []string
	Attributes []Attribute
	Rank       int
	// Field is the Ref of a control that is a field, or 0. Dialog is true if the control is in one.
	Field  int
	Dialog bool
	// Form is true for a row that is only a form in a card, whose title may be mere wording.
	Form bool
}

// An Attribute is one of a row's or of its parts', in which an id may be. Shared is true if the rows beside it have the same.
type Attribute struct {
	Name, Value string
	Shared      bool
}

// Snapshot reads the page and its frames, and what is at the points. With nil points, it is what has the focus that is pressed.
func (f *Finder) Snapshot(ctx context.Context, points []actions.Point) (Snapshot, error) {
	return withScreen(ctx, f, func(screen []geometry.Placed) (whole Snapshot, err error) {
		for _, in := range screen {
			part, err := targets.Eval[Snapshot](ctx, in.Document, script.Snapshot, "take", in.Place, points)
			if errors.Is(err, targets.ErrInterrupted) && in.Outer != nil {
				continue // a frame that is loading shows nothing yet
			}
			if err != nil {
				return Snapshot{}, err
			}
			if in.Frame.Tab.Hidden {
				whole.addPopup(part)
			} else {
				whole.add(part)
			}
		}
		return whole, nil
	})
}

// addPopup takes the words of a dialog or picker of the browser's for an alert.
func (s *Snapshot) addPopup(popup Snapshot) {
	for _, line := range popup.Lines {
		s.Lines = append(s.Lines, TextLine{Text: line.Text, Row: NoRow, Live: true, Alert: true, Toast: true})
	}
}

// add appends a document's part. The first is the top one.
func (s *Snapshot) add(part Snapshot) {
	if s.URL == "" {
		s.URL, s.Document, s.Covered = part.URL, part.Document, part.Covered
	}
	offset, refs := len(s.Rows), 0
	if part.Document != s.Document {
		refs = int(part.Document) // each document counts its fields from 1
	}
	shift := func(row int) int {
		if row == NoRow {
			return row
		}
		return row + offset
	}
	for _, line := range part.Lines {
		line.Row = shift(line.Row)
		s.Lines = append(s.Lines, line)
	}
	for _, field := range part.Fields {
		field.Row, field.Ref = shift(field.Row), field.Ref+refs
		s.Fields = append(s.Fields, field)
	}
	for _, row := range part.Rows {
		s.Rows = append(s.Rows, Row{shift(row.Parent), row.Rank, row.Look})
	}
	for _, pressed := range part.Pressed {
		if pressed.Field != 0 {
			pressed.Field += refs
		}
		s.Pressed = append(s.Pressed, pressed)
	}
	s.Cut = s.Cut || part.Cut
}
