package replay

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/traffic"
)

const (
	// snapshotTimeout bounds the reading of a page before an action. Without its snapshot, an action only has no row.
	snapshotTimeout = 10 * time.Second
	// maxFile is how much of an uploaded file is looked for in a write. The page log keeps no more of a body.
	maxFile = 8 << 20
)

// A sampler collects what is seen of one do step, whoever does it. It is a [session.Recorder].
type sampler struct {
	run *steps.Run
	// known is the part of the sample that is known before the step.
	known effect.Sample

	mu sync.Mutex
	// next is told of each action too. It is nil in a replay.
	next    session.Recorder
	moments []effect.Moment
	// sooner is the page as it was just after the last action, at soonerAt.
	sooner   browser.Snapshot
	soonerAt time.Time
	pointer  actions.Point
	last     time.Time
}

func newSampler(d *Doer, run *steps.Run, goal string, rules spec.Writes) *sampler {
	known := effect.Sample{
		App: run.Page.App, Goal: run.Scope.Reveal(goal), Rules: rules, Began: time.Now(), Earlier: d.Memory(run.Page, run.Scope),
		Changing: changingValues(run), File: uploads(d.Model.Sessions.Config().Settings.Files), Redact: run.Page.Redact,
	}
	return &sampler{run: run, known: known, last: known.Began}
}

// changingValues lists the values that will differ in another run, or with other variables.
func changingValues(run *steps.Run) []string {
	values := slices.Collect(maps.Values(run.Scope.Namer("").Values))
	for _, name := range placeholder.Names(run.Step.Words()) {
		value, _ := run.Scope.Expand(placeholder.Of(name)) // the step has just used it
		values = append(values, run.Scope.Reveal(value))
	}
	return values
}

// uploads returns what reads a file of the folder that a page may be given files from. What is no such file is empty.
func uploads(dir string) func(name string) string {
	read := map[string]string{}
	return func(name string) string {
		if content, known := read[name]; known || dir == "" {
			return content
		}
		read[name] = ""
		if file, err := os.OpenInRoot(dir, name); err == nil {
			content, _ := io.ReadAll(io.LimitReader(file, maxFile)) // a folder has none
			read[name] = string(content)
			_ = file.Close() // it was only read
		}
		return read[name]
	}
}

// watch samples the actions that are done while work runs, and passes them on to next if that is not nil.
func (s *sampler) watch(next session.Recorder, work func() error) error {
	s.mu.Lock()
	s.next = next
	s.mu.Unlock()
	s.run.Page.Session.SetRecorder(s)
	defer s.run.Page.Session.SetRecorder(nil)
	return work()
}

// BeforeAction implements [session.Recorder].
func (s *sampler) BeforeAction(ctx context.Context, p session.Page, a session.Action) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		s.next.BeforeAction(ctx, p, a)
	}
	if a.At != nil {
		s.pointer = *a.At
	}
	idle := a.Kind == actions.Move && a.By == trace.ByPerson || a.Kind == actions.Wait || a.Kind == actions.Screenshot
	passesOver := a.Kind == actions.Move || a.Kind == actions.Scroll
	if idle || passesOver && len(s.moments) > 0 {
		return
	}
	if !s.goesOnTyping(a) {
		s.addMoment(ctx, p, s.pointsOf(a))
		moment := &s.moments[len(s.moments)-1]
		moment.Typed, moment.Edits = s.run.Scope.Reveal(a.Text), edits(a)
	}
	s.last = time.Now()
}

func (s *sampler) addMoment(ctx context.Context, p session.Page, points []actions.Point) {
	ctx, cancel := context.WithTimeout(ctx, snapshotTimeout)
	defer cancel()
	page, _ := p.Snapshot(ctx, points) // a page that is loading has nothing to be pressed
	s.moments = append(s.moments, effect.Moment{Time: time.Now(), Page: page})
}

// begin marks the start of a step whose first action may not go through the session, as choosing an option may not.
func (s *sampler) begin(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.addMoment(ctx, s.run.Page.Page, []actions.Point{})
}

// pointsOf returns where an action presses. It is nil for keys that may work what has the focus.
func (s *sampler) pointsOf(a session.Action) []actions.Point {
	switch {
	case a.Kind == actions.Drag:
		return []actions.Point{a.Path[0], a.Path[len(a.Path)-1]}
	case a.Kind == actions.Move || a.Kind == actions.Scroll || a.Kind == actions.Goto || isKey(a, "Tab") || isKey(a, "Escape"):
		return []actions.Point{}
	case a.Kind.Pointed():
		return []actions.Point{s.pointer}
	}
	return nil
}

