package browser

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	// Sortable lists follow a drag only if it moves in steps; each takes a frame.
	dragStep     = 24 // pixels
	maxDragSteps = 40
	// dragRest is how long the pointer rests before it lets go. A map would otherwise take the drag for a fling.
	dragRest = 120 * time.Millisecond
	// Presses this close in time and place are a double click.
	doubleClickTime = 400 * time.Millisecond
)

// A button is a mouse button as the protocol names it, and its bit in MouseEvent.buttons.
type button struct {
	name input.MouseButton
	bit  int64
}

var buttons = map[actions.Button]button{
	actions.Left: {"left", 1}, actions.Right: {"right", 2}, actions.Wheel: {"middle", 4},
	actions.Back: {"back", 8}, actions.Forward: {"forward", 16},
}

// mouse remembers where the pointer is and what is held.
type mouse struct {
	at   actions.Point
	held int64
	// The last press.
	button  button
	on      *tab
	pressed time.Time
	from    actions.Point
	count   int64
}

// mouseEvent is Chrome's parameters, with the wheel's deltas sent even when zero, as it requires.
type mouseEvent struct {
	Type       string            `json:"type"`
	X          int               `json:"x"`
	Y          int               `json:"y"`
	Modifiers  int64             `json:"modifiers"`
	Button     input.MouseButton `json:"button"`
	Buttons    int64             `json:"buttons"`
	ClickCount int64             `json:"clickCount"`
	Force      float64           `json:"force"`
	DeltaX     int               `json:"deltaX"`
	DeltaY     int               `json:"deltaY"`
}

var dispatchMouse = cdp.Command[mouseEvent, cdp.Empty]{Method: input.CommandDispatchMouseEvent}

func (w *Window) sendMouse(t *tab, e mouseEvent) *wire.Reply {
	e.X, e.Y, e.Buttons, e.Modifiers = w.mouse.at.X, w.mouse.at.Y, w.mouse.held, w.keyboard.modifiers()
	e.Button = cmp.Or(e.Button, "none")
	if e.Buttons != 0 {
		e.Force = 0.5
	}
	return wire.Send(t.Session, dispatchMouse, e).Reply
}

func (w *Window) moveMouse(t *tab, to actions.Point) *wire.Reply {
	w.mouse.at = to
	e := mouseEvent{Type: "mouseMoved"}
	if w.mouse.held != 0 {
		e.Button = w.mouse.button.name
	}
	return w.sendMouse(t, e)
}

func (w *Window) pressButton(t *tab, b button, count int64) *wire.Reply {
	w.mouse = mouse{at: w.mouse.at, held: w.mouse.held | b.bit, button: b, on: t, pressed: time.Now(), from: w.mouse.at, count: count}
	return w.sendMouse(t, mouseEvent{Type: "mousePressed", Button: b.name, ClickCount: count})
}

func (w *Window) releaseButton(t *tab, b button) *wire.Reply {
	w.mouse.held &^= b.bit
	return w.sendMouse(t, mouseEvent{Type: "mouseReleased", Button: b.name, ClickCount: w.mouse.count})
}

// awaitInput waits until the page has handled input. Chrome keeps input in order, so the last event stands for all.
func (w *Window) awaitInput(ctx context.Context, t *tab, last *wire.Reply) error {
	if last == nil {
		return nil
	}
	return w.await(ctx, t.host, last)
}

// point carries out a mouse action.
func (w *Window) point(ctx context.Context, t *tab, a actions.Action) error {
	b := buttons[cmp.Or(a.Button, actions.Left)]
	if a.Kind == actions.Drag {
		return w.drag(ctx, t, b, a.Path)
	}
	var last *wire.Reply
	if to := *cmp.Or(a.At, &w.mouse.at); to != w.mouse.at || a.Kind != actions.MouseUp {
		last = w.moveMouse(t, to)
	}
	switch a.Kind {
	case actions.Scroll:
		last = w.sendMouse(t, mouseEvent{Type: "mouseWheel", DeltaX: a.ScrollX, DeltaY: a.ScrollY})
	case actions.MouseDown:
		count := int64(1)
		if m := w.mouse; m.button == b && m.from == m.at && time.Since(m.pressed) < doubleClickTime {
			count = m.count%3 + 1
		}
		last = w.pressButton(t, b, count)
	case actions.MouseUp:
		if w.mouse.held&b.bit != 0 {
			last = w.releaseButton(t, b)
		}
	default:
		for count := range map[actions.Kind]int64{actions.Click: 1, actions.DoubleClick: 2, actions.TripleClick: 3}[a.Kind] {
			w.pressButton(t, b, count+1)
			last = w.releaseButton(t, b)
			w.mouse.pressed = time.Time{}
		}
	}
	return w.awaitInput(ctx, t, last)
}

func (w *Window) drag(ctx context.Context, t *tab, b button, path []actions.Point) (err error) {
	w.moveMouse(t, path[0])
	pressed := w.pressButton(t, b, 1)
	defer func() { err = cmp.Or(err, w.awaitInput(ctx, t, w.releaseButton(t, b))) }()
	if err := w.awaitInput(ctx, t, pressed); err != nil {
		return err
	}
	if _, err := w.rest(ctx, t); err != nil {
		return err
	}
	for _, to := range dragSteps(path) {
		if err := w.awaitInput(ctx, t, w.moveMouse(t, to)); err != nil {
			return err
		}
	}
	return w.hover(ctx, t)
}

// hover stays at a drag's end until the page has caught up. A drop target accepts only after a second
// move over it, and a sortable list ignores moves while its rows are sliding.
func (w *Window) hover(ctx context.Context, t *tab) error {
	const maxRounds = 4
	for round := range maxRounds {
		if err := w.awaitInput(ctx, t, w.moveMouse(t, w.mouse.at)); err != nil {
			return err
		}
		if round == 0 {
			if err := w.pause(ctx, dragRest, nil); err != nil {
				return err
			}
		}
		if waited, err := w.rest(ctx, t); err != nil || !waited && round > 0 {
			return err
		}
	}
	return nil
}

// dragSteps returns the points after the first that a drag passes: every point of its path, and enough between them.
func dragSteps(path []actions.Point) []actions.Point {
	length := func(a, b actions.Point) float64 { return math.Hypot(float64(b.X-a.X), float64(b.Y-a.Y)) }
	var total float64
	for i := 1; i < len(path); i++ {
		total += length(path[i-1], path[i])
	}
	stride := max(1, min(dragStep, total/6), total/maxDragSteps)
	var steps []actions.Point
	for i := 1; i < len(path); i++ {
		from, to := path[i-1], path[i]
		between := func(share float64) actions.Point {
			return actions.Point{X: from.X + int(math.Round(float64(to.X-from.X)*share)), Y: from.Y + int(math.Round(float64(to.Y-from.Y)*share))}
		}
		distance := length(from, to)
		// Libraries spend the first move past their threshold on starting the drag, so it is kept short.
		if nudge := 6.0; i == 1 && stride > nudge && distance > stride {
			steps = append(steps, between(nudge/distance))
		}
		count := max(1, int(math.Ceil(distance/stride)))
		for n := range count {
			steps = append(steps, between(float64(n+1)/float64(count)))
		}
	}
	return steps
}
