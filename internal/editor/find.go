package editor

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/drive"
	"github.com/pillion-dev/pillion/internal/steps/spec"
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

// find returns what a step would find by a name. The name is written out and read back, so it is the file's text that is proven.
func (o *observer) find(ctx context.Context, name transcribe.Name, field bool) []browser.Element {
	read, err := readSteps(o.runner, name.Hover())
	if err != nil {
		return nil
	}
	args, err := read[0].Bind(o.runner.Scope.Expand)
	pointing, ok := args.(spec.Pointing)
	if err != nil || !ok {
		return nil
	}
	driver := drive.Driver{Page: o.runner.Page, Scope: o.runner.Scope}
	search := driver.Search(pointing.Target)
	if field {
		search = driver.SearchField(pointing.Target)
	}
	found, _ := search.All(ctx) // a name that cannot be searched for finds nothing
	return found
}

// isSame also takes a label for its field, and a control for the words on it.
func isSame(a, b browser.Element) bool {
	kind := transcribe.KindOf(a)
	if a.Name != b.Name || a.Popup != b.Popup {
		return false
	}
	labelled := (a.Tag == "label" || b.Tag == "label") && kind.TakesValue() && kind == transcribe.KindOf(b)
	return a.Box.In(b.Box) || b.Box.In(a.Box) || labelled && slices.Equal(a.Target.Row, b.Target.Row)
}

// prove names an element by the first of its names that finds it and nothing else.
// Failing that it counts among the elements that its first fitting name finds.
func (o *observer) prove(ctx context.Context, e browser.Element) transcribe.Element {
	names := slices.DeleteFunc(transcribe.Names(e), func(n transcribe.Name) bool { return o.reveals(n.Text + "\n" + n.In) })
	var counted []transcribe.Name
	for _, name := range names {
		found := o.find(ctx, name, transcribe.KindOf(e).TakesValue())
		i := slices.IndexFunc(found, func(other browser.Element) bool { return isSame(e, other) })
		byMarkup := name.CSS != "" || name.Text+name.TestID == ""
		if i >= 0 && len(found) == 1 && !(byMarkup && len(counted) > 0) {
			return transcribe.ElementOf(e, name)
		}
		if i >= 0 {
			name.Nth = i + 1
			counted = append(counted, name)
		}
	}
	for _, name := range counted {
		if found := o.find(ctx, name, transcribe.KindOf(e).TakesValue()); len(found) == 1 && isSame(e, found[0]) {
			return transcribe.ElementOf(e, name)
		}
	}
	guess := transcribe.ElementOf(e, names[0])
	guess.Unproven = true
	return guess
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
