package steptest

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// A Rig runs steps against an [App], as a client of the HTTP API would. Its session has the secret PASSWORD.
type Rig struct {
	App     *App
	Session *session.Session
	// Files is the folder that uploads come from.
	Files string

	sessions *session.Manager
	remote   *steps.Remote
}

// NewRig opens a session at a new app.
func NewRig(t testing.TB, adjust ...func(*session.Config)) *Rig {
	r := &Rig{App: NewApp(t), Files: t.TempDir()}
	config := st.Config(t, &st.App{URL: r.App.URL}, nil)
	config.Settings.Files = r.Files
	for _, change := range adjust {
		change(&config)
	}
	r.sessions = st.Manager(t, config)
	r.remote = &steps.Remote{Sessions: r.sessions}
	r.Reopen(t)
	return r
}

// Reopen goes on in a browser without a past.
func (r *Rig) Reopen(t testing.TB) {
	if r.Session != nil {
		st.Check(t, r.Session.Close(trace.SessionEnded{}))
	}
	r.Session = st.Must(r.sessions.Open(context.WithoutCancel(t.Context()), session.Options{}))
}

// Send runs steps, written as a YAML list without its brackets.
func (r *Rig) Send(t testing.TB, list string) ([]verdict.Step, error) {
	t.Helper()
	var raw []json.RawMessage
	st.Check(t, st.Must(yamlfile.Parse("steps", []byte("["+list+"]"))).Decode(&raw))
	parsed, err := r.remote.Parse(r.Session, raw)
	if err != nil {
		return nil, err
	}
	verdicts, err := r.remote.Run(t.Context(), r.Session, parsed)
	return verdicts.Steps, err
}

// Pass runs steps of which none may fail.
func (r *Rig) Pass(t testing.TB, list string) []verdict.Step {
	t.Helper()
	results, err := r.Send(t, list)
	st.Check(t, err)
	for _, result := range results {
		if result.Status.Bad() {
			t.Fatalf("%s", result.Explain(progress.Style{}, ""))
		}
	}
	return results
}

// Fail runs one step, given without its braces, and does not let it wait. It must fail, and say all these things.
func (r *Rig) Fail(t testing.TB, step string, says ...string) {
	t.Helper()
	results, err := r.Send(t, "{"+step+", timeout: 1ms}")
	st.Check(t, err)
	if results[0].Status != verdict.Failed && results[0].Status != verdict.Errored {
		t.Fatalf("%s: %s", step, results[0].Status)
	}
	explained := results[0].Explain(progress.Style{}, "")
	for _, part := range says {
		if !strings.Contains(explained, part) {
			t.Errorf("%q is not in:\n%s", part, explained)
		}
	}
}
