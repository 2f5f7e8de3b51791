package recording

import (
	"slices"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/actions"
)

// tidy joins the halves of drags and the keystrokes of typing, and drops looks, waits and idle moves.
// The end is the page as the last event left it.
func tidy(events []Event, end Context) (kept []Event) {
	events = withOutcomes(events, end)
	for len(events) > 0 {
		event, used := events[0], 1
		if event.Kind == actions.MouseDown {
			event, used = joinDrag(events)
		}
		switch {
		case event.Kind == actions.Wait || event.Kind == actions.Screenshot:
			if len(kept) > 0 {
				kept[len(kept)-1].After = event.After
			}
		case event.Kind == actions.Move && !moveMatters(events):
		case len(kept) > 0 && kept[len(kept)-1].absorb(event):
			kept[len(kept)-1].After = event.After
		default:
			kept = append(kept, event)
		}
		events = events[used:]
	}
	return kept
}

// withOutcomes returns copies that know the page after them, and have the secrets that they typed.
func withOutcomes(events []Event, end Context) []Event {
	events = slices.Clone(events)
	after := end.State
	for i := range slices.Backward(events) {
		event := &events[i]
		event.After, after = after, event.State
		if event.Hidden {
			event.Text = event.Secret
		}
	}
	return events
}

// absorb makes the next event a part of this one, if it only goes on with it.
func (e *Event) absorb(next Event) bool {
	typesOn := e.Kind == actions.Type && e.ByPerson && next.ByPerson
	switch {
	case e.Hidden && next.Hidden:
		e.Text = next.Text
	case typesOn && next.Kind == actions.Type && !e.Hidden && !next.Hidden:
		e.Text += next.Text
	case typesOn && next.is("Backspace") && e.Hidden:
	case typesOn && next.is("Backspace") && utf8.RuneCountInString(e.Text) > 1:
		_, size := utf8.DecodeLastRuneInString(e.Text)
		e.Text = e.Text[:len(e.Text)-size]
	case e.Kind == actions.Scroll && next.Kind == actions.Scroll && e.scrollsOn(next):
		e.ScrollX += next.ScrollX
		e.ScrollY += next.ScrollY
	default:
		return false
	}
	return true
}

// scrollsOn reports whether the next scroll takes the same box further the same way. Each notch of a zoom counts by itself.
func (e Event) scrollsOn(next Event) bool {
	sameWay := e.ScrollX*next.ScrollX >= 0 && e.ScrollY*next.ScrollY >= 0
	return sameWay && sameElement(e.Scroller, next.Scroller) && e.movedScroller()
}

func (e Event) movedScroller() bool {
	now := e.After.Scrolled
	return e.Scroller != nil && now != nil && now.Handle == e.Scroller.Handle && now.Scrolled != e.Scroller.Scrolled
}

// moveMatters reports whether the move that the events begin with may have shown something.
func moveMatters(events []Event) bool {
	move := events[0]
	switch {
	case !move.Under.isKnown() || move.Under.Popup:
		return false
	case move.ByPerson:
		return move.Shown != move.After.Shown
	case len(events) == 1:
		return true
	}
	return events[1].Kind.Keyed() || !sameElement(move.Under, events[1].Under)
}

// joinDrag makes one event of a press, the moves after it and its release. A press that is never released stays as it is.
func joinDrag(events []Event) (joined Event, used int) {
	joined = events[0]
	path := []actions.Point{joined.Point}
	for i, event := range events[1:] {
		if event.Kind != actions.Move && event.Kind != actions.MouseUp && event.Kind != actions.Wait {
			break
		}
		if event.Kind != actions.Wait && event.Point != path[len(path)-1] {
			path = append(path, event.Point)
		}
		if event.Kind != actions.MouseUp {
			continue
		}
		joined.Kind, joined.After = actions.Click, event.After
		if len(path) > 1 {
			joined.Kind, joined.Path = actions.Drag, path
			joined.Drop, joined.LastWords = event.Under, event.FirstWords
		}
		return joined, i + 2
	}
	return joined, 1
}
