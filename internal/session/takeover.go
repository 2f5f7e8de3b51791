package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/session/control"
	"github.com/pillion-dev/pillion/internal/trace"
)

// maxHolderName bounds an id that a client chooses, since every status event repeats it.
const maxHolderName = 64

var errControlLost = refuse(ErrConflict, "you no longer have control of this session: take over again")

// Control is a person's hold on a session's mouse and keys. Once it is lost, its methods do nothing.
type Control struct {
	session *Session
	lost    chan struct{}
}

// TakeOver halts the task or the steps until the control is given up. One person holds it at a time.
// Who is an id of the caller's choice, or empty. With the holder's own id, control moves to the new caller at once.
func (s *Session) TakeOver(who string) (*Control, error) {
	switch {
	case s.window == nil:
		return nil, errSimulated
	case len(who) > maxHolderName:
		return nil, refuse(ErrInvalid, "the holder's id is longer than %d bytes", maxHolderName)
	}
	who = cmp.Or(who, rand.Text())
	if s.control.now().Holder() == who {
		s.actor.endTakeOver() // keys that were down when the connection died
	}
	c := &Control{session: s, lost: make(chan struct{})}
	err := s.control.try(func(state *control.State) error {
		err := state.TakeOver(who)
		if err == nil {
			s.control.replaceHold(c)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Lost is closed when the control has been given up, or has gone to another connection of the same person.
func (c *Control) Lost() <-chan struct{} { return c.lost }

func (c *Control) held() bool {
	select {
	case <-c.lost:
		return false
	default:
		return true
	}
}

// Do delivers one action without waiting for the page.
func (c *Control) Do(ctx context.Context, action actions.Action) error {
	if !c.held() {
		return errControlLost
	}
	outcome, err := c.session.Act(ctx, Batch{By: trace.ByPerson, Actions: []actions.Action{action}, Blind: true})
	if err == nil && outcome.Failure != nil {
		return outcome.Failure.Err
	}
	return err
}

// Release gives up the control. What was running goes on, unless it is paused or waits for a person.
func (c *Control) Release() { c.end((*control.State).Release) }

// HandBack is Release, and tells a test that waits for a person that they are done.
func (c *Control) HandBack() { c.end(func(state *control.State) { state.HandBack(time.Now()) }) }

// Abandon gives up the control of a person who has gone away. The task stays paused: they may not have finished.
func (c *Control) Abandon() { c.end((*control.State).Abandon) }

func (c *Control) end(how func(*control.State)) {
	if !c.held() {
		return
	}
	c.session.actor.endTakeOver()
	c.session.control.set(func(state *control.State) {
		if c.held() {
			how(state)
		}
	})
}

// personInput is what a person's actions have left behind them.
type personInput struct {
	acted    bool
	releases []actions.Action // for the buttons and keys that are down
}

func (p *personInput) track(action actions.Action) {
	p.acted = true
	var release actions.Action
	switch action.Kind {
	case actions.MouseDown, actions.MouseUp:
		release = actions.Action{Kind: actions.MouseUp, AtPointer: true, Button: cmp.Or(action.Button, actions.Left)}
	case actions.KeyDown, actions.KeyUp:
		release = actions.Action{Kind: actions.KeyUp, Keys: action.Keys}
	default:
		return
	}
	p.releases = slices.DeleteFunc(p.releases, func(a actions.Action) bool { return a.String() == release.String() })
	if action.Kind != release.Kind && len(p.releases) < MaxBatch {
		p.releases = append(p.releases, release)
	}
}

// endTakeOver lets go of what a person holds down, and gives the trace the page to which their last action led.
func (a *actor) endTakeOver() {
	ctx, cancel := context.WithTimeout(context.Background(), catchUpTimeout)
	defer cancel()
	_ = a.withWindow(ctx, func(window *browser.Window) error { // the trace has each failure
		if !a.person.acted {
			return nil
		}
		for _, release := range slices.Clone(a.person.releases) {
			if err := a.perform(ctx, release, trace.ByPerson, browser.Delivered); errors.Is(err, browser.ErrGone) {
				return err
			}
		}
		a.person, a.passwords.draft = personInput{}, ""
		a.wantPicture() // in case this one comes to nothing
		if _, err := window.Do(ctx, actions.Action{Kind: actions.Screenshot}, browser.Settled); err != nil {
			return err
		}
		return a.glance(ctx)
	})
}
