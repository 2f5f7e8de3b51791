package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
)

// How long each kind of work is waited for. The page's agent has the limits for scripts' work.
const (
	settleCap   = 10 * time.Second
	defaultWait = 2 * time.Second
	// A frame, resource or download that takes longer is left to arrive.
	resourcePatience = 5 * time.Second
	// What a page has asked for (a navigation, a tab, a download) starts within this time or not at all.
	startPatience = 1500 * time.Millisecond
	// pollInterval paces the checks of a page that has nothing to say.
	pollInterval = 25 * time.Millisecond
	maxWaits     = 30
)

// Settling says what an action was waited for.
type Settling struct {
	Duration time.Duration
	Waited   []Wait
	// Capped is true if some work was still going on when its time ran out.
	Capped bool
}

// A Wait is one thing that was waited for.
type Wait struct {
	// Kind is "navigation", "load", "request", "body", "reply", "timer", "task", "animation", "resource", "tab" or "download".
	Kind     string
	Detail   string
	Duration time.Duration
}

// A survey is a document's report on the action's work.
type survey struct {
	Waits, Looping []Wait
	Abandoned      []struct {
		Wait
		Standing bool
	}
	Changed, Moved, Expecting bool
	Renewed                   []string
	Notes                     []struct{ Kind, Detail string }
	Widget                    *widget
}

// A settler follows one action.
type settler struct {
	Settling
	w     *Window
	until Until
	// continues is true for a wait that belongs to the action before it.
	continues bool
	abandoned []Wait
	// The page, as of the last pass.
	changed, moved, expecting bool
	widget                    *answer[*widget]
	looping                   []Wait
	// working is true if that pass found work.
	working bool
}

// begin tells the page that an action is coming, so that it can tell that action's work from the rest.
func (s *settler) begin(ctx context.Context, kind actions.Kind) error {
	w := s.w
	s.continues = w.carried && kind == actions.Wait
	t := read(w, func() *tab {
		if !w.carried {
			w.activity.since, w.activity.fetched = time.Now(), map[string]int{}
			w.activity.tab, w.activity.newTab = navigation{}, nil
		}
		if w.front != nil {
			w.front.freezes = 0
		}
		return w.front
	})
	if s.continues {
		return nil
	}
	_, err := evalAll[struct{}](ctx, w, t, "begin")
	return err
}

// rest gives a page the moment that it may need in the middle of a drag, and reports whether it needed one.
func (w *Window) rest(ctx context.Context, t *tab) (bool, error) {
	if t.hidden {
		return false, nil
	}
	s := &settler{w: w, until: aRest}
	err := s.settle(ctx, actions.Move)
	return len(s.Waited) > 0, err
}

// settle asks the page and the browser in turn until neither has work left, and then shows any popup that has opened.
func (s *settler) settle(ctx context.Context, kind actions.Kind) error {
	if s.until == Delivered && (kind == actions.Move || kind == actions.Scroll) {
		return nil
	}
	start := time.Now()
	// The compositor takes a wheel event, and the page hears of the scroll a frame later.
	quietPasses := 1
	if kind == actions.Scroll {
		quietPasses = 2
	}
	for quietPasses > 0 {
		waits, quiet, err := s.pass(ctx)
		if err != nil {
			return err
		}
		if quiet {
			quietPasses--
		}
		if s.until == Delivered {
			break
		}
		if !quiet && time.Since(start) > settleCap {
			s.abandoned = append(s.abandoned, waits...)
			break
		}
	}
	s.Duration += time.Since(start)
	s.reportAbandoned()
	return s.w.showOpened(ctx, s.widget)
}

// pass lets the page run for a frame, and returns the work that is left. It is
// quiet only if none is, and nothing happened meanwhile that the page has yet to react to.
func (s *settler) pass(ctx context.Context) (waits []Wait, quiet bool, err error) {
	w, start := s.w, time.Now()
	t, err := w.frontTab(ctx)
	if err != nil {
		return nil, false, unlessInterrupted(err)
	}
	mark := read(w, func() int { return w.activity.count })
	surveys, err := s.survey(ctx, t)
	if err != nil {
		return nil, false, err
	}
	answered := slices.ContainsFunc(surveys, func(a answer[survey]) bool { return a.document.frame == t.root })
	if !answered && s.until != Delivered {
		if err := w.pause(ctx, pollInterval, func() bool { return w.activity.count != mark || w.held() }); err != nil {
			return nil, false, err
		}
	}
	w.update(func() {
		waits = append(s.absorb(surveys), s.browserWaits(t)...)
		unreadable := !answered && !w.silent(t.host) && t.root.document != nil && time.Since(start) >= pollInterval
		// Work that ends in one frame may post a message to another that has answered already.
		inTransit := s.working && len(surveys) > 1
		quiet = w.held() || len(waits) == 0 && !inTransit && w.activity.count == mark && (answered || unreadable)
		s.working = len(waits) > 0
		s.changed = s.changed || w.activity.count != mark
	})
	s.log(waits, time.Since(start))
	return waits, quiet, nil
}

