package emulation

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// setClock gives a host's coming documents their date. Of several such scripts, the last has the say.
func setClock(h *targets.Host, ahead time.Duration) *wire.Reply {
	params := page.AddScriptToEvaluateOnNewDocumentParams{Source: script.Agent.Call("setClock", ahead.Milliseconds())}
	return wire.Send(h.Session, page.AddScriptToEvaluateOnNewDocument, params).Reply
}

// MoveClock puts the date of every document so far ahead of the real one. On the way forward, the timers that fall due fire.
func (e *Emulator) MoveClock(ctx context.Context, ahead time.Duration) error {
	e.mu.Lock()
	e.settings.ClockAhead = &ahead
	e.mu.Unlock()
	for _, h := range e.tree.Hosts() {
		if h.Root != nil && !h.Hidden() {
			setClock(h, ahead)
		}
	}
	for _, tab := range e.tree.Tabs() {
		if err := tab.RunAll(ctx, "moveClock", ahead.Milliseconds()); err != nil {
			return err
		}
	}
	return nil
}
