package recording

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"net/url"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/placeholder"
)

// A TwinError says that an element which was pressed cannot be told from others.
type TwinError struct {
	Target browser.Target
	Handle browser.Handle
}

func (e *TwinError) Error() string {
	return fmt.Sprintf("nothing tells %s from the others like it: not its words, its row, its looks or what is near it", e.Target)
}

// Build turns events into actions that can be replayed, or says why they cannot. The end is the page as the last event left it.
func Build(events []Event, end Context, app origin.App) ([]Action, error) {
	var built []Action
	events = tidy(events, end)
	markDetours(events)
	typed := map[browser.Handle]bool{}
	for len(events) > 0 {
		more, used := setWidget(events)
		if used == 0 {
			more, used = setMended(events, typed)
		}
		if used == 0 {
			action, err := actionOf(events, app)
			if err != nil {
				return nil, err
			}
			more, used = []Action{action}, 1
		}
		for _, e := range events[:used] {
			if e.Kind == actions.Type && e.Under != nil {
				typed[e.Under.Handle] = true
			}
		}
		built, events = append(built, more...), events[used:]
	}
	return built, nil
}

// actionOf makes an action of the first event.
func actionOf(events []Event, app origin.App) (a Action, err error) {
	e, next := events[0], Event{}
	if len(events) > 1 {
		next = events[1]
	}
	a = Action{Do: e.Kind, Tab: e.tab(), Keys: e.Keys, Text: e.Text, Detour: e.detour}
	if e.Button != actions.Left {
		a.Button = e.Button
	}
	switch {
	case e.Kind == actions.Goto:
		a.Origin, a.URL = hostless(e.URL, app)
	case e.Hidden && e.Text == "":
		err = errors.New("the password that was typed is none of the test's secrets: add it to secrets")
	case e.Kind.Keyed():
		a.Millis = int(e.Duration.Milliseconds())
		if e.Under.isKnown() && !e.is("Tab", "Escape") {
			a.Place = e.Under.whole()
		}
	case e.Kind == actions.Scroll:
		e.scroll(&a, next)
	case e.Kind == actions.Drag:
		err = e.drag(&a)
	case e.Kind == actions.MouseDown || e.Kind == actions.MouseUp:
		err = errors.New("a mouse button was held during other actions")
	case e.Under == nil:
		err = fmt.Errorf("what was at %s could not be read", e.Point)
	case e.isStray(next):
		a.Place, a.Optional = e.Under.background(e.Point), !e.changedPage()
	default:
		err = e.press(&a, next)
	}
	return a, err
}

// isStray reports whether a click was on nothing. It may still have closed a menu or left a field, as any such click would.
func (e Event) isStray(next Event) bool {
	if e.Under.isBackdrop() {
		return e.isPlainClick() || !e.Under.Unique
	}
	startsSelection := Clicks(next.Kind) && len(next.Keys) > 0
	passive := e.Under.Kind != browser.Control && !e.Under.isSurface() && !e.Under.Popup
	return passive && e.isPlainClick() && !e.changedPage() && !startsSelection
}

func (e Event) press(a *Action, next Event) (err error) {
	if a.Place, err = e.Under.place(e.Point); err != nil {
		return err
	}
	a.Optional = e.Kind == actions.Move && e.ByPerson
	if e.Kind == actions.Click && e.Under.Checked != nil && a.Button == "" {
		a.Checked = new(!*e.Under.Checked)
	}
	if e.Under.Caret != nil && e.caretMatters(next) {
		a.At, a.Bare, a.Caret = nil, false, e.Under.Caret
	}
	return nil
}

// caretMatters reports whether it makes a difference where in its text an element was clicked.
func (e Event) caretMatters(next Event) bool {
	selectsAll := next.is("Control+a", "Meta+a", "Control+End", "Control+Home")
	switch {
	case !Clicks(e.Kind) || selectsAll:
		return false
	case e.Under.Editor == OneLine:
		usesCaret := next.Kind.Keyed() && !next.is("End", "Home", "Tab", "Enter") || sameElement(e.Under, next.Under)
		return e.Kind == actions.DoubleClick || e.Kind == actions.Click && (usesCaret || len(e.Keys) > 0)
	case e.Under.Editor != NoEditor:
		return true
	}
	// Some editors draw their text as plain words, and take the keys in a field out of sight.
	return e.After.Selection != "" || next.Kind.Keyed() || Clicks(next.Kind) && len(next.Keys) > 0
}

