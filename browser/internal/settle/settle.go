// Package settle waits for the work that an action has started, in the page and in the browser.
package settle

import (
	"context"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/capture"
	"github.com/pillion-dev/pillion/browser/internal/downloads"
	"github.com/pillion-dev/pillion/browser/internal/navigate"
	"github.com/pillion-dev/pillion/browser/internal/network"
	"github.com/pillion-dev/pillion/browser/internal/overlay"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// How long each kind of work is waited for. The page's agent has the limits for scripts' work.
const (
	// totalTimeout is for all of an action's work together.
	totalTimeout = 10 * time.Second
	// resourceTimeout is for a frame, resource or download. One that takes longer is left to arrive.
	resourceTimeout = 5 * time.Second
	// startTimeout is how soon what a page has asked for (a navigation, a tab, a download) starts, if it does at all.
	startTimeout = 1500 * time.Millisecond
	// pollInterval paces the checks of a page that has nothing to say.
	pollInterval = 25 * time.Millisecond
)

// Until says how far an action is waited for.
type Until int

// How far to wait.
const (
	// Settled waits for all the work that the action started.
	Settled Until = iota
	// Delivered does not wait.
	Delivered
	// BeforeKeys does not wait for what cannot change where keys go: images, fonts, and a frame of an unchanged page.
	BeforeKeys
	// BeforeWait is Settled, and lets the wait that follows count this action's change as its own.
	BeforeWait
	// BeforeLook is Settled, and begins the screenshot in the frame that settles the page.
	BeforeLook
	// BetweenKeys is BeforeKeys, and waits only for the shortest timers.
	BetweenKeys
	// WithinDrag also waits for short animations and long-press timers.
	WithinDrag
)

// longestBrief is the longest timer or animation, in milliseconds, that a wait in the middle of an action is for.
var longestBrief = map[Until]int{BetweenKeys: 100, WithinDrag: 400}

func (u Until) isBrief() bool { return longestBrief[u] != 0 }

// A Report says what an action was waited for.
type Report struct {
	Duration time.Duration
	Waited   []Wait
	// Capped is true if some work was still going on when its time ran out.
	Capped bool
	// Missed is true if a guarded press was not made, or was kept from the page.
	Missed bool
}

// A Wait is one thing that was waited for.
type Wait struct {
	// Kind is "navigation", "load", "request", "body", "reply", "timer", "task", "animation", "resource", "tab" or "download".
	Kind     string
	Detail   string
	Duration time.Duration
}

// Parts are those of a window that have work to wait for.
type Parts struct {
	Tree      *targets.Tree
	Navigator *navigate.Navigator
	Traffic   *network.Tracker
	Downloads *downloads.Folder
	Overlay   *overlay.Overlay
	Camera    *capture.Camera
}

// A Settler remembers what one action leaves for the next. Only the caller whose turn it is may use it.
type Settler struct {
	Parts
	resources *resources
	// began is when the action began.
	began time.Time
	// carried is true when the last action's work is left for the next action to wait for.
	carried bool
	// standing lists the requests that turned out to be long polls, and the other origins that do not answer.
	standing []string
}

// New returns the settler of a window.
func New(parts Parts) *Settler {
	s := &Settler{Parts: parts, resources: &resources{}}
	parts.Traffic.OnResourceEnded(func(r network.Resource) {
		s.resources.ended(r)
		parts.Tree.Waiter.Notify()
	})
	return s
}

// Began returns when the current action began.
func (s *Settler) Began() time.Time { return s.began }

// Do tells the page that an action is coming, so that it can tell that action's work from the rest. It then calls act, and waits.
func (s *Settler) Do(ctx context.Context, a actions.Action, until Until, act func() error) (Report, error) {
	f := &follower{Settler: s, until: until, continues: s.carried && a.Kind == actions.Wait}
	err := f.begin(ctx)
	if err == nil && a.Kind == actions.Wait {
		err = targets.UnlessInterrupted(f.waitForChange(ctx, a.Duration))
	} else if err == nil && !f.Missed {
		err = targets.UnlessInterrupted(act())
		if err == nil {
			err = f.settle(ctx, a.Kind)
		}
	}
	s.carried = err == nil && (until == BeforeKeys || until == BeforeWait)
	return f.Report, err
}

// Again waits once more for the current action's work, and reports whether there was any.
func (s *Settler) Again(ctx context.Context, until Until) (waited bool, err error) {
	f := &follower{Settler: s, until: until}
	err = f.settle(ctx, actions.Screenshot)
	return len(f.Waited) > 0, err
}

// changes goes up with everything after which the page must be asked again.
func (s *Settler) changes() int { return s.Tree.Changes() + s.resources.count() }

// giveUpOn has a request, or an origin, no longer waited for in this window.
func (s *Settler) giveUpOn(what string) {
	if len(s.standing) < maxWaits {
		s.standing = append(s.standing, what)
	}
}
