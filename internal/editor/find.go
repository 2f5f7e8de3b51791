package editor

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/transcribe"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/trace"
)

// loadTimeout is how long a question about an element waits for a page that is loading.
const loadTimeout = 2 * time.Second

func (o *observer) describe(ctx context.Context, ask func() (browser.Element, error)) (e browser.Element, err error) {
	err = verdict.Retry(ctx, loadTimeout, func() (err error) {
		e, err = ask()
		return err
	})
	return e, err
}

func (o *observer) find(ctx context.Context, name transcribe.Name, field bool) []browser.Element {
	return o.runner.FindByName(ctx, name, field)
}

func (o *observer) prove(ctx context.Context, e browser.Element) transcribe.Element {
	return o.runner.Prove(ctx, e, o.reveals)
}

// Pointed is what can be expected of the element at a point.
type Pointed struct {
	Element string             `json:"element"`
	Box     trace.Box          `json:"box"`
	Offers  []transcribe.Offer `json:"offers"`
}

// groups are the roles of the things that people count.
var groups = []string{"row", "listitem", "article", "option", "tab"}

// Point looks at the element at a point, without touching it.
func (e *Editor) Point(ctx context.Context, at actions.Point) (pointed Pointed, err error) {
	err = e.usePage(ctx, func(ctx context.Context) error {
		o, page := e.observer, e.config.Runner.Page
		on, err := o.describe(ctx, func() (browser.Element, error) { return page.Describe(ctx, at) })
		if err != nil {
			return invalid(err)
		}
		named := o.prove(ctx, on)
		p := transcribe.Pointed{Element: on, Name: named.Name, Value: o.passwords.redact(transcribe.Literal(valueOf(on)))}
		if rows := transcribe.Rows(on); len(rows) > 0 {
			p.Row = rows[0]
		}
		p.Group, p.Count = o.groupAt(ctx, at)
		if tab, err := page.Front(ctx); err == nil {
			p.URL = tab.URL
		}
		box := trace.Box{X: on.Box.Min.X, Y: on.Box.Min.Y, Width: on.Box.Dx(), Height: on.Box.Dy()}
		pointed = Pointed{Element: page.Shown(on.String()), Box: box, Offers: e.withoutSecrets(transcribe.Expectations(p))}
		return nil
	})
	return pointed, err
}

func (o *observer) groupAt(ctx context.Context, at actions.Point) (role string, count int) {
	for _, role := range groups {
		found := o.find(ctx, transcribe.Name{Role: role}, false)
		if slices.ContainsFunc(found, func(e browser.Element) bool { return image.Pt(at.X, at.Y).In(e.Box) }) {
			return role, len(found)
		}
	}
	return "", 0
}
