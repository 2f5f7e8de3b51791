package settle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/clip"
	"github.com/pillion-dev/pillion/browser/internal/overlay"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

const (
	// defaultWait is the length of a wait action that names none.
	defaultWait = 2 * time.Second
	// maxWaits is as many as a trace lists for one action, and maxNamed as many as a note does.
	maxWaits, maxNamed = 30, 3
)

// A survey is a document's report on the action's work.
type survey struct {
	Waits, Looping []Wait
	Abandoned      []struct {
		Wait
		Standing bool
	}
	Changed, Moved, Expecting bool
	Missed                    bool
	Renewed                   []string
	Notes                     []struct{ Kind, Detail string }
	Widget                    *overlay.Widget
}

// A follower follows one action until it has settled.
type follower struct {
	*Settler
	Report
	until Until
	// continues is true for a wait that belongs to the action before it.
	continues bool
	abandoned []Wait
	// The page, as of the last pass.
	changed, moved, expecting bool
	widget                    targets.Answer[*overlay.Widget]
	looping                   []Wait
	// working is true if that pass found work.
	working bool
}

func (f *follower) begin(ctx context.Context) error {
	if !f.carried {
		f.began = time.Now()
		f.resources.begin(f.began)
	}
	f.Tree.BeginAction(f.carried)
	if f.continues {
		return nil
	}
	ready, err := targets.EvalAll[bool](ctx, f.Tree.Front().Documents(), "begin")
	f.Missed = slices.ContainsFunc(ready, func(a targets.Answer[bool]) bool { return !a.Value })
	return err
}

// settle asks the page and the browser in turn until neither has work left, and then shows any popup that has opened.
func (f *follower) settle(ctx context.Context, kind actions.Kind) error {
	if f.until == Delivered && (kind == actions.Move || kind == actions.Scroll) {
		return nil
	}
	start := time.Now()
	// The compositor takes a wheel event, and the page hears of the scroll a frame later.
	quietPasses := 1
	if kind == actions.Scroll {
		quietPasses = 2
	}
	for quietPasses > 0 {
		waits, quiet, err := f.pass(ctx, f.until == BeforeLook && quietPasses == 1)
		if err != nil {
			return err
		}
		if quiet {
			quietPasses--
		}
		if f.until == Delivered {
			break
		}
		if !quiet && time.Since(start) > totalTimeout {
			f.abandoned = append(f.abandoned, waits...)
			break
		}
	}
	f.Duration += time.Since(start)
	f.reportAbandoned()
	return f.Overlay.ShowOpened(ctx, f.widget.Document, f.widget.Value)
}

// pass lets the page run for a frame, and returns the work that is left. It is
// quiet only if none is, and nothing happened meanwhile that the page has yet to react to.
// With pictured, that frame is also captured if the pass is likely to be quiet.
func (f *follower) pass(ctx context.Context, pictured bool) (waits []Wait, quiet bool, err error) {
	start := time.Now()
	tab, err := f.Navigator.FrontTab(ctx)
	if err != nil {
		return nil, false, targets.UnlessInterrupted(err)
	}
	mark := f.changes()
	var awaited []Wait
	if pictured {
		if awaited, err = f.anticipate(ctx, tab); err != nil {
			return nil, false, err
		}
	}
	surveys, err := f.survey(ctx, tab)
	if err != nil {
		return nil, false, err
	}
	answered := slices.ContainsFunc(surveys, func(a targets.Answer[survey]) bool { return a.Document.Frame == tab.Host.Root })
	if !answered && f.until != Delivered {
		if err := f.Tree.Waiter.Pause(ctx, pollInterval, func() bool { return f.changes() != mark || f.Tree.Held() }); err != nil {
			return nil, false, err
		}
	}
	waits = append(f.absorb(surveys), f.browserWaits(tab)...)
	unreadable := !answered && !tab.Host.Silent() && tab.Main() != nil && time.Since(start) >= pollInterval
	// Work that ends in one frame may post a message to another that has answered already.
	inTransit := f.working && len(surveys) > 1
	// This is read last, so that work which passed from one part to another while they were asked is not missed.
	happened := f.changes() != mark
	quiet = f.Tree.Held() || len(waits) == 0 && !inTransit && !happened && (answered || unreadable)
	if !pictured || !quiet || f.widget.Value != nil {
		f.Camera.Forget()
	}
	f.working, f.changed = len(waits) > 0, f.changed || happened
	f.record(append(awaited, waits...), time.Since(start))
	return waits, quiet, nil
}

// anticipate begins the next look's capture if the page has no work left, so that one frame both settles the page and
// is its picture. It returns the requests that it waited for first.
func (f *follower) anticipate(ctx context.Context, tab *targets.Tab) ([]Wait, error) {
	if len(tab.Documents()) != 1 || !f.browserIsIdle(tab) {
		return nil, nil
	}
	// The page cannot tell which requests a mock holds back, and those must not be waited for.
	patient := !f.Traffic.Delays()
	calm, err := targets.Eval[struct {
		Ready  bool
		Waited []Wait
	}](ctx, tab.Main(), script.Agent, "calm", patient, f.standing)
	if !calm.Ready || !f.browserIsIdle(tab) { // an answer may have brought images
		return calm.Waited, targets.Fatal(ctx, err)
	}
	return calm.Waited, f.Camera.Anticipate(ctx, tab)
}

