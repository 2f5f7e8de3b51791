package input

import (
	"context"
	"slices"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

var pasteChords = []string{"Control+v", "Control+Shift+v", "Shift+Insert", "Meta+v"}

// withClipboard calls press, and gives Chrome the window's own clipboard for that if the keys would paste.
func (d *Driver) withClipboard(ctx context.Context, tab *targets.Tab, keys []actions.Key, press func() error) error {
	if !slices.Contains(pasteChords, spell(slices.Concat(d.keyboard.held, keys))) {
		return press()
	}
	c, err := d.caretIn(ctx, tab)
	if err != nil {
		return err
	}
	return d.Clipboard.Paste(ctx, c.Document, c.Origin, press)
}
