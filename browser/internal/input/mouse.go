package input

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpinput "github.com/chromedp/cdproto/input"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	// Presses this close in time, and in one place, are a double click, and then a triple one.
	doubleClickTime = 400 * time.Millisecond
	maxClicks       = 3
	// pressure is what pointer events report for a mouse whose button is down.
	pressure = 0.5
)

// A button is a mouse button as the protocol names it, and its bit in MouseEvent.buttons.
type button struct {
	name cdpinput.MouseButton
	bit  int64
}

var buttons = map[actions.Button]button{
	actions.Left: {"left", 1}, actions.Right: {"right", 2}, actions.Wheel: {"middle", 4},
	actions.Back: {"back", 8}, actions.Forward: {"forward", 16},
}

var clicks = map[actions.Kind]int64{actions.Click: 1, actions.DoubleClick: 2, actions.TripleClick: 3}

// mouse remembers where the pointer is and what is held.
type mouse struct {
	at   actions.Point
	held int64
	last press
	// modifiers are the keys that are held during the current action.
	modifiers int64
}

type press struct {
	button button
	on     *targets.Tab
	at     actions.Point
	// time is zero if the next press cannot make a double click of it.
	time  time.Time
	count int64
}

// mouseEvent is Chrome's parameters, with the wheel's deltas sent even when zero, as it requires.
type mouseEvent struct {
	Type       string               `json:"type"`
	X          int                  `json:"x"`
	Y          int                  `json:"y"`
	Modifiers  int64                `json:"modifiers"`
	Button     cdpinput.MouseButton `json:"button"`
	Buttons    int64                `json:"buttons"`
	ClickCount int64                `json:"clickCount"`
	Force      float64              `json:"force"`
	DeltaX     int                  `json:"deltaX"`
	DeltaY     int                  `json:"deltaY"`
}

var dispatchMouse = cdp.Command[mouseEvent, cdp.Empty]{Method: cdpinput.CommandDispatchMouseEvent}

func (m *mouse) send(tab *targets.Tab, e mouseEvent) *wire.Reply {
	e.X, e.Y, e.Buttons, e.Modifiers = m.at.X, m.at.Y, m.held, m.modifiers
	e.Button = cmp.Or(e.Button, "none")
	if e.Buttons != 0 {
		e.Force = pressure
	}
	return wire.Send(tab.Host.Session, dispatchMouse, e).Reply
}

func (m *mouse) move(tab *targets.Tab, to actions.Point) *wire.Reply {
	m.at = to
	e := mouseEvent{Type: "mouseMoved"}
	if m.held != 0 {
		e.Button = m.last.button.name
	}
	return m.send(tab, e)
}

func (m *mouse) press(tab *targets.Tab, b button, count int64) *wire.Reply {
	m.held |= b.bit
	m.last = press{button: b, on: tab, at: m.at, time: time.Now(), count: count}
	return m.send(tab, mouseEvent{Type: "mousePressed", Button: b.name, ClickCount: count})
}

func (m *mouse) release(tab *targets.Tab, b button) *wire.Reply {
	m.held &^= b.bit
	return m.send(tab, mouseEvent{Type: "mouseReleased", Button: b.name, ClickCount: m.last.count})
}

// nextCount returns which click of a multi-click a press would be now.
func (m *mouse) nextCount(b button) int64 {
	if m.last.button == b && m.last.at == m.at && time.Since(m.last.time) < doubleClickTime {
		return m.last.count%maxClicks + 1
	}
	return 1
}

// point carries out a mouse action. Chrome keeps input in order, so waiting for the last event is waiting for all.
func (d *Driver) point(ctx context.Context, tab *targets.Tab, a actions.Action) error {
	m, b := &d.mouse, buttons[cmp.Or(a.Button, actions.Left)]
	if a.Kind == actions.Drag {
		return d.drag(ctx, tab, b, a.Path)
	}
	var last *wire.Reply
	if to := *cmp.Or(a.At, &m.at); to != m.at || a.Kind != actions.MouseUp {
		last = m.move(tab, to)
	}
	switch a.Kind {
	case actions.Scroll:
		last = m.send(tab, mouseEvent{Type: "mouseWheel", DeltaX: a.ScrollX, DeltaY: a.ScrollY})
	case actions.MouseDown:
		last = m.press(tab, b, m.nextCount(b))
	case actions.MouseUp:
		if m.held&b.bit != 0 {
			last = m.release(tab, b)
		}
	default:
		for count := range clicks[a.Kind] {
			m.press(tab, b, count+1)
			last = m.release(tab, b)
			m.last.time = time.Time{}
		}
	}
	return tab.Host.Await(ctx, last)
}