// survey asks a tab's documents. While a popup is blank, its opener is asked too, which may be fetching what to show in it.
func (f *follower) survey(ctx context.Context, tab *targets.Tab) ([]targets.Answer[survey], error) {
	standing := slices.Concat(f.standing, f.Traffic.Delayed())
	documents := slices.Concat(tab.OpenerIfBlank(f.began).Documents(), tab.Documents())
	// Frames pace the passes while there is work, and give a message time to reach another document.
	keys := (f.until == BeforeKeys || f.until == BetweenKeys) && !f.working && len(documents) == 1
	options := map[string]any{"brief": longestBrief[f.until], "frame": f.until != Delivered, "keys": keys, "standing": standing}
	return targets.EvalAll[survey](ctx, documents, "survey", options)
}

// absorb takes in the documents' reports and returns their waits.
func (f *follower) absorb(surveys []targets.Answer[survey]) (waits []Wait) {
	f.widget.Value, f.expecting, f.looping = nil, false, nil
	var renewed []string
	for _, a := range surveys {
		report := a.Value
		waits = append(waits, report.Waits...)
		renewed = append(renewed, report.Renewed...)
		f.looping = append(f.looping, report.Looping...)
		f.changed, f.moved, f.expecting = f.changed || report.Changed, f.moved || report.Moved, f.expecting || report.Expecting
		f.Missed = f.Missed || report.Missed
		if report.Widget != nil {
			f.widget.Document, f.widget.Value = a.Document, report.Widget
		}
		for _, work := range report.Abandoned {
			f.abandoned = append(f.abandoned, work.Wait)
			if work.Standing && work.Kind == "request" {
				f.giveUpOn(work.Detail)
			}
		}
		for _, note := range report.Notes {
			f.browserUsed(note.Kind, note.Detail)
		}
	}
	f.resources.setRenewed(renewed)
	return waits
}

// browserUsed acts on a page's use of something that belongs to the browser.
func (f *follower) browserUsed(kind, detail string) {
	switch kind {
	case "print":
		f.Tree.Notes.AddPrint()
	case "link":
		f.Tree.Notes.AddLink(detail)
	case "named":
		f.Tree.FollowReusedTab(f.began)
	case "download":
		f.Downloads.Expect(f.began)
	}
}

// record adds the time of a pass to each thing that it waited for.
func (f *follower) record(waits []Wait, took time.Duration) {
	counted := make([]bool, maxWaits)
	for _, wait := range waits {
		i := slices.IndexFunc(f.Waited, func(listed Wait) bool { return listed.Kind == wait.Kind && listed.Detail == wait.Detail })
		if i < 0 && len(f.Waited) < maxWaits {
			i, f.Waited = len(f.Waited), append(f.Waited, Wait{Kind: wait.Kind, Detail: wait.Detail})
		}
		if i >= 0 && !counted[i] {
			f.Waited[i].Duration += took
			counted[i] = true
		}
	}
}

func (f *follower) reportAbandoned() {
	var names []string
	for _, wait := range slices.Concat(f.abandoned, f.looping) {
		name := fmt.Sprintf("%s %s", wait.Kind, clip.To(clip.Label, wait.Detail))
		if len(names) < maxNamed && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	f.abandoned = nil
	if len(names) > 0 {
		f.Capped = true
		const note = "The page was still busy when the wait for it ran out (%s). Wait if the result is not there yet."
		f.Tree.Notes.Add("unsettled", note, strings.Join(names, "; "))
	}
}

// waitForChange returns once the page has changed and settled, or after limit.
func (f *follower) waitForChange(ctx context.Context, limit time.Duration) error {
	limit = cmp.Or(limit, defaultWait)
	start, mark := time.Now(), f.changes()
	for {
		f.changed = false
		_, quiet, err := f.pass(ctx, false)
		if err != nil {
			return err
		}
		// Straight after an action, its change is enough only if nothing more can come of it.
		actionDone := f.continues && (f.changed && !f.expecting || f.Tree.Notes.Any())
		changed := f.moved || actionDone || f.changes() != mark || f.Overlay.Popup() != nil
		left := limit - time.Since(start)
		if changed || left <= 0 {
			f.Duration = time.Since(start)
			if quiet && !f.moved {
				return f.Overlay.ShowOpened(ctx, f.widget.Document, f.widget.Value)
			}
			return f.settle(ctx, actions.Wait)
		}
		if err := f.Tree.Waiter.Pause(ctx, min(left, pollInterval), nil); err != nil {
			return err
		}
	}
}
