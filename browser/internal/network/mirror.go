package network

import (
	"context"

	"github.com/chromedp/cdproto/network"

	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// mirrors are second sessions with a window's pages, for the answers that a service worker makes up or takes from its cache.
// Chrome gives those only to a session that does not keep answers beyond their page. A window with no service worker has none.
type mirrors struct {
	wanted bool
	// sessions has a zero value for a page whose second session is still being opened.
	sessions map[*targets.Host]wire.Session
}

// mirrorPages opens the second sessions that a new host calls for.
func (t *Tracker) mirrorPages(attached *targets.Host) {
	t.mirrors.wanted = t.mirrors.wanted || attached.Kind == targets.ServiceWorker
	if !t.mirrors.wanted || t.ctx.Err() != nil {
		return
	}
	for _, h := range t.tree.Hosts() {
		if _, known := t.mirrors.sessions[h]; h.Kind == targets.Page && !h.Hidden() && !known {
			t.mirrors.sessions[h] = wire.Session{}
			t.readers.Go(func() { t.openMirror(t.ctx, h) })
		}
	}
}

func (t *Tracker) openMirror(ctx context.Context, h *targets.Host) {
	session, err := h.Tab.SecondSession(ctx)
	if err != nil {
		return // the tab has closed, or such answers stay unreadable
	}
	wire.Send(session, network.Enable, network.EnableParams{
		MaxPostDataSize: new(int64(1)), MaxResourceBufferSize: new(int64(pagelog.MaxBody)), MaxTotalBufferSize: new(int64(chromeBodies)),
	})
	t.update(func() {
		if _, wanted := t.mirrors.sessions[h]; wanted {
			t.mirrors.sessions[h] = session
		}
	})
}

// answerSession returns the session that has the body of a request's answer.
func (t *Tracker) answerSession(r *request) wire.Session {
	if session := t.mirrors.sessions[r.host]; r.fromServiceWorker && session.ID != "" {
		return session
	}
	return r.host.Session
}
