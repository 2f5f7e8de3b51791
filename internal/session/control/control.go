// Package control decides who may use a session's browser. It is a state machine without locks, clocks or a browser.
package control

import (
	"errors"
	"time"

	"github.com/pillion-dev/pillion/internal/trace"
)

// repeatWindow is how soon after a press another one is taken for a double click.
const repeatWindow = 500 * time.Millisecond

// The refusals. A refused change leaves the state as it was.
var (
	ErrIdle         = errors.New("the session is not running a task or steps")
	ErrTaskRunning  = errors.New("a model is driving this session: pause it, or wait for its result")
	ErrStepsRunning = errors.New("steps are running in this session: pause them, or wait for their end")
	ErrTakenOver    = errors.New("a person has taken over the browser, and must hand it back first")
	ErrOtherHolder  = errors.New("somebody else has taken over this session")
	ErrAnswered     = errors.New("the test is no longer waiting for that")
)

// State says what is running, and what holds it up. The zero value is an idle session.
type State struct {
	task, steps bool // both, while a model does one of the steps
	approvals   int  // that the task waits for

	paused   bool
	stepping bool // paused, but one action may pass

	holder    string // who has taken over
	abandoned bool   // the last holder went away without handing back

	waiting  trace.Waiting // what a test needs of a person
	answered time.Time     // when the last such wait was ended

	screenChanged bool // somebody else has used the browser, and the model has not been told
}

// Status is the state as the trace shows it.
func (s *State) Status() trace.StatusChanged {
	status := trace.StatusChanged{Status: trace.Idle, TakenOver: s.holder != "", Holder: s.holder, Waiting: s.waiting}
	switch {
	case s.approvals > 0:
		status.Status = trace.AwaitingApproval
	case s.halted():
		status.Status = trace.Paused
	case s.Working():
		status.Status = trace.Running
	}
	return status
}

// Working reports whether a task or steps have begun and not ended.
func (s *State) Working() bool { return s.task || s.steps }

// InUse reports whether the session is working or taken over.
func (s *State) InUse() bool { return s.Working() || s.holder != "" }

// Holder names who has taken over. It is empty if nobody has.
func (s *State) Holder() string { return s.holder }

// Waiting is what a test waits for a person to do. Its Seq is zero if there is nothing.
func (s *State) Waiting() trace.Waiting { return s.waiting }

func (s *State) halted() bool {
	return s.holder != "" || s.abandoned || s.waiting.Seq != 0 || s.paused && !s.stepping
}

// A Task says how a task begins.
type Task struct {
	InStep bool // it does one of the steps that are running
	Fresh  bool // its model has not seen the screen before
	Paused bool
}

// StartTask hands the browser to a model.
func (s *State) StartTask(t Task) error {
	switch {
	case s.task:
		return ErrTaskRunning
	case s.steps && !t.InStep:
		return ErrStepsRunning
	}
	s.task, s.paused = true, s.paused || t.Paused
	s.screenChanged = s.screenChanged && !t.Fresh
	return nil
}

// EndTask takes the browser back from the model.
func (s *State) EndTask() {
	s.task = false
	s.endWork()
}

// StartSteps hands the browser to a test, or to a client's steps.
func (s *State) StartSteps() error {
	switch {
	case s.steps:
		return ErrStepsRunning
	case s.task:
		return ErrTaskRunning
	case s.holder != "":
		return ErrTakenOver
	}
	s.steps, s.screenChanged = true, true
	return nil
}

// StopSteps removes all that holds steps up, so that a test which was stopped can clean up after itself.
func (s *State) StopSteps() {
	s.holder = ""
	s.unpause()
}

// EndSteps takes the browser back from the steps.
func (s *State) EndSteps() {
	s.steps = false
	s.endWork()
}

// endWork keeps a pause from outliving what it paused.
func (s *State) endWork() {
	if !s.Working() {
		s.unpause()
	}
}

func (s *State) unpause() { s.paused, s.stepping, s.abandoned = false, false, false }

