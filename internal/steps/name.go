package steps

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/drive"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/transcribe"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// Read reads steps with the names that the runner knows by now.
func (r *Runner) Read(texts ...string) ([]*spec.Step, error) {
	var raw []json.RawMessage
	for _, text := range texts {
		raw = append(raw, json.RawMessage(text))
	}
	return spec.ReadSteps(raw, spec.World{Names: r.Scope.Known(), Secrets: r.Page.Session.Secrets().Names()})
}

// FindByName returns what a step would find by a name. The name is written out and read back, so it is the file's text that is proven.
func (r *Runner) FindByName(ctx context.Context, name transcribe.Name, field bool) []browser.Element {
	read, err := r.Read(name.Hover())
	if err != nil {
		return nil
	}
	args, err := read[0].Bind(r.Scope.Expand)
	pointing, ok := args.(spec.Pointing)
	if err != nil || !ok {
		return nil
	}
	driver := drive.Driver{Page: r.Page, Scope: r.Scope}
	search := driver.Search(pointing.Target)
	if field {
		search = driver.SearchField(pointing.Target)
	}
	found, _ := search.All(ctx) // a name that cannot be searched for finds nothing
	return found
}

// IsSame also takes a label for its field, and a control for the words on it.
func IsSame(a, b browser.Element) bool {
	kind := transcribe.KindOf(a)
	if a.Name != b.Name || a.Popup != b.Popup {
		return false
	}
	labelled := (a.Tag == "label" || b.Tag == "label") && kind.TakesValue() && kind == transcribe.KindOf(b)
	return a.Box.In(b.Box) || b.Box.In(a.Box) || labelled && slices.Equal(a.Target.Row, b.Target.Row)
}

// Prove names an element by the first of its names that finds it and nothing else.
// Failing that it counts among the elements that its first fitting name finds.
// No name holds a text of which reveals is true.
func (r *Runner) Prove(ctx context.Context, e browser.Element, reveals func(string) bool) transcribe.Element {
	names := slices.DeleteFunc(transcribe.Names(e), func(n transcribe.Name) bool { return reveals(n.Text + "\n" + n.In) })
	var counted []transcribe.Name
	for _, name := range names {
		found := r.FindByName(ctx, name, transcribe.KindOf(e).TakesValue())
		i := slices.IndexFunc(found, func(other browser.Element) bool { return IsSame(e, other) })
		byMarkup := name.CSS != "" || name.Text+name.TestID == ""
		if i >= 0 && len(found) == 1 && (!byMarkup || len(counted) == 0) {
			return transcribe.ElementOf(e, name)
		}
		if i >= 0 {
			name.Nth = i + 1
			counted = append(counted, name)
		}
	}
	for _, name := range counted {
		if found := r.FindByName(ctx, name, transcribe.KindOf(e).TakesValue()); len(found) == 1 && IsSame(e, found[0]) {
			return transcribe.ElementOf(e, name)
		}
	}
	guess := transcribe.ElementOf(e, names[0])
	guess.Unproven = true
	return guess
}

// ErrGone says that an element has left the page.
var ErrGone = errors.New("the element is no longer on the page")

// Name returns the target by which a test file finds an element, and no other.
func (r *Remote) Name(ctx context.Context, s *session.Session, handle browser.Handle) (target *yamlfile.Node, err error) {
	err = r.use(s, func(runner *Runner) error {
		found, err := runner.Page.Find(ctx, browser.Query{Handle: handle, Around: true})
		if err != nil {
			return err
		}
		if len(found) == 0 {
			return ErrGone
		}
		named := runner.Prove(ctx, found[0], func(text string) bool { return s.Secrets().Redact(text) != text })
		if named.Unproven {
			return fmt.Errorf("no words find just %s: name it by css, or give it a label or a data-testid", runner.Page.Shown(found[0].String()))
		}
		target = named.Name.Target()
		return nil
	})
	return target, err
}