// survey asks a tab's documents. While a popup is blank, its opener is asked too, which may be fetching what to show in it.
func (s *settler) survey(ctx context.Context, t *tab) ([]answer[survey], error) {
	w := s.w
	options := map[string]any{"brief": longestBrief[s.until], "frame": s.until != Delivered}
	documents := read(w, func() []*document {
		options["standing"] = slices.Clone(w.activity.standing)
		if t.byPage && t.url == blank && t.opener != nil && t.root.born.After(w.activity.since) {
			return slices.Concat(w.documents(t.opener), w.documents(t))
		}
		return w.documents(t)
	})
	return evalIn[survey](ctx, w, documents, "survey", options)
}

// absorb takes in the documents' reports and returns their waits. The caller holds w.mu.
func (s *settler) absorb(surveys []answer[survey]) (waits []Wait) {
	w := s.w
	s.widget, s.expecting, s.looping, w.activity.renewed = nil, false, nil, nil
	for _, a := range surveys {
		report := a.value
		waits, w.activity.renewed = append(waits, report.Waits...), append(w.activity.renewed, report.Renewed...)
		s.looping = append(s.looping, report.Looping...)
		s.changed, s.moved, s.expecting = s.changed || report.Changed, s.moved || report.Moved, s.expecting || report.Expecting
		if report.Widget != nil {
			s.widget = &answer[*widget]{a.document, report.Widget}
		}
		for _, work := range report.Abandoned {
			s.abandoned = append(s.abandoned, work.Wait)
			if work.Standing && work.Kind == "request" {
				w.activity.giveUpOn(work.Detail)
			}
		}
		for _, note := range report.Notes {
			w.reachedOut(note.Kind, note.Detail)
		}
	}
	return waits
}

// reachedOut acts on a page's use of something that belongs to the browser. The caller holds w.mu.
func (w *Window) reachedOut(kind, detail string) {
	switch kind {
	case "print":
		w.note("print", printNote)
	case "link":
		w.note("link", linkNote, cut(detail, maxNoteURL))
	case "named":
		w.followReusedTab()
	case "download":
		if !w.downloadedSince(w.activity.since) {
			w.activity.download = time.Now()
		}
	}
}

func (s *settler) log(waits []Wait, took time.Duration) {
	for n, wait := range waits {
		if slices.Contains(waits[:n], wait) {
			continue
		}
		i := slices.IndexFunc(s.Waited, func(logged Wait) bool { return logged.Kind == wait.Kind && logged.Detail == wait.Detail })
		if i >= 0 {
			s.Waited[i].Duration += took
		} else if len(s.Waited) < maxWaits {
			s.Waited = append(s.Waited, Wait{wait.Kind, wait.Detail, took})
		}
	}
}

func (s *settler) reportAbandoned() {
	var names []string
	for _, wait := range slices.Concat(s.abandoned, s.looping) {
		if name := fmt.Sprintf("%s %s", wait.Kind, cut(wait.Detail, 200)); len(names) < 3 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	s.abandoned = nil
	if len(names) > 0 {
		s.Capped = true
		s.w.tell("unsettled", "The page was still busy when the wait for it ran out (%s). Wait if the result is not there yet.", strings.Join(names, "; "))
	}
}

// wait returns once the page has changed and settled, or after limit.
func (s *settler) wait(ctx context.Context, limit time.Duration) error {
	w, start := s.w, time.Now()
	mark := read(w, func() int { return w.activity.count })
	for {
		s.changed = false
		_, quiet, err := s.pass(ctx)
		if err != nil {
			return err
		}
		// Straight after an action, its change is enough only if nothing more can come of it.
		news := s.moved || s.continues && s.changed && !s.expecting
		news = news || read(w, func() bool { return w.activity.count != mark || len(w.popups) > 0 || s.continues && len(w.notes) > 0 })
		if left := limit - time.Since(start); news || left <= 0 {
			s.Duration = time.Since(start)
			if quiet && !s.moved {
				return w.showOpened(ctx, s.widget)
			}
			return s.settle(ctx, actions.Wait)
		} else if err := w.pause(ctx, min(left, pollInterval), nil); err != nil {
			return err
		}
	}
}
