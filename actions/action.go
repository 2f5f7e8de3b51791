// Package actions is the vendor-neutral vocabulary of things that can be done
// to a browser. An [Action] is plain data: models, API callers, people and
// replays all produce the same type, and [Action.Validate] is the one place
// that says whether it makes sense.
package actions

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Kind says what an action does.
type Kind string

// The kinds of action. The first nine are spelled as OpenAI's computer tool spells them.
const (
	Click       Kind = "click"
	DoubleClick Kind = "double_click"
	Move        Kind = "move"
	Drag        Kind = "drag"
	Scroll      Kind = "scroll"
	Type        Kind = "type"
	Keypress    Kind = "keypress"
	Wait        Kind = "wait"
	Screenshot  Kind = "screenshot"
	Goto        Kind = "goto"
	TripleClick Kind = "triple_click"
	MouseDown   Kind = "mouse_down"
	MouseUp     Kind = "mouse_up"
	KeyDown     Kind = "key_down"
	KeyUp       Kind = "key_up"
	HoldKey     Kind = "hold_key"
)

// Kinds lists every kind of action.
func Kinds() []Kind {
	return []Kind{
		Click, DoubleClick, TripleClick, Move, Drag, Scroll, MouseDown, MouseUp,
		Type, Keypress, KeyDown, KeyUp, HoldKey, Goto, Wait, Screenshot,
	}
}

// Pointed reports whether actions of this kind happen at one point of the screen.
func (k Kind) Pointed() bool {
	switch k {
	case Click, DoubleClick, TripleClick, Move, Scroll, MouseDown, MouseUp:
		return true
	default:
		return false
	}
}

// Keyed reports whether actions of this kind go to whatever has the keyboard focus.
func (k Kind) Keyed() bool {
	switch k {
	case Type, Keypress, KeyDown, KeyUp, HoldKey:
		return true
	default:
		return false
	}
}

// Button is a mouse button. The zero value means [Left].
type Button string

// The mouse buttons.
const (
	Left    Button = "left"
	Right   Button = "right"
	Wheel   Button = "wheel"
	Back    Button = "back"
	Forward Button = "forward"
)

// An Action is one thing to do. Fields that its Kind does not use are ignored.
type Action struct {
	Kind Kind
	// At is where a pointed action happens, in screenshot pixels.
	At *Point
	// AtPointer, in place of At, acts wherever the pointer is by then.
	AtPointer bool
	Button    Button
	// Keys is the chord of a key action, or the keys held during a mouse action.
	Keys []string
	// Path holds the points that a drag visits.
	Path []Point
	// ScrollX and ScrollY are pixels; positive is right and down.
	ScrollX, ScrollY int
	Text             string
	URL              string
	// Duration is how long to hold keys, or the longest that a wait may take
	// for the page to change (two seconds when zero).
	Duration time.Duration
}

// String describes the action on one line, with control characters escaped.
func (a Action) String() string {
	name := strings.ReplaceAll(printable(string(a.Kind)), "_", " ")
	if a.Button != "" && a.Button != Left && a.Kind.Pointed() {
		name = printable(string(a.Button)) + " " + name
	}
	words := append([]string{name}, a.operands()...)
	if len(a.Keys) > 0 && !a.Kind.Keyed() {
		words = append(words, "holding", a.chord())
	}
	return strings.Join(words, " ")
}

func (a Action) operands() []string {
	var words []string
	switch a.Kind {
	case Type:
		return []string{strconv.Quote(a.Text)}
	case Goto:
		return []string{printable(a.URL)}
	case Keypress, KeyDown, KeyUp, HoldKey:
		words = append(words, a.chord())
	case Scroll:
		words = append(words, fmt.Sprintf("by %d, %d at", a.ScrollX, a.ScrollY))
	case Drag:
		if n := len(a.Path); n > 0 {
			words = append(words, a.Path[0].String(), "to", a.Path[n-1].String())
		}
	default:
	}
	switch {
	case a.Kind.Pointed() && a.At != nil:
		words = append(words, a.At.String())
	case a.Kind.Pointed() && a.AtPointer:
		words = append(words, "(the pointer)")
	case a.Duration > 0:
		words = append(words, a.Duration.String())
	}
	return words
}

func (a Action) chord() string { return printable(strings.Join(a.Keys, "+")) }

func printable(s string) string {
	quoted := strconv.Quote(s)
	return quoted[1 : len(quoted)-1]
}
