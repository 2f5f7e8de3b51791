package drive

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// Goto opens a path of the app, or a whole address.
func (d Driver) Goto(ctx context.Context, address string) error {
	address, err := page.Resolve(d.Page.App.Start, address)
	if err != nil {
		return err
	}
	return d.Page.ActUntil(ctx, actions.Action{Kind: actions.Goto, URL: address}, browser.BeforeLook)
}

// switchTo waits for a tab, and brings it forward.
func (d Driver) switchTo(ctx context.Context, name string) error {
	var tabs []browser.Tab
	var fitting []int
	err := d.Retry(ctx, func() (err error) {
		if tabs, err = d.Page.Tabs(ctx); err != nil {
			return err
		}
		fitting = fitting[:0]
		for i, tab := range tabs {
			if name == strconv.Itoa(i+1) || name == "popup" && i > 0 && i == len(tabs)-1 || words.Glob(name, tab.Title) || d.Page.AddressFits(name, tab.URL) {
				fitting = append(fitting, i)
			}
		}
		if len(fitting) == 1 {
			return nil
		}
		m := verdict.NoTargetf("%q fits %d of the open tabs", name, len(fitting))
		for i, tab := range tabs {
			m.Candidates = append(m.Candidates, fmt.Sprintf("%d: %q at %s", i+1, tab.Title, tab.URL))
		}
		return m
	})
	if err != nil {
		return err
	}
	steps := (fitting[0] - page.FrontOf(tabs) + len(tabs)) % len(tabs)
	return d.Page.Act(ctx, slices.Repeat([]actions.Action{page.Press("Control+Tab")}, steps)...)
}

func (d Driver) closeTab(ctx context.Context, name string) error {
	if err := d.switchTo(ctx, name); err != nil {
		return err
	}
	return d.Page.Act(ctx, page.Press("Control+w"))
}
