package pillion

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/loop"
)

const checkTimeout = time.Minute

// A Verdict is how a [Check] came out.
type Verdict string

// The verdicts.
const (
	CheckPassed  Verdict = "passed"
	CheckWarned  Verdict = "warning"
	CheckFailed  Verdict = "failed"
	CheckSkipped Verdict = "skipped"
)

// A Check is one finding of [Pillion.Doctor].
type Check struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	// Detail says what was found, and how to mend it.
	Detail string `json:"detail"`
}

// Doctor tries Chrome, its fonts, the tools, the model and the app, and
// reports each as it is done. The model gets one short request, which is billed.
func (p *Pillion) Doctor(ctx context.Context, report func(Check)) {
	d := &doctor{Pillion: p}
	defer d.close()
	for _, check := range []struct {
		name string
		run  func(context.Context) (Verdict, string)
	}{
		{"Chrome", d.chrome}, {"Fonts", d.fonts}, {"Tools", d.tools}, {"Model", d.model}, {"App", d.app},
	} {
		limited, cancel := context.WithTimeout(ctx, checkTimeout)
		verdict, detail := check.run(limited)
		cancel()
		if ctx.Err() != nil {
			return
		}
		report(Check{Name: check.name, Verdict: verdict, Detail: p.secrets.Redact(detail)})
	}
}

// A doctor holds what one check leaves for the next.
type doctor struct {
	*Pillion
	browser  *browser.Browser
	offered  []loop.Tool
	closeMCP func() error
}

func (d *doctor) close() {
	if d.browser != nil {
		_ = d.browser.Close() // the findings are in
	}
	if d.closeMCP != nil {
		_ = d.closeMCP()
	}
}

func (d *doctor) chrome(ctx context.Context) (Verdict, string) {
	options, err := d.config.options(d.secrets)
	if options.Logger = d.log; err == nil {
		d.browser, err = browser.Launch(ctx, options)
	}
	if err != nil {
		return CheckFailed, err.Error()
	}
	if options.URL != "" {
		return CheckPassed, d.browser.Version() + " through --cdp-url"
	}
	path, _ := browser.Find(options.Path) // Launch has found it
	return CheckPassed, d.browser.Version() + " at " + path
}

// scripts holds two letters of each. Without a font, Chrome draws the same box for both.
var scripts = [][3]string{
	{"Latin", "a", "W"}, {"Cyrillic", "ж", "ф"}, {"Arabic", "س", "ك"}, {"Devanagari", "क", "म"},
	{"Chinese and Japanese", "漢", "あ"}, {"Korean", "한", "글"}, {"emoji", "🛒", "🎉"},
}

const letterCell = 64 // pixels

func (d *doctor) fonts(ctx context.Context) (Verdict, string) {
	if d.browser == nil {
		return CheckSkipped, "needs Chrome"
	}
	if d.config.CDPURL != "" {
		return CheckSkipped, "a remote Chrome cannot reach the sample page"
	}
	missing, err := d.missingScripts(ctx)
	const fix = "install fonts, such as Debian's fonts-noto-core, fonts-noto-cjk and fonts-noto-color-emoji"
	switch {
	case err != nil:
		return CheckFailed, err.Error()
	case len(missing) == 0:
		return CheckPassed, fmt.Sprintf("all %d scripts tried are drawn", len(scripts))
	case missing[0] == scripts[0][0]:
		return CheckFailed, "not even Latin text is drawn: " + fix
	}
	return CheckWarned, fmt.Sprintf("the model would see boxes for %s: %s", strings.Join(missing, ", "), fix)
}

