package play

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	// What a page's log keeps of the time before the last acting step, and at most.
	keptEarlier, maxLogged = 500, 20_000
	// failedResource begins Chrome's own console message for a request that failed.
	failedResource = "Failed to load resource"
)

// A page is one user's session, with a log of what has happened in it.
type page struct {
	*session.Session
	user string
	// shared is true in a client's session, whose notes are the client's to read.
	shared bool
	// hovering is true if the last action was to put the pointer somewhere.
	hovering bool
	// pictured is true if the trace shows the page as the last action left it.
	pictured bool
	// acted is when each action of the last acting step began.
	acted []time.Time

	mu sync.Mutex // a witness adds to the log from the goroutine of whoever acts
	// since is when the last acting step began.
	since      time.Time
	requests   []browser.Request
	downloads  []browser.Download
	exceptions []browser.Exception
	console    []browser.Console
	oldConsole int
	// origins are those of the documents that have been loaded.
	origins []string
	// gap is true if some events since then were lost in a flood.
	gap bool
}

// read takes in the session's new events, and then calls use with the log locked.
func (p *page) read(use func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	news := p.TakeNews()
	p.gap = p.gap || news.LostRequests || len(p.requests)+len(news.Requests) > maxLogged
	if news.LostExceptions {
		p.exceptions = append(p.exceptions, browser.Exception{Text: "The page throws so many errors that some are dropped."})
	}
	p.requests, p.downloads = appendBounded(p.requests, news.Requests...), appendBounded(p.downloads, news.Downloads...)
	p.exceptions, p.console = appendBounded(p.exceptions, news.Exceptions...), appendBounded(p.console, news.ConsoleErrors...)
	for _, r := range news.Requests {
		if origin := session.OriginOf(r.URL); r.Type == "Document" && !slices.Contains(p.origins, origin) {
			p.origins = appendBounded(p.origins, origin)
		}
	}
	use()
}

func appendBounded[T any](list []T, items ...T) []T {
	return append(list, items[:min(len(items), max(0, maxLogged-len(list)))]...)
}

// begin marks the start of an acting step, from which requests and downloads count.
func (p *page) begin() {
	p.acted = nil
	p.read(func() {
		p.since, p.downloads, p.oldConsole, p.gap = time.Now(), nil, len(p.console), false
		p.requests = slices.Clone(p.requests[max(0, len(p.requests)-keptEarlier):])
	})
}

// split returns the answered requests from before the last acting step began, and since.
func (p *page) split() (earlier, recent []browser.Request) {
	p.read(func() {
		for _, r := range p.requests {
			if r.Started.Before(p.since) {
				earlier = append(earlier, r)
			} else {
				recent = append(recent, r)
			}
		}
	})
	return earlier, recent
}

func (p *page) recent() []browser.Request {
	_, recent := p.split()
	return recent
}

// pending returns the requests since the last acting step began that have no answer yet. All the others are then in the log.
func (p *page) pending(ctx context.Context) ([]browser.Request, error) {
	open, err := ask(ctx, p, func(w *browser.Window) ([]browser.Request, error) { return w.Pending(ctx), nil })
	p.read(func() {
		open = slices.DeleteFunc(open, func(r browser.Request) bool { return r.Started.Before(p.since) })
		if p.gap && err == nil {
			err = errors.New("the page sent so much at once that some of its requests went unseen, so they cannot be checked")
		}
	})
	return open, err
}

// redacted returns requests in which secrets stand by name.
func (p *page) redacted(requests []browser.Request) []browser.Request {
	requests = slices.Clone(requests)
	for i := range requests {
		r := &requests[i]
		r.URL, r.RequestBody, r.ResponseBody = p.Secrets().Redact(r.URL), p.Secrets().Redact(r.RequestBody), p.Secrets().Redact(r.ResponseBody)
	}
	return requests
}

func (p *page) takeExceptions() (taken []browser.Exception) {
	p.read(func() { taken, p.exceptions = p.exceptions, nil })
	return taken
}

