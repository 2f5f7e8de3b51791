package expect

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// expectLoaded keeps an error page or an empty one from passing for a page that has the right address, or lacks something.
func (c Checker) expectLoaded(ctx context.Context, e spec.Expect) error {
	if c.KnowsPage || e.URL == "" && !e.AllowsEmptyPage() {
		return nil
	}
	tab, err := c.Page.Front(ctx)
	if err != nil {
		return err
	}
	calls := c.frontLoads(ctx, tab.URL)
	if i := slices.IndexFunc(calls, isRefusedPage); i >= 0 && (calls[i].Source.Place == browser.InPage || e.AllowsEmptyPage()) {
		return refusedPage(calls[i])
	}
	if i := slices.IndexFunc(calls, func(call traffic.Call) bool { return isLostCode(call.Request) }); i >= 0 {
		return c.expectAnyText(ctx, "could not load "+calls[i].String())
	}
	if tab.URL == "about:blank" && e.URL == "" {
		return c.expectAnyText(ctx, tab.URL)
	}
	return nil
}

// expectAnyText fails a page that shows no text, and names the likely cause.
func (c Checker) expectAnyText(ctx context.Context, cause string) error {
	if text, err := c.Page.Text(ctx); err != nil || strings.TrimSpace(text) != "" {
		return err
	}
	return verdict.Errorf("the page is blank, so this expectation proves nothing").Versus("a page that has loaded", cause)
}

// frontLoads returns the app's requests since the last acting step began. If that step loaded the page at an address, they start with that load.
func (c Checker) frontLoads(ctx context.Context, address string) []traffic.Call {
	calls, _ := c.Page.Log.Calls(ctx)
	address, _, _ = strings.Cut(address, "#")
	var loads []traffic.Call
	for _, call := range calls {
		if call.Type == "Document" && call.Source.Place == browser.InPage {
			if loaded, _, _ := strings.Cut(call.URL, "#"); loaded != address {
				continue
			}
			loads = nil
		}
		if call.Ours && call.AnsweredBy != browser.ByMock && !c.Ignores(call) {
			loads = append(loads, call)
		}
	}
	return loads
}

func isRefusedPage(call traffic.Call) bool {
	return call.Type == "Document" && call.Status >= http.StatusBadRequest
}

func refusedPage(call traffic.Call) error {
	return verdict.Errorf("a %s was loaded with status %d, so this expectation proves nothing", cmp.Or(string(call.Source.Place), "page"), call.Status).
		Versus("a page that has loaded", call.String()).
		WithHint(fmt.Sprintf("if that is meant, also expect some of its text, or {request: %s %s, status: %d}", call.Method, call.Path, call.Status))
}
