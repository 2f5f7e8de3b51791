// Package overlay shows what a browser with a window would draw over the page: dialogs, pickers, lists and the address bar.
//
// It draws them in a hidden tab with a transparent page, which takes the input that is meant for them.
package overlay

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/geometry"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// Credentials are a user name and password for HTTP authentication.
type Credentials struct{ Username, Password string }

// A Config holds what popups need of a window's settings.
type Config struct {
	Display actions.Size
	// Credentials answer an origin's HTTP sign-in.
	Credentials map[string]Credentials
	// Files is the folder that the file chooser offers. Chosen is told the paths of the files that a page is given.
	Files  string
	Chosen func(paths []string)
}

// An Overlay holds the popups of one window. Only the caller whose turn it is may use the methods that take a context.
type Overlay struct {
	tree   *targets.Tree
	config Config

	// mu is never held while waiting, or while calling a method of the tree that has hooks.
	mu sync.Mutex
	// popups is a queue, of which the first is shown.
	popups []*Popup
	tab    *targets.Tab
	// extra is the path of a file that is offered beside those of the folder.
	extra atomic.Pointer[string]
	// version goes up whenever what is drawn changes.
	version int
	// challenged holds the requests that have been given the saved credentials.
	challenged map[fetch.RequestID]bool
}

// A Popup is a dialog, a picker, a list or the address bar.
type Popup struct {
	// Origin is the site that typed text would reach.
	Origin string
	// Holds is true if the page can do nothing until it is answered, and Modal if it takes all input.
	Holds, Modal bool
	// Browsed is true once the arrow keys have gone to a list of suggestions. It belongs to the caller whose turn it is.
	Browsed bool

	tab *targets.Tab
	// owner is the document whose control it belongs to, if any.
	owner *targets.Document
	// Either dialog or widget is set.
	dialog *dialog
	widget *Widget
	// reply acts on what was chosen. No values is a refusal.
	reply func(ctx context.Context, values []string) error
	// box is where it is drawn, and is empty until it has been. The overlay's lock guards it.
	box image.Rectangle
}

// An outcome is what the overlay's page says has been decided.
type outcome struct {
	Values []string
	Closed bool
}

// New returns the overlay of a tree, and takes over its dialogs from now on.
func New(tree *targets.Tree, config Config) *Overlay {
	o := &Overlay{tree: tree, config: config, challenged: map[fetch.RequestID]bool{}}
	tree.Subscribe(targets.Hooks{
		Attached: o.trackDialogs,
		Ended: func(h *targets.Host) {
			if h.Kind == targets.Page || h.Kind == targets.IFrame && h.Crashed() {
				o.drop(func(p *Popup) bool { return p.tab == h.Tab })
			}
		},
		DocumentGone: func(d *targets.Document) { o.drop(func(p *Popup) bool { return p.owner == d }) },
		FrontChanged: func() {
			front := tree.Front()
			o.drop(func(p *Popup) bool { return !p.Holds && p.tab != front })
		},
	})
	return o
}

// update changes the popups, and tells the tree whether one holds the page.
func (o *Overlay) update(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change()
	o.tree.SetHeld(slices.ContainsFunc(o.popups, func(p *Popup) bool { return p.Holds }))
}

// add queues a popup, which replaces any that can be replaced.
func (o *Overlay) add(p *Popup) {
	o.drop(func(other *Popup) bool { return !other.Holds })
	o.tree.BringForward(cmp.Or(o.Popup(), p).tab)
	o.update(func() { o.popups = append(o.popups, p) })
}

func (o *Overlay) drop(chosen func(*Popup) bool) {
	o.update(func() {
		before := len(o.popups)
		o.popups = slices.DeleteFunc(o.popups, chosen)
		if len(o.popups) != before {
			o.version++
		}
	})
}

// Popup returns the one that is showing, or is next to, or nil.
func (o *Overlay) Popup() *Popup {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.popups) == 0 {
		return nil
	}
	return o.popups[0]
}

// Shown returns the hidden tab if it is drawing a popup, and else nil.
func (o *Overlay) Shown() *targets.Tab {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.popups) == 0 || o.popups[0].box.Empty() {
		return nil
	}
	return o.tab
}

// Tab returns the hidden tab, which is there once Present has returned a popup.
func (o *Overlay) Tab() *targets.Tab {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.tab
}

// Version goes up whenever what is drawn changes.
func (o *Overlay) Version() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.version
}

// Covers reports whether a click at the point would go to a popup.
func (o *Overlay) Covers(at actions.Point) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.popups) > 0 && (o.popups[0].Modal || image.Pt(at.X, at.Y).In(o.popups[0].box))
}

// Present draws the first popup, if there is one, and returns it.
func (o *Overlay) Present(ctx context.Context) (*Popup, error) {
	p := o.Popup()
	if shown := o.Shown(); p == nil || shown != nil && !shown.Host.Silent() {
		return p, nil
	}
	tab, err := o.openTab(ctx)
	if err != nil {
		return nil, err
	}
	function, spec := "showDialog", any(p.dialog)
	if p.widget != nil {
		function, spec = "showWidget", p.widget.fields
	} else if p.dialog.Kind == "files" {
		p.dialog.Files = o.offeredFiles()
	}
	where, err := targets.Eval[geometry.Box](ctx, tab.Main(), script.Overlay, function, spec)
	if err != nil {
		return nil, fmt.Errorf("drawing a popup: %w", err)
	}
	o.update(func() {
		p.box = where.Rectangle()
		o.version++
	})
	return p, nil
}

func (o *Overlay) openTab(ctx context.Context) (*targets.Tab, error) {
	if tab := o.Tab(); tab != nil && !tab.Host.Gone() && !tab.Host.Crashed() {
		return tab, nil
	}
	tab, err := o.tree.OpenTab(ctx, true)
	if err != nil {
		return nil, err
	}
	// The typed command would leave out an alpha of zero.
	setBackground := cdp.Command[any, cdp.Empty]{Method: emulation.CommandSetDefaultBackgroundColorOverride}
	wire.Send(tab.Host.Session, setBackground, any(map[string]any{"color": map[string]int{"r": 0, "g": 0, "b": 0, "a": 0}}))
	o.update(func() { o.tab = tab })
	return tab, nil
}

// Give has send give input to a popup that has been presented, and acts on what that decides.
func (o *Overlay) Give(ctx context.Context, p *Popup, send func(*targets.Tab) error) error {
	tab := o.Tab()
	if err := send(tab); err != nil {
		return err
	}
	d := tab.Main()
	if err := targets.Run(ctx, d, script.Agent, "drawn"); err != nil { // for a scroll to land
		return err
	}
	decided, err := targets.Eval[*outcome](ctx, d, script.Overlay, "takeOutcome")
	o.update(func() { o.version++ })
	if err != nil || decided == nil {
		return err
	}
	return o.answer(ctx, p, *decided)
}

// Dismiss closes a popup with nothing chosen.
func (o *Overlay) Dismiss(ctx context.Context, p *Popup) error {
	return o.answer(ctx, p, outcome{Closed: true})
}

func (o *Overlay) answer(ctx context.Context, p *Popup, decided outcome) error {
	if decided.Closed {
		o.drop(func(other *Popup) bool { return other == p })
	}
	return p.reply(ctx, decided.Values)
}
