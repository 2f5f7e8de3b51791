package session

import (
	"context"

	"github.com/pillion-dev/pillion/browser"
)

// Cursor returns the place in the page log after all that has happened so far.
func (p Page) Cursor() browser.Cursor {
	if p.session.window == nil {
		return 0
	}
	return p.session.window.Cursor()
}

// Since returns what the page has done after a cursor. It does not wait for an action.
func (p Page) Since(ctx context.Context, cursor browser.Cursor) browser.Events {
	if p.session.window == nil {
		return browser.Events{}
	}
	return p.session.window.Since(ctx, cursor)
}
