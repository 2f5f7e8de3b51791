package recording

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
)

// Build turns events into actions that can be replayed, or says why they cannot. Looks, waits and
// idle moves are dropped. The end is the page as the last event left it.
func Build(events []Event, end Context, app effect.App) ([]Action, error) {
	var built []Action
	events = tidy(events, end)
	for len(events) > 0 {
		if action, used := setWidget(events, end); used > 0 {
			built, events = append(built, action), events[used:]
			continue
		}
		action, err := events[0].action(app)
		if err != nil {
			return nil, err
		}
		built, events = append(built, action), events[1:]
	}
	return built, nil
}

// tidy joins the halves of drags and the keystrokes of typing, and drops what changed nothing.
func tidy(events []Event, end Context) (kept []Event) {
	for i := 0; i < len(events); i++ {
		d, last := events[i], &Event{}
		if len(kept) > 0 {
			last = &kept[len(kept)-1]
		}
		if d.Hidden {
			d.Text = d.Secret
		}
		switch {
		case d.Kind == actions.Wait || d.Kind == actions.Screenshot:
		case d.Kind == actions.Move && !matters(events[i:], end):
		case d.Kind == actions.MouseDown:
			joined, used := joinDrag(events[i:])
			kept, i = append(kept, joined), i+used-1
		case d.Hidden && last.Hidden:
			last.Text = d.Text
		case d.Kind == actions.Type && last.Kind == actions.Type && d.ByPerson && last.ByPerson && !d.Hidden && !last.Hidden:
			last.Text += d.Text
		case d.is("Backspace") && d.ByPerson && last.Kind == actions.Type && (last.Hidden || utf8.RuneCountInString(last.Text) > 1):
			if _, size := utf8.DecodeLastRuneInString(last.Text); !last.Hidden {
				last.Text = last.Text[:len(last.Text)-size]
			}
		case d.Kind == actions.Scroll && last.Kind == actions.Scroll && d.ScrollX*last.ScrollX >= 0 && d.ScrollY*last.ScrollY >= 0:
			last.ScrollX, last.ScrollY = last.ScrollX+d.ScrollX, last.ScrollY+d.ScrollY
		default:
			kept = append(kept, d)
		}
	}
	return kept
}

func (d Event) is(key actions.Key) bool {
	keys, err := actions.ParseKeys(d.Keys)
	return d.Kind == actions.Keypress && err == nil && slices.Equal(keys, []actions.Key{key})
}

// matters reports whether the move that events begin with may have shown something.
func matters(events []Event, end Context) bool {
	move, next := events[0], Event{Context: end}
	if len(events) > 1 {
		next = events[1]
	}
	switch {
	case move.Under == nil || !move.Under.Unique || move.Under.Backdrop || move.Under.Popup:
		return false
	case move.ByPerson:
		return move.Shown != next.Shown
	}
	return next.Kind.Keyed() || !sameTarget(move.Under, next.Under)
}

func sameTarget(a, b *Element) bool {
	return a != nil && b != nil && reflect.DeepEqual(a.Target, b.Target)
}

// joinDrag makes one event of a press, the moves after it and its release. A press that is never released stays as it is.
func joinDrag(events []Event) (joined Event, used int) {
	joined = events[0]
	path := []actions.Point{joined.Point}
	for i, d := range events[1:] {
		if d.Kind != actions.Move && d.Kind != actions.MouseUp && d.Kind != actions.Wait {
			break
		}
		if d.Kind != actions.Wait && d.Point != path[len(path)-1] {
			path = append(path, d.Point)
		}
		if d.Kind == actions.MouseUp {
			if joined.Kind = actions.Click; len(path) > 1 {
				joined.Kind, joined.Path, joined.Drop = actions.Drag, path, d.Under
			}
			return joined, i + 2
		}
	}
	return joined, 1
}

// setWidget makes one action of the events that work a select or a picker, since the same
// keys and clicks would give another value in a reordered list, or next month.
func setWidget(events []Event, end Context) (action Action, used int) {
	widget := events[0].Under
	if widget == nil || !widget.Widget || !widget.Unique {
		return action, 0
	}
	var option string
	for _, d := range events {
		inPicker := d.Under != nil && d.Under.Popup && d.Under.Dialog == ""
		onWidget := sameTarget(widget, d.Under) && (Clicks(d.Kind) || d.Kind.Keyed()) && !d.is("Enter") && !strings.ContainsAny(d.Text, "\n\t")
		if !inPicker && !onWidget {
			break
		}
		if used, option = used+1, ""; inPicker && Clicks(d.Kind) && d.Under.Target.Role == "option" && widget.Target.Role == "combobox" {
			option = d.Under.Target.Name
		}
	}
	after := end.Last
	if used < len(events) {
		after = events[used].Last
	}
	if option == "" && after != nil && reflect.DeepEqual(after.Target, widget.Target) {
		option = after.Value
	}
	if option == "" {
		return action, 0
	}
	return Action{Do: Set, Place: Place{Target: &widget.Target}, Tab: events[0].tab(), Text: option}, used
}

