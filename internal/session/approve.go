package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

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

// approver is a session as [loop.Approver].
type approver struct{ *Session }

func (s approver) Approve(ctx context.Context, request loop.Approval) (decision loop.Decision, err error) {
	question := trace.ApprovalRequested{
		Approval: strings.ToLower(rand.Text()[:10]), Kind: string(request.Kind), Call: request.CallID,
		Summary: cmp.Or(request.Reason, "The model wants to call "+request.Tool+"."), Detail: request.Input,
	}
	if s.approvals != Ask {
		decision = loop.Decision{Approved: s.approvals == Allow, Reason: "pillion runs with --approvals " + string(s.approvals)}
		s.Record(question)
		return decision, s.recordAnswer(question.Approval, decision)
	}
	question.Expires, _ = ctx.Deadline()
	answer := make(chan loop.Decision, 1)
	s.set(func() {
		s.questions[question.Approval] = answer
		s.Record(question)
	})
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if other := s.manager.config.Approver; other != nil {
		// Not waited for: a callback that ignores its context must not hold up the run.
		go s.askOther(ctx, other, question.Approval, request)
	}
	select {
	case decision = <-answer:
	case <-ctx.Done():
		reason := "nobody answered in time"
		if errors.Is(ctx.Err(), context.Canceled) {
			reason = "the task was stopped"
		}
		_ = s.Answer(question.Approval, loop.Decision{Reason: reason}) // unless somebody just has
		decision = <-answer
	}
	return decision, nil
}

func (s approver) askOther(ctx context.Context, other loop.Approver, id string, request loop.Approval) {
	defer func() {
		if fault := recover(); fault != nil {
			_ = s.Answer(id, loop.Decision{Reason: fmt.Sprint("the approver panicked: ", fault)})
		}
	}()
	decision, err := other.Approve(ctx, request)
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		decision = loop.Decision{Reason: err.Error()}
	}
	_ = s.Answer(id, decision) // the dashboard may have been quicker
}

func (s *Session) recordAnswer(id string, decision loop.Decision) error {
	_, err := s.record(trace.ApprovalAnswered{Approval: id, Approved: decision.Approved, Reason: decision.Reason})
	return err
}

// Answer settles a pending approval. The first answer counts.
func (s *Session) Answer(id string, decision loop.Decision) error {
	return s.update(func() error {
		answer, pending := s.questions[id]
		if !pending {
			return refuse(ErrNotFound, "no approval %.40q is pending: it has been answered or has run out", id)
		}
		delete(s.questions, id)
		if s.recordAnswer(id, decision) != nil {
			decision = loop.Decision{Reason: "the answer could not be recorded"}
		}
		answer <- decision
		return nil
	})
}
