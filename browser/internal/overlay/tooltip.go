package overlay

import (
	"context"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// DrawTooltip draws a title beside the pointer, and returns the hidden tab. There must be no popup. The next one replaces it.
func (o *Overlay) DrawTooltip(ctx context.Context, text string, pointer actions.Point) (*targets.Tab, error) {
	tab, err := o.openTab(ctx)
	if err != nil {
		return nil, err
	}
	return tab, targets.Run(ctx, tab.Main(), script.Overlay, "showTooltip", text, pointer)
}
