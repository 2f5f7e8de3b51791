package session

import (
	"context"
	"encoding/json"
	"time"

	"github.com/pillion-dev/pillion/browser"
)

// AddMock has a mock answer the requests that it fits from now on.
func (p Page) AddMock(ctx context.Context, m *browser.Mock) error {
	_, err := query(ctx, p, func(w *browser.Window) (struct{}, error) { return struct{}{}, w.AddMock(ctx, m) })
	return err
}

// OfferFile lets one more file be uploaded, under its own name. An empty path takes the offer back.
func (p Page) OfferFile(ctx context.Context, path string) error {
	_, err := query(ctx, p, func(w *browser.Window) (struct{}, error) {
		w.OfferFile(path)
		return struct{}{}, nil
	})
	return err
}

// MoveClock puts the page's date so far ahead of the real one. On the way forward, the timers that fall due fire.
func (p Page) MoveClock(ctx context.Context, ahead time.Duration) error {
	return p.change(ctx, "move the clock", func(w *browser.Window) error { return w.MoveClock(ctx, ahead) })
}

// RunScript runs JavaScript in the front tab, and returns its value as JSON.
func (p Page) RunScript(ctx context.Context, code string, limit time.Duration) (value json.RawMessage, err error) {
	err = p.change(ctx, "run a script", func(w *browser.Window) error {
		value, err = w.RunScript(ctx, code, limit)
		return err
	})
	return value, err
}

// TimeZone is the name of the page's. It is empty for this machine's own.
func (p Page) TimeZone() string { return p.session.settings.TimeZone }
