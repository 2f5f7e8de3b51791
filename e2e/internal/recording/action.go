package recording

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

// Set is the action that gives a select or a picker its value, by whatever clicks and keys that takes.
const Set actions.Kind = "set"

// An Action is one thing that a do step did.
type Action struct {
	Do actions.Kind `json:"do"`
	// Place is what it was aimed at or, for keys, what had the focus.
	Place
	// Tab counts from 1, and is left out for the first.
	Tab    int            `json:"tab,omitempty"`
	Button actions.Button `json:"button,omitempty"`
	Keys   []string       `json:"keys,omitempty"`
	Text   string         `json:"text,omitempty"`
	// URL is a path, at the app or at the named Origin; or a whole address elsewhere.
	URL    string `json:"url,omitempty"`
	Origin string `json:"origin,omitempty"`
	// Checked is how a click left its checkbox.
	Checked *bool `json:"checked,omitempty"`
	// By is how far a scroll went, in pixels.
	By [2]int `json:"by,omitzero"`
	// ToEnd marks a scroll that went as far as it could, and Always one that did more than lead to the next target.
	ToEnd  bool `json:"to_end,omitempty"`
	Always bool `json:"always,omitempty"`
	// To is where a drag ended. One that stayed on its target, or ended on nothing, has a Path in shares of the target.
	To   *Place  `json:"to,omitempty"`
	Path []Share `json:"path,omitempty"`
	// Optional marks a person's hover, or a click that changed nothing. Either may have been by chance.
	Optional bool `json:"optional,omitempty"`
	Millis   int  `json:"ms,omitempty"`
	// Detour marks a part of a wrong turn, which is dropped if the test passes without it.
	Detour bool `json:"-"`
}

// A Place is an element, or a point on the page's background.
type Place struct {
	Target *browser.Target `json:"target,omitempty"`
	// Popup marks a part of a dialog or picker of the browser's, and Dialog is what that dialog said.
	Popup  bool   `json:"popup,omitempty"`
	Dialog string `json:"dialog,omitempty"`
	// At is the point within the target, where that can matter. Bare means that no smaller thing was there.
	At   *Share `json:"at,omitempty"`
	Bare bool   `json:"bare,omitempty"`
	// Caret is the place in the target's text.
	Caret *browser.Caret `json:"caret,omitempty"`
	// Pixel is the point of a scroll, or of a click on the background. That click's Target is only what was there.
	Pixel *[2]int `json:"pixel,omitempty"`
}

// Position is the place on the target.
func (p Place) Position() browser.Position {
	return browser.Position{At: (*[2]float64)(p.At), Bare: p.Bare, Caret: p.Caret}
}

// A Share is a point as shares of a box's width and height.
type Share [2]float64

// ShareOf returns where in a box a point is.
func ShareOf(p actions.Point, box image.Rectangle) Share {
	share := func(at, from, size int) float64 {
		return math.Round((float64(at-from)+0.5)/float64(max(size, 1))*1e4) / 1e4
	}
	return Share{share(p.X, box.Min.X, box.Dx()), share(p.Y, box.Min.Y, box.Dy())}
}

// In returns the point in a box.
func (s Share) In(box image.Rectangle) actions.Point {
	return actions.Point{X: box.Min.X + int(math.Floor(s[0]*float64(box.Dx()))), Y: box.Min.Y + int(math.Floor(s[1]*float64(box.Dy())))}
}

// Clicks reports whether a kind of action is a click, or several.
func Clicks(kind actions.Kind) bool {
	return kind == actions.Click || kind == actions.DoubleClick || kind == actions.TripleClick
}

func (a Action) check() error {
	switch {
	case Clicks(a.Do) || a.Do == actions.Move || a.Do == Set || a.Do == actions.Drag:
		if a.Target == nil || a.Do == actions.Drag && len(a.Path) == 0 && (a.To == nil || a.To.Target == nil) {
			return fmt.Errorf("a %s has no target", a.Do)
		}
	case a.Do == actions.Scroll && a.Pixel != nil, a.Do == actions.Goto && a.URL != "", a.Do == actions.Type && a.Text != "":
	case a.Do.Keyed() && len(a.Keys) > 0:
	default:
		return fmt.Errorf("the action %.40q is unknown or incomplete", a.Do)
	}
	return nil
}

func (a Action) String() string {
	parts := []string{strings.ReplaceAll(string(a.Do), "_", " ")}
	if a.Text != "" {
		parts = append(parts, fmt.Sprintf("%.80q in", a.Text))
	}
	if len(a.Keys) > 0 {
		parts = append(parts, strings.Join(a.Keys, "+")+" on")
	}
	switch {
	case a.Do == actions.Goto:
		parts = append(parts, a.URL)
	case a.Target == nil || a.Pixel != nil && a.Do != actions.Scroll:
		parts = append(parts, "the page")
	default:
		parts = append(parts, a.Target.String())
	}
	if a.To != nil {
		parts = append(parts, "to", a.To.Target.String())
	}
	return strings.Join(parts, " ")
}

// A Mapping changes the texts of a recording, to or from templates.
type Mapping struct {
	// Typed is for text in which letter case counts, and Shown for the words of targets.
	Typed, Shown func(string) string
}

// Actions returns copies with their texts changed.
func (m Mapping) Actions(all []Action) []Action {
	all = slices.Clone(all)
	for i := range all {
		a := &all[i]
		a.Place, a.URL = m.place(a.Place), m.Typed(a.URL)
		if a.Text = m.Typed(a.Text); a.To != nil {
			a.To = new(m.place(*a.To))
		}
	}
	return all
}

func (m Mapping) place(p Place) Place {
	p.Dialog = m.Shown(p.Dialog)
	if c := p.Caret; c != nil {
		p.Caret = &browser.Caret{Before: m.Shown(c.Before), After: m.Shown(c.After), Edge: c.Edge}
	}
	if p.Target == nil {
		return p
	}
	t := *p.Target
	t.TestID = m.Typed(t.TestID)
	if tag, path, isLink := strings.Cut(t.Hint, " /"); isLink {
		t.Hint = tag + " /" + m.Typed(path)
	}
	for _, text := range []*string{&t.Name, &t.Text, &t.Label, &t.Column, &t.Value} {
		*text = m.Shown(*text)
	}
	for _, texts := range []*[]string{&t.Row, &t.In, &t.Near, &t.Marks} {
		*texts = slices.Clone(*texts)
		for i, text := range *texts {
			(*texts)[i] = m.Shown(text)
		}
	}
	p.Target = &t
	return p
}
