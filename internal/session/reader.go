package session

import (
	"context"
	"fmt"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/outline"
	"github.com/pillion-dev/pillion/loop"
)

// A reader is a session as [loop.Page]. Its answers come from the page, so they are redacted as the trace is: the loop
// itself hides only the values that are known.
type reader struct {
	page Page
	refs *outline.Refs
}

func (r reader) Outline(ctx context.Context) ([]loop.PageLine, error) {
	lines, err := r.page.OutlineLines(ctx)
	read := make([]loop.PageLine, len(lines))
	for i, number := range r.refs.Number(lines) {
		read[i] = loop.PageLine{Depth: lines[i].Depth, Text: r.redact(lines[i].Text), InView: lines[i].InView}
		if number > 0 {
			read[i].Ref = fmt.Sprint("ref_", number)
		}
	}
	return read, err
}

func (r reader) Text(ctx context.Context) (string, error) {
	text, err := r.page.Text(ctx)
	return r.redact(text), err
}

func (r reader) redact(text string) string { return r.page.session.secrets.Redact(text) }

func (r reader) Reach(ctx context.Context, ref string) (actions.Point, error) {
	handle, err := r.refs.Handle(ref)
	if err != nil {
		return actions.Point{}, err
	}
	found, err := r.page.Find(ctx, browser.Query{Handle: handle})
	if err != nil {
		return actions.Point{}, err
	}
	if len(found) == 0 {
		return actions.Point{}, outline.Stale(ref)
	}
	e, err := r.page.Reach(ctx, found[0])
	switch {
	case err != nil:
		return actions.Point{}, err
	case e.Point == nil:
		return actions.Point{}, fmt.Errorf("%s cannot be scrolled into view", e)
	case e.CoveredBy != "":
		return actions.Point{}, fmt.Errorf("%s is covered by %s", e, e.CoveredBy)
	}
	return *e.Point, nil
}

func (r reader) Tabs(ctx context.Context) (tabs []loop.Tab, _ error) {
	open, err := r.page.Tabs(ctx)
	for _, tab := range open {
		tabs = append(tabs, loop.Tab{URL: r.redact(tab.URL), Title: r.redact(tab.Title), Front: tab.Front})
	}
	return tabs, err
}
