package browser

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/network"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// A Mock answers requests in the server's place.
type Mock = network.Mock

// ErrScript is matched by the error of a script that threw, or did not end in time.
var ErrScript = targets.ErrScript

// noInput stands for a change to the page that is settled like an action, and is none.
var noInput = actions.Action{Kind: actions.Screenshot}

// AddMock has a mock answer the requests that it fits from now on, ahead of those that were added before.
func (w *Window) AddMock(ctx context.Context, m *Mock) error {
	_, err := inTurn(ctx, w, func(ctx context.Context) (struct{}, error) { return struct{}{}, w.traffic.AddMock(ctx, m) })
	return err
}

// MoveClock puts the pages' date so far ahead of the real one, and lets them settle.
// On the way forward, the timers that fall due fire. Workers keep the real time.
func (w *Window) MoveClock(ctx context.Context, ahead time.Duration) error {
	_, err := w.do(ctx, noInput, Settled, func() error {
		if w.tree.Held() {
			return errHeld
		}
		return w.emulator.MoveClock(ctx, ahead)
	})
	return err
}

var errHeld = errors.New("the page is held by a dialog, or is still loading")

// RunScript runs JavaScript in the front tab, lets the page settle, and returns the value as JSON.
// It has none if the script has opened a dialog or left the page.
func (w *Window) RunScript(ctx context.Context, code string, limit time.Duration) (value json.RawMessage, err error) {
	_, err = w.do(ctx, noInput, Settled, func() (err error) {
		tab := w.tree.Front()
		if tab == nil || tab.Main() == nil || tab.Host.Silent() {
			return errHeld
		}
		value, err = tab.Main().RunScript(ctx, code, limit)
		return err
	})
	return value, err
}

// OfferFile lets one more file be uploaded, under its own name, wherever it is. An empty path takes the offer back.
func (w *Window) OfferFile(path string) { w.settler.Overlay.SetExtraFile(path) }
