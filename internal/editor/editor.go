// Package editor lets a person write a test in the browser of a run that is held for them.
//
// What they do on the page becomes steps. They can point at something to expect it, try a step, and change or
// delete any. `pillion record` and `pillion test --hold` both end in an [Editor].
package editor

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/transcribe"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// Config says which test is edited, and how far it has run.
type Config struct {
	Test *spec.Test
	// Runner stands where the test is held. The editor has it to itself until it is closed.
	Runner  *steps.Runner
	Secrets *secret.Set
	// Results are those of the steps that have run.
	Results []verdict.Step
	// Line is that of the step before which new ones go. Zero is the end.
	Line int
	// Record begins with recording on, and writes the file only when asked to. Otherwise each edit is written at once.
	Record bool
	// Run runs the file as it is on disk, with the passwords that the person has typed.
	Run func(ctx context.Context, typed []secret.Secret) Run
}

// A Run is the run that follows saving.
type Run struct {
	Status  verdict.Status `json:"status" jsonschema:"running, or its verdict."`
	Session string         `json:"session,omitempty"`
	Detail  string         `json:"detail,omitempty"`
	// Steps are the results of its last attempt.
	Steps []verdict.Step `json:"-"`
}

// State is all that the dashboard shows of an editor.
type State struct {
	File      string             `json:"file"`
	Steps     []Step             `json:"steps"`
	At        int                `json:"at" jsonschema:"How many steps come before the place where new ones go."`
	Recording bool               `json:"recording"`
	Saved     bool               `json:"saved" jsonschema:"The file holds just these steps."`
	Writes    []transcribe.Offer `json:"writes,omitempty" jsonschema:"Expectations of the writes that the last step made."`
	Secrets   []string           `json:"secrets,omitempty" jsonschema:"The names that can be typed."`
	Unset     []string           `json:"unset,omitempty" jsonschema:"Passwords that were typed. Later runs need them in the environment."`
	Run       *Run               `json:"run,omitempty"`
}

// An Editor is one test file, open beside one session. It is safe for concurrent use.
type Editor struct {
	config Config
	ctx    context.Context // ends with the editor, and with it a try or a run
	cancel context.CancelFunc
	runs   sync.WaitGroup
	// today is the test's own date, and given are the steps that its file had.
	today string
	given []string

	// page is held while the runner or the observer is in use. It is taken before mu.
	page     sync.Mutex
	observer *observer

	mu        sync.Mutex
	draft     *draft
	recording bool
	writes    []transcribe.Offer
	run       *Run
}

var errClosed = session.Mark(session.ErrConflict, errors.New("the test is no longer held"))

// New opens an editor. Close it before the runner is used again.
func New(ctx context.Context, config Config) (*Editor, error) {
	d, err := openDraft(config.Test.File, config.Line, config.Results)
	if err != nil {
		return nil, err
	}
	today, err := config.Runner.Scope.Expand(placeholder.Of("today"))
	if err != nil {
		return nil, err
	}
	e := &Editor{config: config, today: today, given: d.texts(), draft: d, recording: config.Record, observer: newObserver(config.Runner, config.Secrets)}
	e.ctx, e.cancel = context.WithCancel(ctx)
	return e, nil
}

// Close waits for whatever the editor is doing. Steps that were not saved go to a file of their own, whose path it returns.
func (e *Editor) Close() (rescued string, err error) {
	e.mu.Lock()
	e.cancel()
	e.mu.Unlock()
	e.runs.Wait()
	e.page.Lock()
	defer e.page.Unlock()
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.draft.saved() {
		return "", nil
	}
	return e.draft.rescue()
}

// usePage runs work with the page to itself, until ctx or the editor ends.
func (e *Editor) usePage(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.ctx, cancel)()
	e.page.Lock()
	defer e.page.Unlock()
	if e.ctx.Err() != nil {
		return errClosed
	}
	return work(ctx)
}

// Do passes one of the person's actions on to deliver, and records it if recording is on.
func (e *Editor) Do(ctx context.Context, action actions.Action, deliver func(context.Context, actions.Action) error) error {
	e.mu.Lock()
	recording := e.recording
	e.mu.Unlock()
	// Steps scroll and move the pointer by themselves.
	if !recording || action.Kind == actions.Move || action.Kind == actions.Scroll {
		return deliver(ctx, action)
	}
	return e.usePage(ctx, func(ctx context.Context) error {
		page := e.config.Runner.Page
		if err := action.Validate(page.Session.Display()); err != nil {
			return err
		}
		e.catchUp(ctx)
		before := page.Cursor()
		events, err := e.observer.watch(ctx, action, deliver)
		if e.record(events) {
			page.Log.Step = before
		}
		return err
	})
}

// catchUp records a value that a picker has handed to its field since the last action.
func (e *Editor) catchUp(ctx context.Context) { e.record(e.observer.readPicker(ctx)) }

// record reports whether the events began a new step.
func (e *Editor) record(events []transcribe.Event) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.recording && len(events) > 0 && e.draft.record(events)
}

// SetRecording starts or stops turning the person's actions into steps.
func (e *Editor) SetRecording(on bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.recording = on
}

// State returns the editor as it is now. It does not wait for a step that is being tried.
func (e *Editor) State(ctx context.Context) State {
	if e.page.TryLock() {
		e.refresh(ctx)
		e.page.Unlock()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.draft.follow()
	all, at := e.draft.steps()
	for i, step := range all {
		if offer, ok := transcribe.FromToday(step.Text, e.today); ok && !slices.Contains(e.given, step.Text) {
			all[i].FromToday = &offer
		}
	}
	state := State{
		File: e.config.Test.File, Steps: all, At: at, Recording: e.recording, Saved: e.draft.saved(),
		Secrets: e.config.Secrets.Names(), Run: e.run,
	}
	for _, offer := range e.writes {
		if !e.draft.endsWith(offer.Step) {
			state.Writes = append(state.Writes, offer)
		}
	}
	for _, typed := range e.observer.passwords.usedIn(e.draft.texts()) {
		state.Unset = append(state.Unset, typed.Name)
	}
	return state
}

func (e *Editor) refresh(ctx context.Context) {
	if e.ctx.Err() != nil {
		return
	}
	e.catchUp(ctx)
	calls, _ := e.config.Runner.Page.Log.Calls(ctx) // what was missed is not offered
	offers := e.withoutSecrets(transcribe.Writes(calls, e.observer.entered))
	e.mu.Lock()
	defer e.mu.Unlock()
	e.writes = offers
}

// withoutSecrets drops the offers that would put a secret's value into the file.
func (e *Editor) withoutSecrets(offers []transcribe.Offer) []transcribe.Offer {
	return slices.DeleteFunc(offers, func(o transcribe.Offer) bool { return e.observer.reveals(o.Label + "\n" + o.Step) })
}