func (d Event) tab() int {
	if d.Tab == 1 {
		return 0
	}
	return d.Tab
}

func (d Event) action(app effect.App) (a Action, err error) {
	a = Action{Do: d.Kind, Tab: d.tab(), Keys: d.Keys, Text: d.Text}
	if d.Button != actions.Left {
		a.Button = d.Button
	}
	switch {
	case d.Kind == actions.Goto:
		a.Origin, a.URL = hostless(d.URL, app)
	case d.Hidden && d.Text == "":
		err = errors.New("the password that was typed is none of the test's secrets: add it to secrets")
	case d.Kind.Keyed():
		if a.Millis = int(d.Duration.Milliseconds()); d.Under != nil && d.Under.Unique && !d.Under.Backdrop && !d.is("Tab") && !d.is("Escape") {
			a.Place = Place{Target: &d.Under.Target, Popup: d.Under.Popup, Dialog: d.Under.Dialog}
		}
	case d.Kind == actions.Scroll:
		if a.By, a.Pixel = [2]int{d.ScrollX, d.ScrollY}, &[2]int{d.Point.X, d.Point.Y}; d.Under != nil && d.Under.Unique && !d.Under.Backdrop {
			a.Target, a.Popup = &d.Under.Target, d.Under.Popup
		}
	case d.Kind == actions.Drag:
		err = d.drag(&a)
	case d.Kind == actions.MouseDown || d.Kind == actions.MouseUp:
		err = errors.New("a mouse button was held during other actions")
	default:
		a.Optional = d.Kind == actions.Move && d.ByPerson
		if a.Place, err = d.Under.place(d.Point); err == nil && d.Kind == actions.Click && d.Under.Checked != nil && a.Button == "" {
			a.Checked = new(!*d.Under.Checked)
		}
	}
	return a, err
}

func (d Event) drag(a *Action) (err error) {
	if a.Place, err = d.Under.place(d.Path[0]); err != nil {
		return err
	}
	if a.Pixel != nil {
		return errors.New("a drag began on the page's background")
	}
	a.At = new(ShareOf(d.Path[0], d.Under.Box))
	end := d.Path[len(d.Path)-1]
	if d.Drop != nil && !sameTarget(d.Under, d.Drop) && !d.Drop.Backdrop && d.Under.Target.Role != "slider" {
		to, err := d.Drop.place(end)
		to.At, a.To = new(ShareOf(end, d.Drop.Box)), &to
		return err
	}
	for _, p := range d.Path[1:] {
		a.Path = append(a.Path, ShareOf(p, d.Under.Box))
	}
	return nil
}

func (s *Element) place(at actions.Point) (Place, error) {
	switch {
	case s == nil:
		return Place{}, fmt.Errorf("what was at %s could not be read", at)
	case s.Backdrop:
		return Place{Target: &browser.Target{Hint: s.Target.Hint}, Pixel: &[2]int{at.X, at.Y}}, nil
	case !s.Unique:
		return Place{}, fmt.Errorf("nothing tells %s from the others like it: give it a name or a test id of its own", s.Target)
	}
	p := Place{Target: &s.Target, Popup: s.Popup, Dialog: s.Dialog}
	if !s.Whole {
		p.At = new(ShareOf(at, s.Box))
	}
	return p, nil
}

// hostless splits an address of the app into its origin's name and the rest.
func hostless(address string, app effect.App) (origin, rest string) {
	u, err := actions.ParseURL(address)
	if err != nil {
		return "", address
	}
	origin, ours := app.Place(u.String())
	if !ours || u.Host == "" {
		return "", address
	}
	rest = (&url.URL{Path: cmp.Or(u.Path, "/"), RawQuery: u.RawQuery, Fragment: u.Fragment}).String()
	return origin, strings.NewReplacer("$%7B", "${", "%7D", "}").Replace(rest)
}
