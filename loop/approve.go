package loop

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

// approve gets consent for a call that needs it, or answers the call with the denial.
func (c *Conversation) approve(ctx context.Context, s *slot, tool Tool) error {
	kind, needed := approvalFor(s.Call, tool)
	if !needed || s.Approved {
		return nil
	}
	if err := c.save(); err != nil {
		return err
	}
	var warnings []string
	for _, check := range s.Call.Checks {
		warnings = append(warnings, cmp.Or(check.Message, check.Code, check.ID))
	}
	request := Approval{
		Kind: kind, CallID: s.Call.ID, Tool: s.Call.Tool,
		Input: c.sanitize.text(s.Call.words()), Reason: c.sanitize.text(strings.Join(warnings, " ")),
	}
	decision := c.decide(ctx, request)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case decision.Approved:
		s.Approved = true
		return c.save()
	}
	c.refuse(s, CallDenied, strings.TrimSpace("Not run: it was not approved. "+decision.Reason))
	if kind == SafetyApproval {
		return &stop{Denied, "A safety check was not approved: " + request.Reason}
	}
	return nil
}

func approvalFor(call Call, tool Tool) (kind ApprovalKind, needed bool) {
	switch {
	case len(call.Checks) > 0:
		return SafetyApproval, true
	case call.Kind == Hosted:
		return MCPApproval, true
	case tool.NeedsApproval == nil:
		return "", false
	}
	defer func() {
		if recover() != nil { // a guard that breaks lets nothing through
			kind, needed = ToolApproval, true
		}
	}()
	return ToolApproval, tool.NeedsApproval(call.Input)
}

// decide denies unless the approver says yes in time.
func (c *Conversation) decide(ctx context.Context, request Approval) Decision {
	if c.env.Approver == nil {
		return Decision{Reason: "Nobody is there to approve it."}
	}
	ctx, cancel := context.WithTimeout(ctx, c.agent.Limits.Approval)
	defer cancel()
	decision, err := c.env.Approver.Approve(ctx, request)
	switch {
	case ctx.Err() != nil:
		return Decision{Reason: fmt.Sprintf("Nobody answered within %v.", c.agent.Limits.Approval)}
	case err != nil:
		return Decision{Reason: err.Error()}
	}
	return decision
}