func isKey(a session.Action, chord ...actions.Key) bool {
	keys, err := actions.ParseKeys(a.Keys)
	return a.Kind == actions.Keypress && err == nil && slices.Equal(keys, chord)
}

// edits reports whether an action only changes what a field holds.
func edits(a session.Action) bool {
	return a.Kind == actions.Type && !strings.ContainsAny(a.Text, "\n\t") || isKey(a, "Backspace") || isKey(a, "Control", "a")
}

// goesOnTyping adds to the last moment an action that edits the same field, since a person types a key at a time.
func (s *sampler) goesOnTyping(a session.Action) bool {
	if len(s.moments) == 0 || !s.moments[len(s.moments)-1].Edits || !edits(a) {
		return false
	}
	moment := &s.moments[len(s.moments)-1]
	typed := []rune(moment.Typed + s.run.Scope.Reveal(a.Text))
	switch {
	case isKey(a, "Backspace"):
		typed = typed[:max(0, len(typed)-1)]
	case a.Kind == actions.Keypress: // all is selected, to be typed over
		typed = nil
	}
	moment.Typed = string(typed)
	return true
}

// AfterAction implements [session.Recorder].
func (s *sampler) AfterAction(ctx context.Context, p session.Page, a session.Action, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if errors.Is(err, browser.ErrMissed) { // its moment may name the wrong row
		s.moments = s.moments[:len(s.moments)-1]
	}
	if s.next == nil {
		return
	}
	s.next.AfterAction(ctx, p, a, err)
	if len(s.moments) == 0 {
		return
	}
	if a.Secret != "" {
		s.moments[len(s.moments)-1].Typed = s.run.Scope.Reveal(a.Secret)
	}
	if !edits(a) && a.Kind != actions.Move && a.Kind != actions.Wait && a.Kind != actions.Screenshot {
		ctx, cancel := context.WithTimeout(ctx, snapshotTimeout)
		defer cancel()
		s.sooner, _ = p.Snapshot(ctx, []actions.Point{}) // it only tells what passes from what stays
		s.soonerAt = time.Now()
	}
}

// AfterTool implements [session.Recorder].
func (s *sampler) AfterTool(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		s.next.AfterTool(name)
	}
}

// progress returns how many actions have pressed or typed something, and when the last began.
func (s *sampler) progress() (count int, last time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.moments), s.last
}

var errMissed = errors.New("the page sent so much at once that some of it went unseen, so its writes cannot be checked")

// sample returns all that has been seen so far. It fails if the log has lost something that the claims are about.
func (s *sampler) sample(ctx context.Context, claims effect.Claims) (effect.Sample, error) {
	p := s.run.Page
	s.mu.Lock()
	sample := s.known
	sample.Moments, sample.Sooner = slices.Clone(s.moments), s.sooner
	soonerAt := s.soonerAt
	s.mu.Unlock()
	var err error
	// A page that is loading has no snapshot, but it may be loading because of a write.
	if sample.End, err = p.Page.Snapshot(ctx, []actions.Point{}); err != nil && !errors.Is(err, browser.ErrStale) {
		return sample, err
	}
	events := p.Log.All(ctx)
	sample.Calls, sample.Frames = p.Log.Read(events), traffic.Frames(events)
	if len(events.Downloads) > 0 {
		sample.Downloads = p.Log.Recent(ctx).Downloads
	}
	if slices.ContainsFunc(sample.Calls, func(c traffic.Call) bool { return wasSaving(c, sample.Began, soonerAt) }) {
		sample.Sooner = browser.Snapshot{}
	}
	if events.Missed == (browser.Missed{}) {
		return sample, err
	}
	missed := p.Log.Recent(ctx).Missed
	claimed := func(method string) bool {
		return slices.ContainsFunc(claims.Writes, func(w effect.Write) bool { return w.Method == method })
	}
	if missed.Writes || missed.SentFrames && claimed(traffic.MethodSend) || missed.StorageWrites && claimed(traffic.MethodStore) {
		return sample, errMissed
	}
	return sample, err
}

// wasSaving reports whether a write of a step was still unanswered at some time. The page then did not yet show the step's result.
func wasSaving(c traffic.Call, began, at time.Time) bool {
	unanswered := c.Pending() || c.Started.Add(c.Duration).After(at)
	return c.IsHTTP() && c.Kind == traffic.Write && c.Ours && !c.Idle && c.Started.After(began) && c.Started.Before(at) && unanswered
}
