package session

import (
	"context"

	"github.com/pillion-dev/pillion/browser"
)

// Cookies returns the browser's, which is quicker than [Page.State].
func (p Page) Cookies(ctx context.Context) ([]browser.Cookie, error) {
	return query(ctx, p, func(w *browser.Window) ([]browser.Cookie, error) { return w.Cookies(ctx) })
}

// Ping checks that Chrome itself still answers, whatever the page is doing. If it does not, the session ends.
func (p Page) Ping(ctx context.Context) error {
	_, err := query(ctx, p, func(*browser.Window) (struct{}, error) { return struct{}{}, p.session.chrome.Ping(ctx) })
	return err
}
