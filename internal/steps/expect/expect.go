// Package expect checks what a test expects of the page, of its requests and of its downloads.
package expect

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/drive"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// A Checker checks expectations on one page for one step.
type Checker struct {
	Page   *page.Page
	Scope  *vars.Scope
	Driver drive.Driver
	// Ignore lists the routes that are not waited for, and may fail.
	Ignore []string
	// NamesPage is true if the test is about to show that it means this page, even if it is an error page.
	NamesPage bool
	// Result gets the step's notes and pictures.
	Result    *verdict.Step
	Baselines *Baselines
}

// Expect waits until all that is expected holds.
func (c Checker) Expect(ctx context.Context, e spec.Expect) error {
	answered := c.answered(ctx)
	checks := []func(context.Context, spec.Expect) error{c.expectAddress, c.expectLoaded, c.expectContent, c.expectRequest, c.expectDownload, c.expectConsole}
	err := c.Driver.Retry(ctx, func() error {
		if e.DependsOnAbsence() {
			if err := answered(); err != nil {
				return err
			}
		}
		for _, check := range checks {
			if err := check(ctx, e); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && e.Screenshot != "" {
		return c.expectScreenshot(ctx, e)
	}
	return err
}

// HoldsNow reports whether an expectation is about what the page shows, and the page shows it already.
func (c Checker) HoldsNow(ctx context.Context, e spec.Expect) bool {
	aboutPage := e.Request+e.Operation+e.Download+e.Screenshot == "" && !e.NoConsoleErrors
	if !aboutPage || c.expectAddress(ctx, e) != nil {
		return false
	}
	if holds, sure := c.skim(ctx, e); sure {
		return holds
	}
	return c.expectWhole(ctx, e) == nil
}

func (c Checker) expectAddress(ctx context.Context, e spec.Expect) error {
	if e.URL+e.Title == "" {
		return nil
	}
	tab, err := c.Page.Front(ctx)
	switch {
	case err != nil:
		return err
	case e.URL != "" && !c.Page.AddressFits(c.Scope.Reveal(e.URL), tab.URL):
		return verdict.Errorf("the page is at another address").Versus(e.URL, tab.URL)
	case e.Title != "" && !words.Glob(c.Scope.Reveal(e.Title), tab.Title):
		return verdict.Errorf("the page has another title").Versus(strconv.Quote(e.Title), strconv.Quote(c.Page.Shown(tab.Title)))
	}
	return nil
}

func (c Checker) expectContent(ctx context.Context, e spec.Expect) error {
	if holds, _ := c.skim(ctx, e); holds {
		return nil
	}
	return c.expectWhole(ctx, e)
}

// expectWhole reads all the text of the expectation's elements, or else of the page.
func (c Checker) expectWhole(ctx context.Context, e spec.Expect) error {
	if s, ok := c.subject(e); ok {
		return c.expectElements(ctx, s, e)
	}
	if len(e.Text)+len(e.NoText)+len(e.Matches) == 0 {
		return nil
	}
	text, err := c.Page.Text(ctx)
	if err == nil && len(e.NoText) > 0 {
		err = c.checkReadable()
	}
	if err != nil {
		return err
	}
	return c.expectText(text, "on the page", e)
}

// checkReadable keeps a page that cannot be seen from passing for one that lacks something.
func (c Checker) checkReadable() error {
	if c.Page.HasDialog() {
		return verdict.Errorf("the page cannot be read while a dialog is open")
	}
	return nil
}

func isLostCode(r browser.Request) bool {
	return (r.Type == "Script" || r.Type == "Stylesheet") && (r.Status >= http.StatusBadRequest || r.Broke)
}

func (c Checker) expectConsole(ctx context.Context, e spec.Expect) error {
	if !e.NoConsoleErrors {
		return nil
	}
	events := c.Page.Log.All(ctx)
	var texts []string
	for _, message := range page.ConsoleErrors(events.Console) {
		if c.Page.Log.IsApps(message.Source) {
			texts = append(texts, strings.TrimSpace(message.Text+" "+message.URL))
		}
	}
	// A console shows these too, and an app without its script has no way to complain.
	lost := slices.DeleteFunc(events.Requests, func(r browser.Request) bool { return !isLostCode(r) })
	for _, call := range c.Page.App.Read(lost) {
		if call.Ours && call.AnsweredBy != browser.ByMock {
			texts = append(texts, "could not load "+call.String())
		}
	}
	if len(texts) > 0 {
		return verdict.Errorf("the page logged %s", progress.Count(len(texts), "error")).Versus("no console errors", strings.Join(texts, "\n")).ForGood()
	}
	if events.Missed.ConsoleErrors {
		return errors.New("so many errors were logged that some went unseen, so they cannot be checked")
	}
	return nil
}
