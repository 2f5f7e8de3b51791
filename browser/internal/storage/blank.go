package storage

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// visitBlank opens an empty page on each origin, in a hidden tab and without asking its server.
func (s *Store) visitBlank(ctx context.Context, origins []string, visit func(origin string, d *targets.Document) error) (err error) {
	if len(origins) == 0 {
		return nil
	}
	tab, err := s.tree.OpenTab(ctx, true)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, tab.Close(context.WithoutCancel(ctx))) }()
	serveBlank(tab.Host)
	for _, origin := range origins {
		before := tab.Main()
		err := s.navigator.Load(ctx, tab, origin)
		if err == nil {
			err = s.tree.Waiter.Until(ctx, wire.Timeout, nil, func() bool {
				d := tab.Main()
				return d != nil && d != before && !tab.Host.Silent()
			})
		}
		if err == nil {
			err = visit(origin, tab.Main())
		}
		if err != nil {
			return fmt.Errorf("the storage of %s: %w", origin, err)
		}
	}
	return nil
}

// serveBlank answers all of a tab's requests with an empty page.
func serveBlank(h *targets.Host) {
	wire.On(h.Session, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		wire.Send(h.Session, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: http.StatusOK, Body: []byte(`<link rel=icon href="data:,">`),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
	})
	wire.Send(h.Session, fetch.Enable, fetch.EnableParams{})
	wire.Send(h.Session, network.Enable, network.EnableParams{})
	wire.Send(h.Session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
}
