package page

import "github.com/pillion-dev/pillion/actions"

// Move puts the pointer on a point.
func Move(to actions.Point) actions.Action { return actions.Action{Kind: actions.Move, At: &to} }

// Click presses the left button at a point.
func Click(at actions.Point) actions.Action { return actions.Action{Kind: actions.Click, At: &at} }

// Wheel scrolls what is under a point by some pixels.
func Wheel(at actions.Point, x, y int) actions.Action {
	return actions.Action{Kind: actions.Scroll, At: &at, ScrollX: x, ScrollY: y}
}

// Press presses a key, or a chord such as Control+a.
func Press(chord string) actions.Action {
	return actions.Action{Kind: actions.Keypress, Keys: []string{chord}}
}

// Type types text where the focus is.
func Type(text string) actions.Action { return actions.Action{Kind: actions.Type, Text: text} }
