// Package doctor tries each thing that a run needs, and says how to mend what is missing.
package doctor

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/vendors"
	"github.com/pillion-dev/pillion/loop"
)

const checkTimeout = time.Minute

// A Verdict is how a [Check] came out.
type Verdict string

// The verdicts.
const (
	Passed  Verdict = "passed"
	Warned  Verdict = "warning"
	Failed  Verdict = "failed"
	Skipped Verdict = "skipped"
)

// A Check is one finding.
type Check struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	// Detail says what was found, and how to mend it.
	Detail string `json:"detail"`
}

// Setup is what is to be checked.
type Setup struct {
	Sessions session.Config
	Agent    vendors.Config
	Deps     vendors.Deps
}

// Run tries Chrome, its fonts, the tools, the model and the app, and
// reports each as it is done. The model gets two short requests, which are billed.
func Run(ctx context.Context, setup Setup, report func(Check)) {
	d := &doctor{setup: setup}
	defer d.close()
	for _, check := range []struct {
		name    string
		run     func(context.Context) (Verdict, string)
		timeout time.Duration
	}{
		{"Chrome", d.chrome, checkTimeout}, {"Fonts", d.fonts, checkTimeout}, {"Tools", d.tools, checkTimeout},
		{"Model", d.model, modelTimeout}, {"App", d.app, checkTimeout},
	} {
		limited, cancel := context.WithTimeout(ctx, check.timeout)
		verdict, detail := check.run(limited)
		cancel()
		if ctx.Err() != nil {
			return
		}
		report(Check{Name: check.name, Verdict: verdict, Detail: setup.Sessions.Secrets.Redact(detail)})
	}
}

// A doctor holds what one check leaves for the next.
type doctor struct {
	setup    Setup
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
	options := d.setup.Sessions.Chrome
	options.Logger = d.setup.Deps.Logger
	launched, err := browser.Launch(ctx, options)
	if err != nil {
		return Failed, err.Error()
	}
	d.browser = launched
	if options.URL != "" {
		return Passed, d.browser.Version() + " through --cdp-url"
	}
	path, _ := browser.Find(options.Path) // Launch has found it
	return Passed, d.browser.Version() + " at " + path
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
	all, servers, err := d.setup.Agent.NewTools(ctx, d.setup.Deps)
	if err != nil {
		return Failed, err.Error()
	}
	d.offered, d.closeMCP = all, servers.Close
	names := []string{loop.ComputerTool}
	for _, tool := range all {
		names = append(names, tool.Name)
	}
	return Passed, strings.Join(names, ", ")
}

func (d *doctor) app(ctx context.Context) (Verdict, string) {
	config := d.setup.Sessions
	switch {
	case config.URL == "":
		return Skipped, "give --url to check it"
	case d.browser == nil:
		return Skipped, "needs Chrome"
	}
	var status atomic.Int64
	config.Settings.AppWait, config.Settings.AllowHosts = 0, nil
	config.Settings.Observe = func(event browser.Event) {
		if r, ok := event.(browser.Request); ok && r.Type == "Document" && r.Status >= http.StatusBadRequest {
			status.CompareAndSwap(0, int64(r.Status))
		}
	}
	address, _ := config.Secrets.Fill(config.URL, url.QueryEscape)
	view, err := d.visit(ctx, config.Settings, address)
	switch code := status.Load(); {
	case err != nil:
		return Failed, err.Error()
	case code != 0:
		return Warned, fmt.Sprintf("%s, or a frame in it, answers with status %d", view.URL, code)
	}
	return Passed, fmt.Sprintf("%s shows %.80q", view.URL, config.Secrets.Redact(view.Title))
}
