package browser

import (
	"context"

	"github.com/pillion-dev/pillion/browser/internal/storage"
)

type (
	// StorageState is a saved sign-in, in Playwright's format.
	StorageState = storage.State
	// A Cookie is one of a [StorageState].
	Cookie = storage.Cookie
	// OriginStorage is what one origin has stored.
	OriginStorage = storage.Origin
	// A StorageItem is one entry of local storage or session storage.
	StorageItem = storage.Item
)

// LoadState reads a file that a [StorageState]'s Save method, or Playwright, wrote.
func LoadState(path string) (*StorageState, error) { return storage.Load(path) }

// Cookies returns the window's, which is quicker than [Window.State].
func (w *Window) Cookies(ctx context.Context) ([]Cookie, error) { return w.storage.Cookies(ctx) }

// State returns the window's cookies, and the storage of the origins that its tabs have shown.
func (w *Window) State(ctx context.Context) (*StorageState, error) {
	return inTurn(ctx, w, w.storage.Read)
}
