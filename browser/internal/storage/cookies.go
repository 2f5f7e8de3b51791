package storage

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// sameSites has the spellings of Playwright, and those of the browser extensions that export cookies.
var sameSites = map[string]network.CookieSameSite{
	"": "", "unspecified": "", "strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None",
}

// Cookies returns the window's.
func (s *Store) Cookies(ctx context.Context) ([]Cookie, error) {
	jar, err := wire.CallBrowser(ctx, s.tree.Browser, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: s.tree.ID})
	if err != nil {
		return nil, err
	}
	cookies := []Cookie{}
	for _, c := range jar.Cookies {
		if c.PartitionKeyOpaque {
			continue // it belongs to one sandboxed document, and ends with that
		}
		cookie := Cookie{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: c.Expires,
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: cmp.Or(string(c.SameSite), "Lax"),
		}
		if key := c.PartitionKey; key != nil {
			cookie.PartitionKey, cookie.CrossSiteAncestor = key.TopLevelSite, &key.HasCrossSiteAncestor
		}
		cookies = append(cookies, cookie)
	}
	return cookies, nil
}

// restoreCookies sends each in a command of its own, so that a refusal names its cookie.
func (s *Store) restoreCookies(ctx context.Context, cookies []Cookie) error {
	ctx, cancel := context.WithTimeoutCause(ctx, wire.Timeout, wire.ErrStalled)
	defer cancel()
	replies := make([]*wire.Reply, len(cookies))
	for i, c := range cookies {
		params := storage.SetCookiesParams{Cookies: []*network.CookieParam{c.param()}, BrowserContextID: s.tree.ID}
		replies[i] = wire.Send(s.tree.Browser, storage.SetCookies, params).Reply
	}
	for i, reply := range replies {
		if err := reply.Wait(ctx); err != nil {
			c := cookies[i]
			return cmp.Or(targets.Fatal(ctx, err), fmt.Errorf("the browser refuses the saved cookie %q for %q", c.Name, cmp.Or(c.Domain, c.URL)))
		}
	}
	return nil
}

func (c Cookie) param() *network.CookieParam {
	cookie := &network.CookieParam{
		Name: c.Name, Value: c.Value, Domain: c.Domain, Path: cmp.Or(c.Path, "/"), Expires: cdp.TimeSinceEpoch(max(0, c.Expires)),
		HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: sameSites[strings.ToLower(c.SameSite)],
	}
	if c.Domain == "" {
		cookie.URL = c.URL
	}
	if !c.Secure && cookie.SameSite == "None" { // other browsers save this, and Chrome would drop the cookie
		cookie.SameSite = ""
	}
	if c.PartitionKey != "" {
		crossSite := c.CrossSiteAncestor == nil || *c.CrossSiteAncestor
		cookie.PartitionKey = &network.CookiePartitionKey{TopLevelSite: c.PartitionKey, HasCrossSiteAncestor: crossSite}
	}
	return cookie
}