// Pause holds the work before its next action. It lasts through a take-over.
func (s *State) Pause() error {
	if !s.Working() {
		return ErrIdle
	}
	s.paused, s.stepping = true, false
	return nil
}

// Step lets one action pass, and pauses again.
func (s *State) Step() error {
	if err := s.mayGoOn(); err != nil {
		return err
	}
	s.paused, s.stepping, s.abandoned = true, true, false
	return nil
}

// Continue ends a pause, or a test's wait for a person. The second half of a double click does not end the next wait.
func (s *State) Continue(now time.Time) error {
	if err := s.mayGoOn(); err != nil {
		return err
	}
	s.unpause()
	if s.waiting.Seq != 0 && now.Sub(s.answered) >= repeatWindow {
		s.answer(now)
	}
	return nil
}

func (s *State) mayGoOn() error {
	switch {
	case !s.Working():
		return ErrIdle
	case s.holder != "":
		return ErrTakenOver
	}
	return nil
}

// TakeOver gives a person the mouse and keys. The holder may take over again, as after a lost connection.
func (s *State) TakeOver(who string) error {
	if s.holder != "" && s.holder != who {
		return ErrOtherHolder
	}
	s.holder, s.abandoned, s.stepping, s.screenChanged = who, false, false, true
	return nil
}

// Release ends a take-over. What was running goes on, unless it is paused or waits for a person.
func (s *State) Release() { s.holder = "" }

// HandBack is Release, and tells a test that waits for a person that they are done.
func (s *State) HandBack(now time.Time) {
	s.Release()
	if s.waiting.Seq != 0 {
		s.answer(now)
	}
}

// Abandon ends the take-over of a person who has gone away. The work stays halted, since they may not have finished.
func (s *State) Abandon() { s.holder, s.abandoned = "", s.Working() }

// Wait halts a test until a person has done something.
func (s *State) Wait(what trace.Waiting) { s.waiting = what }

// CancelWait ends a wait that nobody has answered.
func (s *State) CancelWait() { s.waiting = trace.Waiting{} }

// FinishWait ends the wait with that number, and any take-over with it.
func (s *State) FinishWait(seq int, now time.Time) error {
	if seq == 0 || seq != s.waiting.Seq {
		return ErrAnswered
	}
	s.holder = ""
	s.unpause()
	s.answer(now)
	return nil
}

func (s *State) answer(now time.Time) { s.waiting, s.answered = trace.Waiting{}, now }

// SetApprovals says how many approvals the task waits for.
func (s *State) SetApprovals(pending int) { s.approvals = pending }

// AdmitCaller lets a client act, unless that would cross the actions of a model, a test or a person.
func (s *State) AdmitCaller() error {
	switch {
	case s.holder != "":
		return ErrTakenOver
	case s.task && !s.halted():
		return ErrTaskRunning
	case s.steps && !s.halted():
		return ErrStepsRunning
	}
	s.screenChanged = true
	return nil
}

// Holds reports whether an actor's next action must wait. While a test waits for a person, the
// test's actions are the steps which that person tries, and so they pass.
func (s *State) Holds(by trace.Actor) bool {
	return s.halted() && (by == trace.ByModel || by == trace.ByTest && s.waiting.Seq == 0)
}

// A Turn is what becomes of an action.
type Turn int

// The turns.
const (
	Go    Turn = iota
	Hold       // it waits until [State.Holds] is false
	Stale      // the model planned it on a screen that somebody else has used since
)

// Next decides on an actor's next action. One that goes uses up a [State.Step].
func (s *State) Next(by trace.Actor) Turn {
	switch {
	case s.Holds(by):
		return Hold
	case by == trace.ByModel && s.screenChanged:
		return Stale
	case by == trace.ByModel || by == trace.ByTest:
		s.UseStep()
	}
	return Go
}

// UseStep pauses again after a [State.Step].
func (s *State) UseStep() { s.stepping = false }

// TellModel reports, once, that somebody else has used the browser.
func (s *State) TellModel() (screenChanged bool) {
	screenChanged, s.screenChanged = s.screenChanged, false
	return screenChanged
}
