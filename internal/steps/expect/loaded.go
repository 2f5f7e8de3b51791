package expect

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// wordless are the elements that a page without text may consist of.
const wordless = "canvas, img, svg, video, iframe, embed, object, input, textarea, select, button"

// expectLoaded keeps an error page or a blank one from passing for a page that has the right address, or lacks something.
func (c Checker) expectLoaded(ctx context.Context, e spec.Expect) error {
	if c.NamesPage || e.URL == "" && !e.DeniesContent() {
		return nil
	}
	loads, err := c.Page.Loads(ctx)
	if err != nil {
		return err
	}
	for _, load := range loads {
		if load.Frame && !e.DeniesContent() {
			continue
		}
		if err := c.checkStatus(load); err != nil {
			return err
		}
		if err := c.checkDrawn(ctx, load); err != nil {
			return err
		}
	}
	return nil
}

func (c Checker) checkStatus(load browser.Load) error {
	if load.Status < http.StatusBadRequest || load.Time.Before(c.Page.Recognized) {
		return nil
	}
	address, err := url.Parse(load.URL)
	_, ours := c.Page.App.Place(load.URL)
	if err != nil || !ours || spec.Lists(c.Ignore, http.MethodGet, address.Path, "") {
		return nil
	}
	what := "the page"
	if load.Frame {
		what = "a frame"
	}
	return verdict.Errorf("%s was loaded with status %d, so this expectation proves nothing", what, load.Status).
		Versus("a status below 400", fmt.Sprintf("%d from %s", load.Status, load.URL)).
		WithHint(fmt.Sprintf("if that is meant, also expect some of its text, or add writes: {ignore: [GET %s]} to the test", address.Path))
}

// whyBlank returns a reason that a page may have for showing nothing, or "" if it has none.
func (c Checker) whyBlank(ctx context.Context, load browser.Load) string {
	if load.Frame {
		return ""
	}
	if !strings.Contains(load.URL, "://") {
		return "a tab with no page"
	}
	requests := c.Page.Log.All(ctx).Requests
	for _, r := range slices.Backward(requests) {
		if r.Type == "Document" && r.Source.Place == browser.InPage {
			break
		}
		// A single-page app's server answers with its page for a script that it no longer has.
		isPage := r.Type == "Script" && strings.HasPrefix(r.ResponseType, "text/html")
		if _, ours := c.Page.App.Place(r.URL); ours && (isLostCode(r) || isPage) {
			return "could not load " + r.URL
		}
	}
	return ""
}

func (c Checker) checkDrawn(ctx context.Context, load browser.Load) error {
	cause := c.whyBlank(ctx, load)
	if cause == "" {
		return nil
	}
	if text, err := c.Page.Text(ctx); err != nil || strings.TrimSpace(text) != "" {
		return err
	}
	if found, err := c.Page.Find(ctx, browser.Query{CSS: wordless}); err != nil || len(found) > 0 {
		return err
	}
	return verdict.Errorf("the page is blank, so this expectation proves nothing").Versus("a page that shows something", cause).
		WithHint("if that is meant, expect its title in the same step")
}
