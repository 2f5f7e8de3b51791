// Package drive finds the targets of steps, and works them with the mouse and keys as a person would.
package drive

import (
	"context"
	"fmt"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// A Driver works one page for one step. It is a value: copy it to change its timeout.
type Driver struct {
	Page  *page.Page
	Scope *vars.Scope
	// Timeout is how long it waits for each target.
	Timeout time.Duration
	// Until is how far the action that fills a field is waited for: [browser.BeforeLook] if a picture comes next.
	Until browser.Until
}

// Retry calls try until it succeeds, fails for good, or the timeout has passed.
func (d Driver) Retry(ctx context.Context, try func() error) error {
	return verdict.Retry(ctx, d.Timeout, try)
}

// Perform carries out a step that acts and needs no model. Its arguments have been bound.
func (d Driver) Perform(ctx context.Context, verb string, args spec.Args) error {
	return d.UntilPressed(func() error { return d.perform(ctx, verb, args) })
}

func (d Driver) perform(ctx context.Context, verb string, args spec.Args) error {
	switch args := args.(type) {
	case spec.Goto:
		return d.Goto(ctx, args.URL)
	case spec.Click:
		return d.click(ctx, actions.Kind(verb), args)
	case spec.Pointing:
		if verb == "hover" {
			return d.hover(ctx, d.Search(args.Target))
		}
		return d.check(ctx, args.Target, verb == "check")
	case spec.Fill:
		return d.fillAll(ctx, args, verb == "select")
	case spec.Type:
		d.Page.AddInputs(page.Input{Text: args.Text})
		return d.Page.ActUntil(ctx, page.Type(args.Text), browser.BeforeLook)
	case spec.Press:
		return d.press(ctx, args)
	case spec.Scroll:
		return d.scroll(ctx, args)
	case spec.Drag:
		return d.Drag(ctx, d.Search(args.Target), d.Search(*args.To), nil, nil)
	case spec.Upload:
		return d.upload(ctx, args)
	case spec.Dialog:
		return d.answer(ctx, args)
	case spec.SwitchTo:
		return d.switchTo(ctx, args.Tab)
	case spec.CloseTab:
		return d.closeTab(ctx, args.Tab)
	}
	return fmt.Errorf("%s cannot be carried out here", verb)
}
