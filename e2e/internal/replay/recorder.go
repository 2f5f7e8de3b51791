package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/screenshot"
)

// A recorder makes a recording of what a model or a person does in one step.
type recorder struct {
	doer    *Doer
	run     *steps.Run
	sampler *sampler
	goal    string
	// failed is what was done in an attempt that came to nothing. The next goes on from there.
	failed attempt
}

// An attempt is what a model or a person did.
type attempt struct {
	actions []recording.Event
	end     recording.Context
	// tools are those that the model used besides the computer.
	tools []string
	// fresh is false if all its actions are those of an earlier attempt.
	fresh bool
	// twins has pictures of the pressed elements that cannot be told from others.
	twins map[browser.Handle]screenshot.Frame
}

// watch returns what is done while work runs.
func (r *recorder) watch(ctx context.Context, byPerson bool, work func() error) (attempt, error) {
	p := r.run.Page
	o := &observer{run: r.run, goal: r.goal, did: attempt{twins: map[browser.Handle]screenshot.Frame{}}}
	err := r.sampler.watch(o, work)
	did := o.take()
	did.fresh = len(did.actions) > 0
	did.actions = slices.Concat(r.failed.actions, secret.RedactValue(p.Session.Secrets().Exact(), did.actions))
	did.tools = slices.Concat(r.failed.tools, did.tools)
	if err != nil {
		r.failed = did
		return did, err
	}
	did.end = secret.RedactValue(p.Session.Secrets().Exact(), o.survey(ctx, p.Page, byPerson))
	p.Hovering = len(did.actions) > 0 && did.actions[len(did.actions)-1].Kind == actions.Move && !byPerson
	p.Changed()
	return did, nil
}

// entry returns a recording of the replayed actions and the attempt that followed them, without claims.
// It warns and returns false if they cannot be replayed.
func (r *recorder) entry(replayed []recording.Action, did attempt) (recording.Entry, bool) {
	run := r.run
	built, err := recording.Build(did.actions, did.end, origin.App(run.Page.App))
	if len(did.tools) > 0 {
		err = fmt.Errorf("it used %s, which a replay cannot do", strings.Join(did.tools, " and "))
	}
	if twin, ok := errors.AsType[*recording.TwinError](err); ok && did.twins[twin.Handle].PNG != nil {
		run.Checker.Attach("Cannot be told apart", did.twins[twin.Handle])
	}
	if err != nil {
		run.Warn("this step was not recorded, and will need the model again: %v", err)
		return recording.Entry{}, false
	}
	if len(built)+len(replayed) == 0 {
		run.Warn("nothing was done in this step, so its replays will do nothing")
	}
	entry := recording.For(run.Step)
	entry.Actions = r.mapping(run.Scope.Namer(entry.Do)).Actions(slices.Concat(replayed, built))
	entry.With = unnamed(run, string(recording.File{Steps: []recording.Entry{{Actions: entry.Actions}}}.Encode()))
	return entry, true
}

// mapping writes values by name. Redacting comes first, since a secret may have been typed a key at a time.
func (r *recorder) mapping(namer vars.Namer) recording.Mapping {
	redact := r.run.Page.Named
	return recording.Mapping{
		Typed: func(text string) string { return namer.Name(redact(text)) },
		Shown: func(text string) string { return namer.NameFolded(redact(text)) },
	}
}
