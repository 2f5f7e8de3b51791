package session

import (
	"context"

	"github.com/pillion-dev/pillion/browser"
)

// Cookies returns the browser's, which is quicker than [Page.State].
func (p Page) Cookies(ctx context.Context) ([]browser.Cookie, error) {
	return query(ctx, p, func(w *browser.Window) ([]browser.Cookie, error) { return w.Cookies(ctx) })
}
