package browser

import (
	"context"
	"errors"
	"fmt"

	"github.com/pillion-dev/pillion/browser/internal/endpoint"
	"github.com/pillion-dev/pillion/browser/internal/gate"
)

// Validate reports what keeps these options from opening a window with these settings, as far as can be told without Chrome.
func (o Options) Validate(settings Settings) error {
	if o.URL == "" {
		return nil
	}
	if _, err := endpoint.Parse(o.URL); err != nil {
		return fmt.Errorf("--cdp-url: %w", err)
	}
	if settings.Files != "" {
		return errors.New("--files cannot be used with --cdp-url, since a remote Chrome cannot read Pillion's disk: let Pillion start its own Chrome for uploads")
	}
	return settings.checkRemote()
}

// checkRemote refuses the settings that only the gate can honour, since a remote Chrome cannot reach it.
func (s *Settings) checkRemote() error {
	for _, setting := range []struct {
		count         int
		name, instead string
	}{
		{len(s.AllowHosts), "--allow-host", "limit that Chrome's network where it runs"},
		{len(s.Headers), "--header", "add them in a proxy before the app"},
		{len(s.CAFiles), "--ca-file", "install the authority where that Chrome runs"},
		{len(s.Hosts), "hosts", "map the names where that Chrome runs"},
	} {
		if setting.count > 0 {
			return fmt.Errorf("%s cannot be used with --cdp-url, since a remote Chrome's traffic does not pass through Pillion: %s, or let Pillion start its own Chrome",
				setting.name, setting.instead)
		}
	}
	return nil
}

// connect joins a Chrome that is running already, and may have other clients.
func connect(ctx context.Context, options Options, identity *gate.Identity) (*Browser, error) {
	address, err := endpoint.Parse(options.URL)
	if err != nil {
		return nil, fmt.Errorf("--cdp-url: %w", err)
	}
	transport, err := endpoint.Dial(ctx, address)
	var b *Browser
	if err == nil {
		b = newBrowser(transport, nil, identity)
		if err = b.greet(ctx, options); err != nil {
			_ = b.Close() // the failure to start is what matters
		}
	}
	if ctx.Err() != nil && err != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		// The rest of the URL may hold a grid's token.
		return nil, fmt.Errorf("no Chrome answers at %s: %w. Check --cdp-url, and that Chrome listens on an address that can be reached from here", address.Host, err)
	}
	options.Logger.WarnContext(ctx, "using a remote Chrome, whose pages Pillion cannot keep from link-local addresses or from its own API", "host", address.Host)
	return b, nil
}

func (b *Browser) remote() bool { return b.process == nil }
