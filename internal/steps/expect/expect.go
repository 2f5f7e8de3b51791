// Package expect checks what a test expects of the page, of its requests and of its downloads.
package expect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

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
	// Result gets the step's notes and pictures.
	Result    *verdict.Step
	Baselines *Baselines
}

// Expect waits until all that is expected holds.
func (c Checker) Expect(ctx context.Context, e spec.Expect) error {
	began := time.Now()
	err := c.Driver.Retry(ctx, func() error {
		if err := c.awaitCalm(ctx, e, began); err != nil {
			return err
		}
		for _, check := range []func(context.Context, spec.Expect) error{c.expectPage, c.expectRequest, c.expectDownload, c.expectConsole} {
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

// awaitCalm keeps an absence or a count from being judged while the page waits for an answer.
func (c Checker) awaitCalm(ctx context.Context, e spec.Expect, began time.Time) error {
	if len(e.NoText) == 0 && e.Count == nil && e.Times == nil && !e.NoConsoleErrors && (e.Visible == nil || *e.Visible) {
		return nil
	}
	open := c.Page.Log.Recent(ctx).Requests
	i := slices.IndexFunc(open, func(r browser.Request) bool { return r.Pending() && !r.Background && page.Asked(r) })
	if i < 0 {
		return nil
	}
	if time.Since(began) < c.Driver.Timeout {
		return verdict.Errorf("the page is still waiting for %s %s", open[i].Method, open[i].URL)
	}
	c.warn("this was judged while the page was still waiting for %s %s", open[i].Method, open[i].URL)
	return nil
}

// AwaitAnswers waits until the page has the answers to what it has asked since the last acting step began.
func (c Checker) AwaitAnswers(ctx context.Context) error {
	began := time.Now()
	return c.Driver.Retry(ctx, func() error { return c.awaitCalm(ctx, spec.Expect{NoConsoleErrors: true}, began) })
}

// expectPage checks what the page shows.
func (c Checker) expectPage(ctx context.Context, e spec.Expect) error {
	if e.URL+e.Title != "" {
		tab, err := c.Page.Front(ctx)
		switch {
		case err != nil:
			return err
		case e.URL != "" && !page.AddressFits(c.Scope.Reveal(e.URL), tab.URL):
			return verdict.Errorf("the page is at another address").Versus(e.URL, tab.URL)
		case e.Title != "" && !words.Glob(c.Scope.Reveal(e.Title), tab.Title):
			return verdict.Errorf("the page has another title").Versus(strconv.Quote(e.Title), strconv.Quote(c.Page.Shown(tab.Title)))
		}
	}
	if subject := cmp.Or(e.Field, e.Element); subject != nil {
		target := *subject
		target.In = cmp.Or(target.In, e.In)
		if e.Field != nil {
			return c.expectElement(ctx, c.Driver.SearchField(target), e)
		}
		return c.expectElement(ctx, c.Driver.Search(target), e)
	}
	if len(e.Text)+len(e.NoText) == 0 {
		return nil
	}
	if e.In != nil {
		s := c.Driver.Search(spec.Target{In: e.In})
		return c.expectElement(ctx, s, e)
	}
	text, err := c.Page.Text(ctx)
	if err != nil {
		return err
	}
	return c.expectText(text, "on the page", e)
}

func (c Checker) expectText(text, where string, e spec.Expect) error {
	for _, wanted := range e.Text {
		if revealed := c.Scope.Reveal(wanted); !words.Contains(text, revealed) {
			m := verdict.Errorf("the text %q is not %s", wanted, where).Versus(strconv.Quote(wanted), c.Page.Excerpt(text))
			if strings.Contains(text, "\n") {
				m.Wanted = revealed
			}
			return m
		}
	}
	for _, unwanted := range e.NoText {
		if revealed := c.Scope.Reveal(unwanted); words.Contains(text, revealed) {
			lines := strings.Split(text, "\n")
			line := lines[max(0, slices.IndexFunc(lines, func(line string) bool { return words.Contains(line, revealed) }))]
			return verdict.Errorf("the text %q is %s", unwanted, where).Versus("no "+strconv.Quote(unwanted), c.Page.Excerpt(line))
		}
	}
	return nil
}

func (c Checker) expectConsole(ctx context.Context, e spec.Expect) error {
	if !e.NoConsoleErrors {
		return nil
	}
	var texts []string
	for _, message := range page.ConsoleErrors(c.Page.Log.All(ctx).Console) {
		if !strings.HasSuffix(message.URL, "/favicon.ico") { // Chrome asks for that of its own accord
			texts = append(texts, strings.TrimSpace(message.Text+" "+message.URL))
		}
	}
	if len(texts) == 0 {
		return nil
	}
	return verdict.Errorf("the page logged %s", progress.Count(len(texts), "error")).Versus("no console errors", strings.Join(texts, "\n")).ForGood()
}

// HoldsNow reports whether an expectation is about what the page shows, and the page shows it already.
func (c Checker) HoldsNow(ctx context.Context, e spec.Expect) bool {
	aboutPage := e.Request+e.Operation+e.Download+e.Screenshot == "" && !e.NoConsoleErrors
	return aboutPage && c.expectPage(ctx, e) == nil
}

func (c Checker) warn(format string, args ...any) {
	c.Result.Warn(c.Page.Shown(fmt.Sprintf(format, args...)))
}