func (p *page) consoleErrors(onlyRecent bool) (messages []browser.Console) {
	p.read(func() {
		if messages = slices.Clone(p.console); onlyRecent {
			messages = messages[p.oldConsole:]
		}
	})
	return messages
}

func ask[T any](ctx context.Context, p *page, question func(*browser.Window) (T, error)) (answer T, err error) {
	err = p.Inspect(ctx, func(w *browser.Window) error {
		answer, err = question(w)
		return err
	})
	return answer, err
}

func (p *page) query(ctx context.Context, q browser.Query) ([]browser.Element, error) {
	return ask(ctx, p, func(w *browser.Window) ([]browser.Element, error) { return w.Find(ctx, q) })
}

func (p *page) text(ctx context.Context) (string, error) {
	return ask(ctx, p, func(w *browser.Window) (string, error) { return w.Text(ctx) })
}

func (p *page) focused(ctx context.Context) (browser.Element, error) {
	return ask(ctx, p, func(w *browser.Window) (browser.Element, error) { return w.Focused(ctx) })
}

func (p *page) describe(ctx context.Context, at actions.Point) (browser.Element, error) {
	return ask(ctx, p, func(w *browser.Window) (browser.Element, error) { return w.Describe(ctx, at) })
}

func (p *page) tabs(ctx context.Context) ([]browser.Tab, error) {
	return ask(ctx, p, func(w *browser.Window) ([]browser.Tab, error) { return w.Tabs(ctx) })
}

func frontOf(tabs []browser.Tab) int {
	return slices.IndexFunc(tabs, func(t browser.Tab) bool { return t.Front })
}

func (p *page) front(ctx context.Context) (browser.Tab, error) {
	tabs, err := p.tabs(ctx)
	if i := frontOf(tabs); i >= 0 {
		return tabs[i], err
	}
	return browser.Tab{}, cmp.Or(err, browser.ErrStale)
}

// act runs actions one by one, each to the settled page.
func (p *page) act(ctx context.Context, all ...actions.Action) error {
	for _, action := range all {
		p.hovering, p.pictured, p.acted = action.Kind == actions.Move, false, append(p.acted, time.Now())
		outcome, err := p.Act(ctx, session.Batch{By: trace.ByTest, Actions: []actions.Action{action}, Blind: true})
		if err != nil {
			return err
		}
		if outcome.Failure != nil {
			return outcome.Failure.Err
		}
	}
	return nil
}

func (p *page) look(ctx context.Context) (session.Outcome, error) {
	p.pictured = true
	return p.Act(ctx, session.Batch{By: trace.ByTest, Aside: p.shared})
}

// picture gives the trace a screenshot. Only a session that has ended is an error.
func (p *page) picture(ctx context.Context) error {
	if p.pictured {
		return nil
	}
	if _, err := p.look(ctx); errors.Is(err, session.ErrEnded) {
		return err
	}
	return nil
}

func (p *page) pictureOf(label, image string) report.Picture {
	return report.Picture{Label: label, Path: filepath.Join(filepath.Base(p.Dir()), trace.ImagesDir, image)}
}

// awaitGo waits while somebody has paused the session or taken it over.
func (p *page) awaitGo(ctx context.Context) error {
	_, err := p.Env().Inbox.Take(ctx)
	return err
}

// park takes the pointer off whatever it rests on.
func (p *page) park(ctx context.Context) error { return p.act(ctx, move(actions.Point{})) }

func move(to actions.Point) actions.Action { return actions.Action{Kind: actions.Move, At: &to} }

func click(at actions.Point) actions.Action { return actions.Action{Kind: actions.Click, At: &at} }

func press(chord string) actions.Action {
	return actions.Action{Kind: actions.Keypress, Keys: []string{chord}}
}

func typing(text string) actions.Action { return actions.Action{Kind: actions.Type, Text: text} }