// scroll tells a scroll that only led to the next target, which a replay makes if it needs to, from one that is the task.
func (e Event) scroll(a *Action, next Event) {
	a.By, a.Pixel = [2]int{e.ScrollX, e.ScrollY}, &[2]int{e.Point.X, e.Point.Y}
	if !e.movedScroller() {
		// The page took the wheel for itself, to zoom or to turn something.
		a.Always = e.changedPage() || e.Under != nil && e.Under.isSurface()
		if e.Under.isKnown() {
			a.Target, a.Popup, a.At = &e.Under.Target, e.Under.Popup, new(ShareOf(e.Point, e.Under.Box))
		}
		return
	}
	now := e.After.Scrolled
	reached := func(by, scrolled, room int) bool { return by > 0 && room <= 1 || by < 0 && scrolled == 0 }
	a.ToEnd = reached(e.ScrollY, now.Scrolled.Y, now.Room.Y) || e.ScrollY == 0 && reached(e.ScrollX, now.Scrolled.X, now.Room.X)
	a.Always = a.ToEnd
	if e.Scroller.isKnown() {
		a.Target, a.Popup = &e.Scroller.Target, e.Scroller.Popup
		a.Always = a.ToEnd || next.Under != nil && !next.Under.Box.Overlaps(e.Scroller.Box)
	}
}

func (e Event) drag(a *Action) (err error) {
	start, end := e.Path[0], e.Path[len(e.Path)-1]
	if e.Under == nil {
		return fmt.Errorf("what was at %s could not be read", start)
	}
	if e.selectsText() {
		a.Place, a.To = e.FirstWords.atCaret(), new(e.LastWords.atCaret())
		return nil
	}
	if a.Place, err = e.Under.place(start); err != nil {
		return err
	}
	a.At = new(ShareOf(start, e.Under.Box))
	if e.dropsOnSomething() {
		to, err := e.Drop.place(end)
		to.At, to.Bare = new(ShareOf(end, e.Drop.Box)), false
		a.To = &to
		return err
	}
	for _, p := range e.Path[1:] {
		a.Path = append(a.Path, ShareOf(p, e.Under.Box))
	}
	return nil
}

func (e Event) selectsText() bool {
	hasCaret := func(words *Element) bool { return words != nil && words.Unique && words.Caret != nil }
	onWords := e.Under.Kind == browser.Words || e.Under.Kind == browser.Background || e.Under.Editor != NoEditor
	selected := e.After.Selection != "" && e.After.Selection != e.Selection
	return onWords && selected && hasCaret(e.FirstWords) && hasCaret(e.LastWords)
}

// dropsOnSomething reports whether a drag is known by where it ended, and not by the way that it went.
func (e Event) dropsOnSomething() bool {
	switch {
	case e.Drop == nil || sameElement(e.Under, e.Drop) || e.Drop.isBackdrop():
		return false
	case e.Under.isSurface() || e.Under.isBackdrop() || e.Under.Target.Role == "slider":
		return false
	}
	// What is moved to an empty part of a diagram is moved by so much, wherever it was.
	return !e.Drop.isSurface() || !e.Under.Box.Overlaps(e.Drop.Box)
}

// whole is the element, wherever on it.
func (e *Element) whole() Place { return Place{Target: &e.Target, Popup: e.Popup, Dialog: e.Dialog} }

func (e *Element) atCaret() Place {
	p := e.whole()
	p.Caret = e.Caret
	return p
}

// place is the element, with the point on it if that can matter.
func (e *Element) place(at actions.Point) (Place, error) {
	if !e.Unique {
		return Place{}, &TwinError{Target: e.Target, Handle: e.Handle}
	}
	p := e.whole()
	if !e.Whole && !e.Popup && e.Target.Role != browser.TextRole && e.Target.Icon == "" {
		p.At, p.Bare = new(ShareOf(at, e.Box)), true
	}
	return p, nil
}

// background is a point on nothing, and the element that is there if a replay can look for it first.
func (e *Element) background(at actions.Point) Place {
	p := Place{Target: &browser.Target{Hint: e.Target.Tag(), Region: e.Target.Region}, Pixel: &[2]int{at.X, at.Y}}
	if e.Unique && image.Pt(at.X, at.Y).In(e.Box) {
		p.Target, p.At = &e.Target, new(ShareOf(at, e.Box))
	}
	return p
}

// hostless splits an address of the app into its origin's name and the rest.
func hostless(address string, app origin.App) (name, rest string) {
	u, err := actions.ParseURL(address)
	if err != nil {
		return "", address
	}
	name, ours := app.Place(u.String())
	if !ours || u.Host == "" {
		return "", address
	}
	rest = (&url.URL{Path: cmp.Or(u.Path, "/"), RawQuery: u.RawQuery, Fragment: u.Fragment}).String()
	return name, placeholder.RestoreInURL(rest)
}
