package navigate

import (
	"context"
	"fmt"

	"github.com/pillion-dev/pillion/browser/internal/clip"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// FrontTab returns the tab in front, after making sure that there is one and that it works.
func (n *Navigator) FrontTab(ctx context.Context) (*targets.Tab, error) {
	if err := n.Recover(ctx); err != nil {
		return nil, err
	}
	if tab := n.Tree.Front(); tab != nil {
		return tab, nil
	}
	return nil, targets.ErrInterrupted
}

// Recover leaves the window with a front tab that works.
func (n *Navigator) Recover(ctx context.Context) error {
	if err := n.Tree.Waiter.Gone(); err != nil {
		return err
	}
	tab := n.Tree.Front()
	if tab == nil {
		return n.openBlank(ctx)
	}
	state, fault := tab.State(), "crashed"
	switch {
	case state.Crashed:
		if n.reloadCrashed(ctx, tab, state.URL) {
			return nil
		}
	case state.Frozen:
		fault = "stayed frozen"
	default:
		return nil
	}
	if err := n.openBlank(ctx); err != nil {
		return err
	}
	n.Tree.Notes.Add("recovered", "The tab at %s %s, and was replaced by a blank one.", clip.To(clip.Quote, state.URL), fault)
	return tab.Close(ctx)
}

func (n *Navigator) openBlank(ctx context.Context) error {
	if _, err := n.Tree.OpenTab(ctx, false); err != nil {
		return fmt.Errorf("opening a new tab: %w", err)
	}
	return nil
}

// reloadCrashed keeps the tab's history and session storage, and reports whether it worked.
func (n *Navigator) reloadCrashed(ctx context.Context, tab *targets.Tab, url string) bool {
	if !tab.Revive(func() error { return n.Load(ctx, tab, url) }) {
		return false
	}
	n.Tree.Notes.Add("recovered", "The tab crashed and was reloaded. What was not saved in it is lost.")
	return n.Settle(ctx) == nil
}
