package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/steps/expect"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// maxMockMB is the largest file that a mock answers with.
const maxMockMB = 16

// A placedMock is a mock with the step that made it, and the page that it is in.
type placedMock struct {
	*browser.Mock
	step *spec.Step
	page *page.Page
}

func (r *Run) mock(ctx context.Context, args spec.Mock) error {
	body, kind, err := r.mockBody(args)
	if err != nil {
		return err
	}
	m := &browser.Mock{
		Fits: r.mockFits(args), Times: *cmp.Or(args.Times, new(0)), Delay: args.Delay, Abort: args.Abort,
		Status: *cmp.Or(args.Status, new(http.StatusOK)), Headers: http.Header{"Content-Type": {kind}}, Body: body,
	}
	for name, value := range args.Headers {
		m.Headers.Set(name, value)
	}
	r.runner.mocks = append(r.runner.mocks, placedMock{m, r.Step, r.Page})
	return r.Page.AddMock(ctx, m)
}

func (r *Run) mockBody(args spec.Mock) (body []byte, kind string, err error) {
	if args.File != "" {
		path := r.Step.Path(args.File)
		if info, err := os.Stat(path); err == nil && info.Size() > maxMockMB<<20 {
			return nil, "", fmt.Errorf("%s is larger than the limit of %d MB", path, maxMockMB)
		}
		body, err = os.ReadFile(path)
		return body, cmp.Or(mime.TypeByExtension(filepath.Ext(path)), http.DetectContentType(body)), err
	}
	text, escape := args.Body, (func(string) string)(nil)
	if args.JSON != nil {
		text, escape = spec.SpellJSON(args.JSON), escapeForJSON
	}
	// The answer goes to whoever asks for the address.
	_, address := spec.SplitRoute(args.Request)
	if !strings.Contains(address, "://") {
		address = r.Page.App.Start
	}
	text, err = r.Page.Session.FillFor(origin.Of(address), text, escape)
	if gjson.Valid(text) {
		return []byte(text), "application/json", err
	}
	return []byte(text), http.DetectContentType([]byte(text)), err
}

// mockFits picks requests as an expectation does, except that a pattern that starts with ** is for any site.
func (r *Run) mockFits(args spec.Mock) func(browser.Request) bool {
	p := r.Page
	method, address := spec.SplitRoute(r.Scope.Reveal(args.Request))
	anySite := strings.Contains(address, "://") || strings.HasPrefix(address, "**")
	return func(request browser.Request) bool {
		_, ours := p.App.Place(request.URL)
		if method != "" && request.Method != method || !ours && !anySite || !p.AddressFits(address, request.URL) {
			return false
		}
		return args.Operation == "" || slices.ContainsFunc(p.App.Open(request), func(c traffic.Call) bool { return c.Operation == args.Operation })
	}
}

// unusedMock returns the first of a page's mocks that has answered nothing, with the error for that.
func (r *Runner) unusedMock(ctx context.Context, p *page.Page) (*spec.Step, error) {
	i := slices.IndexFunc(r.mocks, func(m placedMock) bool { return m.page == p && m.Used() == 0 })
	if i < 0 {
		return nil, nil
	}
	step := r.mocks[i].step
	err := verdict.Errorf("this mock was never used, so the test did not try what it was meant to").
		WithHint("a mock answers only later requests: if the page asks as it loads, follow the mock with a goto")
	var routes []string
	for _, call := range p.App.Read(p.Log.All(ctx).Requests) {
		routes = append(routes, call.Route())
	}
	if args, ok := step.Args.(spec.Mock); ok {
		err.Nearest = words.Nearest(args.Request, routes)
	}
	return step, err
}

func (r *Run) moveClock(ctx context.Context, args spec.Clock) error {
	now := r.Scope.PageTime()
	to, err := spec.ReadClock(args.To, now)
	if err != nil {
		return err
	}
	r.Scope.MoveClock(to.Sub(now))
	r.Result.Note = "it is now " + to.Format("2006-01-02 15:04:05")
	return r.followClock(ctx)
}

// followClock brings the present user's page to the test's time.
func (r *Run) followClock(ctx context.Context) error {
	ahead := r.Scope.ClockAhead()
	if ahead == r.Page.ClockAhead {
		return nil
	}
	r.Page.ClockAhead = ahead
	r.Page.Changed()
	return r.Page.MoveClock(ctx, ahead)
}

func (r *Run) runScript(ctx context.Context, args spec.Script) error {
	tab, err := r.Page.Front(ctx)
	if err != nil {
		return err
	}
	code, err := r.Page.Session.FillFor(origin.Of(tab.URL), args.Code, escapeForScript)
	if err != nil {
		return err
	}
	r.Page.Changed()
	data, err := r.Page.RunScript(ctx, code, max(r.Driver.Timeout, leastAnswerTime))
	switch {
	case errors.Is(err, browser.ErrScript):
		return verdict.Errorf("the script failed %v", err)
	case err != nil || args.Save == "" && args.Equals == nil:
		return err
	case data == nil:
		return verdict.Errorf("the script has no value, since it opened a dialog or left the page")
	}
	value := gjson.ParseBytes(data)
	if d := (expect.JSONRule{Reveal: r.Scope.Reveal}).Compare(args.Equals, value); d != nil {
		return d.Describe("the script's value is another", r.Page.Excerpt)
	}
	if args.Save != "" && value.Type == gjson.Null {
		return verdict.Errorf("the script has no value to save").WithHint("end it with an expression, or return one")
	}
	if args.Save != "" {
		r.Scope.Save(args.Save, value.String())
	}
	return nil
}

// escapeForScript lets a secret stand in a string with any kind of quotes.
func escapeForScript(value string) string {
	return strings.NewReplacer("'", `\'`, "`", "\\`", "$", `\$`).Replace(escapeForJSON(value))
}
