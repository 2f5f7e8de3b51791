package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

const maxCandidates = 8

// A search looks for the elements that a step could mean.
type search struct {
	// name and words are what is looked for, in full and as it would stand on the page.
	name, words string
	look        func(context.Context) ([]browser.Element, error)
	// anyState admits a disabled element.
	anyState bool
	// meanwhile, if set, runs after each look that found nothing to use.
	meanwhile func(context.Context) error
	// narrow says how to mend an ambiguity.
	narrow string
}

// search is for a target of a test file. Where field is true, it admits only what takes a value.
func (p *player) search(target spec.Target, field bool) search {
	q := browser.Query{
		Text: p.scope.Reveal(target.Text), In: p.scope.Reveal(target.In), Role: target.Role, TestID: target.TestID, CSS: target.CSS,
		Field: field && target.CSS == "" && target.TestID == "",
	}
	s := search{name: target.String(), words: q.Text, narrow: "narrow it with in:, role: or test_id:"}
	if q.Field {
		s.name = "the field " + s.name
	}
	s.look = func(ctx context.Context) ([]browser.Element, error) {
		found, err := p.query(ctx, q)
		if len(found) > 0 && found[0].Partial && (target.Partial == nil || !*target.Partial) {
			m := missf("%s is not on the page", s.name).hint("write its words in full, or add partial: true")
			m.Nearest, m.lost, m.doubtful = found[0].String(), true, target.Partial == nil
			return nil, m
		}
		return found, err
	}
	return s
}

// all returns every match. One that is merely similar is none.
func (s search) all(ctx context.Context) ([]browser.Element, error) {
	found, err := s.look(ctx)
	if isLost(err) {
		return nil, nil
	}
	return found, err
}

// count is for an expectation. Something similar keeps it from finding none, unless the target says whether that counts.
func (s search) count(ctx context.Context) (int, error) {
	found, err := s.look(ctx)
	if m, ok := errors.AsType[*miss](err); ok && m.doubtful {
		return 0, missf("%s is on the page only with more words: %s", s.name, m.Nearest).
			hint("add partial: true to the element if that counts, or partial: false if it does not")
	} else if ok && m.lost {
		return 0, nil
	}
	return len(found), err
}

// one returns the single match, or a miss that says why there is none.
func (s search) one(ctx context.Context) (browser.Element, error) {
	found, err := s.look(ctx)
	switch {
	case err != nil:
		return browser.Element{}, err
	case len(found) == 1:
		return found[0], nil
	case len(found) == 0:
		return browser.Element{}, lostf("%s is not on the page", s.name).near(s.words)
	}
	m := lostf("%s fits %d elements", s.name, len(found)).hint(s.narrow).present()
	for _, e := range found[:min(len(found), maxCandidates)] {
		m.Candidates = append(m.Candidates, fmt.Sprintf("%s at (%d, %d)", e, e.Box.Min.X, e.Box.Min.Y))
	}
	return browser.Element{}, m
}

func (p *page) reach(ctx context.Context, e browser.Element) (browser.Element, error) {
	if e.Point != nil && e.CoveredBy == "" {
		return e, nil
	}
	return ask(ctx, p, func(w *browser.Window) (browser.Element, error) { return w.Reach(ctx, e) })
}

// await waits until there is one match that a click would reach, and scrolls to it.
func (t *turn) await(ctx context.Context, s search) (e browser.Element, err error) {
	var tries, covered int
	var last image.Rectangle
	try := func() error {
		if e, err = s.one(ctx); err != nil {
			return err
		}
		if e, err = t.reach(ctx, e); err != nil {
			return err
		}
		// What turns up while the step waits was not part of any settling, and may still be sliding in.
		moving := tries > 1 && e.Box != last
		switch last = e.Box; {
		case !e.Visible || e.Point == nil:
			return lostf("%s cannot be scrolled into view", e)
		case e.CoveredBy != "":
			if covered++; covered == 3 && !e.Popup && !t.hovering { // it may be a menu that the resting pointer holds open
				err = t.park(ctx)
			}
			return cmp.Or(err, error(lostf("%s is covered by %s", e, e.CoveredBy).present()))
		case !e.Enabled && !s.anyState:
			return lostf("%s is disabled", e).present()
		case moving:
			return missf("%s keeps moving", e)
		}
		return nil
	}
	failure := t.retry(ctx, func() error {
		if err := t.awaitGo(ctx); err != nil {
			return err
		}
		tries++
		err := try()
		if isLost(err) && s.meanwhile != nil {
			return cmp.Or(s.meanwhile(ctx), err)
		}
		return err
	})
	return e, failure
}

// inPopup keeps a search to the parts of the browser's own dialogs and pickers.
func (s search) inPopup() search {
	return s.where(func(e browser.Element) bool { return e.Popup })
}

func (s search) where(keep func(browser.Element) bool) search {
	look := s.look
	s.look = func(ctx context.Context) ([]browser.Element, error) {
		found, err := look(ctx)
		return slices.DeleteFunc(found, func(e browser.Element) bool { return !keep(e) }), err
	}
	return s
}

// clickOn waits for a match and clicks it.
func (t *turn) clickOn(ctx context.Context, s search) error {
	e, err := t.await(ctx, s)
	if err != nil {
		return err
	}
	return t.act(ctx, click(*e.Point))
}
