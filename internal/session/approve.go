package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/pillion-dev/pillion/internal/session/control"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

const approvalIDLength = 10

// Approvals says who answers a call that needs consent.
type Approvals string

// The ways to answer.
const (
	Ask   Approvals = "ask"
	Deny  Approvals = "deny"
	Allow Approvals = "allow"
)

// Validate reports a value that is none of these.
func (a Approvals) Validate() error {
	if a != "" && a != Ask && a != Deny && a != Allow {
		return fmt.Errorf("approvals is %.40q: use ask, deny or allow", a)
	}
	return nil
}

// permits keeps a client from loosening an operator's deny.
func (a Approvals) permits(o Options) error {
	if o.Remote && a == Deny && (o.Approvals == Ask || o.Approvals == Allow) {
		return errors.New("this server denies every approval: start it with --approvals ask")
	}
	return o.Approvals.Validate()
}

// approvals is a session's [loop.Approver].
type approvals struct {
	mode    Approvals
	other   loop.Approver // asked beside the API; may be nil
	control *controller
	trace   *tracer
	pending map[string]chan loop.Decision // changed only within a change of the control's state
}

func newApprovals(mode Approvals, other loop.Approver, c *controller, t *tracer) *approvals {
	return &approvals{mode: mode, other: other, control: c, trace: t, pending: map[string]chan loop.Decision{}}
}

func (a *approvals) Approve(ctx context.Context, request loop.Approval) (loop.Decision, error) {
	question := trace.ApprovalRequested{
		Approval: strings.ToLower(rand.Text()[:approvalIDLength]), Kind: string(request.Kind), Call: request.CallID,
		Summary: cmp.Or(request.Reason, "The model wants to call "+request.Tool+"."), Detail: request.Input,
	}
	if a.mode != Ask {
		decision := loop.Decision{Approved: a.mode == Allow, Reason: "pillion runs with --approvals " + string(a.mode)}
		a.trace.add(question)
		return decision, a.recordAnswer(question.Approval, decision)
	}
	question.Expires, _ = ctx.Deadline()
	answer := make(chan loop.Decision, 1)
	a.control.set(func(state *control.State) {
		a.pending[question.Approval] = answer
		state.SetApprovals(len(a.pending))
		a.trace.add(question)
	})
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if a.other != nil {
		// Not waited for: a callback that ignores its context must not hold up the run.
		go a.askOther(ctx, question.Approval, request)
	}
	select {
	case decision := <-answer:
		return decision, nil
	case <-ctx.Done():
	}
	reason := "nobody answered in time"
	if errors.Is(ctx.Err(), context.Canceled) {
		reason = "the task was stopped"
	}
	a.answer(question.Approval, loop.Decision{Reason: reason}) // unless somebody just has
	return <-answer, nil
}

func (a *approvals) askOther(ctx context.Context, id string, request loop.Approval) {
	defer func() {
		if fault := recover(); fault != nil {
			a.answer(id, loop.Decision{Reason: fmt.Sprint("the approver panicked: ", fault)})
		}
	}()
	decision, err := a.other.Approve(ctx, request)
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		decision = loop.Decision{Reason: err.Error()}
	}
	a.answer(id, decision) // the dashboard may have been quicker
}

func (a *approvals) recordAnswer(id string, decision loop.Decision) error {
	_, err := a.trace.record(trace.ApprovalAnswered{Approval: id, Approved: decision.Approved, Reason: decision.Reason})
	return err
}

func (a *approvals) answer(id string, decision loop.Decision) (wasPending bool) {
	a.control.set(func(state *control.State) {
		answer := a.pending[id]
		if answer == nil {
			return
		}
		wasPending = true
		delete(a.pending, id)
		state.SetApprovals(len(a.pending))
		if a.recordAnswer(id, decision) != nil {
			decision = loop.Decision{Reason: "the answer could not be recorded"}
		}
		answer <- decision
	})
	return wasPending
}

// Answer settles a pending approval. The first answer counts.
func (s *Session) Answer(id string, decision loop.Decision) error {
	if !s.approvals.answer(id, decision) {
		return refuse(ErrNotFound, "no approval %.40q is pending: it has been answered or has run out", id)
	}
	return nil
}