func (d *doctor) missingScripts(ctx context.Context) (missing []string, _ error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	server := &http.Server{Handler: http.HandlerFunc(serveLetters), ReadHeaderTimeout: checkTimeout}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // the visit fails if this does
	defer serving.Wait()
	defer server.Close()

	display := actions.Size{Width: 4 * letterCell, Height: len(scripts) * letterCell}
	view, err := d.visit(ctx, browser.Settings{Display: display}, "http://"+listener.Addr().String())
	if err != nil {
		return nil, err
	}
	for row, script := range scripts {
		cell := image.Rect(0, row*letterCell, letterCell, (row+1)*letterCell)
		left, leftErr := view.Frame.Crop(cell)
		right, rightErr := view.Frame.Crop(cell.Add(image.Pt(letterCell, 0)))
		if err := errors.Join(leftErr, rightErr); err != nil {
			return nil, err
		}
		if bytes.Equal(left.PNG, right.PNG) {
			missing = append(missing, script[0])
		}
	}
	return missing, nil
}

func serveLetters(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	for row, script := range scripts {
		for column, letter := range script[1:] {
			fmt.Fprintf(w, `<div style="position: fixed; font: 24px sans-serif; left: %dpx; top: %dpx">%s</div>`,
				column*letterCell+letterCell/4, row*letterCell+letterCell/8, letter)
		}
	}
}

func (d *doctor) visit(ctx context.Context, settings browser.Settings, address string) (browser.View, error) {
	window, err := d.browser.Open(ctx, settings)
	if err != nil {
		return browser.View{}, err
	}
	defer window.Close()
	if _, err := window.Do(ctx, actions.Action{Kind: actions.Goto, URL: address}, browser.Settled); err != nil {
		return browser.View{}, err
	}
	return window.Look(ctx)
}

func (d *doctor) tools(ctx context.Context) (Verdict, string) {
	all, servers, err := d.config.newTools(ctx, d.agentDeps())
	if err != nil {
		return CheckFailed, err.Error()
	}
	d.offered, d.closeMCP = all, servers.Close
	names := []string{loop.ComputerTool}
	for _, tool := range all {
		names = append(names, tool.Name)
	}
	return CheckPassed, strings.Join(names, ", ")
}

// model makes a request as a run would, since a key can be good and yet lack the quota, the model or its tool.
func (d *doctor) model(ctx context.Context) (Verdict, string) {
	model, err := d.config.newModel(d.agentDeps())
	if err != nil {
		return CheckFailed, err.Error()
	}
	agent, err := d.config.agentOf(model, d.offered)
	if err != nil && d.closeMCP != nil { // else the tools are at fault, and have been reported
		return CheckFailed, err.Error()
	}
	display, _ := actions.ParseSize(defaultDisplay)
	started := time.Now()
	_, err = model.Respond(ctx, loop.Request{
		Settings: agent.Settings, Screen: model.Screen(display), Tools: d.offered, Policy: loop.Policy{Choice: loop.ChoiceNone},
		History: []loop.Item{{Parts: []loop.Part{loop.Text("Reply with the word OK.")}}},
	}, func(loop.Delta) {})
	if err != nil {
		return CheckFailed, err.Error()
	}
	return CheckPassed, fmt.Sprintf("%s took the key and answered in %v", model.Name(), time.Since(started).Round(time.Millisecond))
}

func (d *doctor) app(ctx context.Context) (Verdict, string) {
	config, err := d.sessionConfig()
	switch {
	case err != nil:
		return CheckFailed, err.Error()
	case config.URL == "":
		return CheckSkipped, "give --url to check it"
	case d.browser == nil:
		return CheckSkipped, "needs Chrome"
	}
	var status atomic.Int64
	config.Settings.AppWait, config.Settings.AllowHosts = 0, nil
	config.Settings.Observe = func(event browser.Event) {
		if r, ok := event.(browser.Request); ok && r.Type == "Document" && r.Status >= http.StatusBadRequest {
			status.CompareAndSwap(0, int64(r.Status))
		}
	}
	address, _ := d.secrets.Fill(config.URL, url.QueryEscape)
	view, err := d.visit(ctx, config.Settings, address)
	switch code := status.Load(); {
	case err != nil:
		return CheckFailed, err.Error()
	case code != 0:
		return CheckWarned, fmt.Sprintf("%s, or a frame in it, answers with status %d", view.URL, code)
	}
	return CheckPassed, fmt.Sprintf("%s shows %.80q", view.URL, d.secrets.Redact(view.Title))
}
