// Package input gives a page, or the popup over it, the keys and the mouse as a person would.
package input

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/capture"
	"github.com/pillion-dev/pillion/browser/internal/clip"
	"github.com/pillion-dev/pillion/browser/internal/clipboard"
	"github.com/pillion-dev/pillion/browser/internal/navigate"
	"github.com/pillion-dev/pillion/browser/internal/overlay"
	"github.com/pillion-dev/pillion/browser/internal/settle"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// defaultHold is the length of a hold_key action that names none.
const defaultHold = time.Second

// A Driver carries out the actions of one window. Only the caller whose turn it is may use it.
type Driver struct {
	Tree      *targets.Tree
	Navigator *navigate.Navigator
	Overlay   *overlay.Overlay
	Settler   *settle.Settler
	Camera    *capture.Camera
	Clipboard *clipboard.Board

	keyboard keyboard
	mouse    mouse
	resting  bool
}

// Pointer returns where the mouse is.
func (d *Driver) Pointer() actions.Point { return d.mouse.at }

// Resting reports whether the last input only moved the pointer, so that a tooltip would show.
func (d *Driver) Resting() bool { return d.resting && d.mouse.held == 0 }

// Do gives the input of a valid action, and returns once the page has had it. Waiting for its work is the caller's part.
func (d *Driver) Do(ctx context.Context, a actions.Action) error {
	switch a.Kind {
	case actions.Screenshot, actions.Wait:
		return nil
	case actions.Type:
		return d.Type(ctx, a.Text, nil)
	default:
		return d.deliver(ctx, a, func(tab *targets.Tab) error { return d.send(ctx, tab, a) })
	}
}

// send gives an action to a tab, which may be the overlay's.
func (d *Driver) send(ctx context.Context, tab *targets.Tab, a actions.Action) error {
	keys, _ := actions.ParseKeys(a.Keys) // validated already
	switch a.Kind {
	case actions.Goto:
		return d.Navigator.GoTo(ctx, tab, a.URL)
	case actions.Keypress:
		return d.pressChord(ctx, tab, keys)
	case actions.KeyDown:
		return d.keysDown(ctx, tab, keys)
	case actions.KeyUp:
		return tab.Host.Await(ctx, d.keyboard.releaseAll(tab, keys))
	case actions.HoldKey:
		return d.holding(ctx, tab, keys, func() error { return d.repeatKey(ctx, tab, keys[len(keys)-1], cmp.Or(a.Duration, defaultHold)) })
	default:
		return d.holding(ctx, tab, keys, func() error {
			d.mouse.modifiers = d.keyboard.modifiers()
			return d.point(ctx, tab, a)
		})
	}
}

// deliver works out whether the page or a popup over it takes an action, has send give it the input, and acts on a popup's answer.
func (d *Driver) deliver(ctx context.Context, a actions.Action, send func(*targets.Tab) error) error {
	p, err := d.Overlay.Present(ctx)
	if err != nil {
		return err
	}
	d.resting = a.Kind == actions.Move
	switch d.route(p, a) {
	case toPopup:
		return d.Overlay.Give(ctx, p, send)
	case refuse:
		return fmt.Errorf("a dialog is open: answer it before going to %s", clip.To(clip.Quote, a.URL))
	case closeOnly:
		return d.Overlay.Dismiss(ctx, p)
	case closeAndPass:
		if err := d.Overlay.Dismiss(ctx, p); err != nil {
			return err
		}
	case toPage:
	}
	tab, err := d.Navigator.FrontTab(ctx)
	if err != nil {
		return err
	}
	return send(tab)
}

// A route is where an action goes while a popup may be showing.
type route int

const (
	toPage route = iota // and any popup stays
	toPopup
	closeAndPass
	closeOnly
	refuse
)

func (d *Driver) route(p *overlay.Popup, a actions.Action) route {
	m := &d.mouse
	switch {
	case p == nil:
		return toPage
	case a.Kind == actions.Goto && p.Holds:
		return refuse
	case a.Kind == actions.Goto:
		return closeAndPass
	case a.Kind.Keyed():
		return routeKeys(p, a)
	case m.held != 0 && !m.last.on.Hidden && !p.Holds: // the press that opened it is still down
		return toPage
	}
	at := *cmp.Or(a.At, &m.at)
	if a.Kind == actions.Drag {
		at = a.Path[0]
	}
	switch {
	case d.Overlay.Covers(at) || m.held != 0 || a.Kind == actions.Move || a.Kind == actions.MouseUp:
		return toPopup
	case a.Kind != actions.Scroll && p.OpensAt(at):
		return closeOnly // or the control would open it again
	default:
		return closeAndPass
	}
}

// routeKeys leaves the keys with the field under a list of suggestions, but for those that work the list.
func routeKeys(p *overlay.Popup, a actions.Action) route {
	keys, _ := actions.ParseKeys(a.Keys) // validated already
	if !p.Suggests() {
		if !p.Modal && len(keys) > 0 && keys[0] != "Escape" && findShortcut(forThisSystem(keys)) != nil {
			return closeAndPass
		}
		return toPopup
	}
	switch chord := spell(keys); {
	case chord == "ArrowDown" || chord == "ArrowUp":
		p.Browsed = true
		return toPopup
	case chord == "Escape" || p.Browsed && (chord == "Enter" || chord == "Tab"):
		return toPopup
	default:
		p.Browsed = false
		return toPage
	}
}
