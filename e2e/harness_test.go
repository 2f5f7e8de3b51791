package e2e_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/app"
	"github.com/pillion-dev/pillion/internal/browsertest"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/steps/steptest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may set another
	os.Unsetenv("CI")
	browsertest.Main(m)
}

// A rig is an app, a folder of test files, and a runner.
type rig struct {
	t        testing.TB
	dir, out string
	app      *steptest.App
	url      string
	sessions *session.Manager
	runner   *e2e.Runner

	mu    sync.Mutex
	moves []move
	asked []*fakemodel.Request
}

// A move is one turn of the model.
type move func(*rig) fakemodel.Reply

func newRig(t testing.TB, adjust ...func(*session.Config)) *rig {
	r := &rig{t: t, dir: filepath.Join(t.TempDir(), "my tests"), app: steptest.NewApp(t)}
	r.url = r.app.URL
	config := st.Config(t, &st.App{URL: r.url}, r.play)
	for _, change := range adjust {
		change(&config)
	}
	r.out, r.sessions = config.Store.Root(), st.Manager(t, config)
	r.runner = e2e.NewRunner(r.sessions, app.New(app.Commands{}, "", r.sessions), e2e.Viewer{Link: func(id string) string { return "http://dashboard/" + id }})
	r.runner.SetLinger(0)
	return r
}

func withoutModel(c *session.Config) { c.Agent = nil }

func (r *rig) show(path, html string) { r.app.Show(path, html) }

func (r *rig) take() (said, writes []string) { return r.app.Take() }

func (r *rig) wantWrites(want ...string) {
	r.t.Helper()
	if _, got := r.take(); !slices.Equal(got, want) {
		r.t.Errorf("the app got %q, not %q", got, want)
	}
}

func (r *rig) write(name, content string) {
	st.Check(r.t, os.MkdirAll(filepath.Dir(filepath.Join(r.dir, name)), 0o755))
	st.Check(r.t, os.WriteFile(filepath.Join(r.dir, name), []byte(content), 0o644))
}

// read returns a file of the tests' folder, or "".
func (r *rig) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.dir, name))
	return string(data)
}

// A run is a report, as data and as it is printed.
type run struct {
	report.Suite
	printed string
}

// run runs the folder's tests, and checks their statuses.
func (r *rig) run(o e2e.Options, want ...report.Status) run {
	r.t.Helper()
	got := r.try(o)
	var statuses []report.Status
	for _, test := range got.Tests {
		statuses = append(statuses, test.Status)
	}
	if !slices.Equal(statuses, want) {
		r.t.Fatalf("the tests came to %v, not %v\n%s", statuses, want, got.printed)
	}
	return got
}

func (r *rig) try(o e2e.Options) (got run) {
	if o.Paths == nil {
		o.Paths = []string{r.dir}
	}
	var printed, encoded bytes.Buffer
	o.Summary, o.JSON = &printed, &encoded
	st.Must(r.runner.Run(r.t.Context(), o))
	st.Check(r.t, json.Unmarshal(encoded.Bytes(), &got.Suite))
	got.printed = printed.String()
	return got
}

func holds(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// script gives the model its next turns. After them it says that it is done.
func (r *rig) script(moves ...move) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.moves, r.asked = moves, nil
}

func (r *rig) requests() []*fakemodel.Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.asked
}

func (r *rig) play(request *fakemodel.Request) fakemodel.Reply {
	r.mu.Lock()
	next := done
	if r.asked = append(r.asked, request); len(r.moves) > 0 {
		next, r.moves = r.moves[0], r.moves[1:]
	}
	r.mu.Unlock()
	return next(r)
}

func reply(with fakemodel.Reply) move { return func(*rig) fakemodel.Reply { return with } }

var done = reply(fakemodel.Say("Done."))

// find stands in for the model's eyes.
func (r *rig) find(q browser.Query) (found browser.Element) {
	ctx := context.WithoutCancel(r.t.Context())
	page := r.sessions.Live()[0].Page()
	all, err := page.Find(ctx, q)
	if len(all) == 1 {
		found, err = page.Reach(ctx, all[0])
	} else if err == nil {
		err = fmt.Errorf("%d elements fit", len(all))
	}
	if err != nil {
		r.t.Errorf("%+v: %v", q, err)
		found.Point = new(actions.Point)
	}
	return found
}

// aim acts at an element, and then does whatever else is given.
func aim(kind actions.Kind, q browser.Query, then ...actions.Action) move {
	return func(r *rig) fakemodel.Reply {
		return fakemodel.Act(append([]actions.Action{{Kind: kind, At: r.find(q).Point}}, then...)...)
	}
}

func clicks(text string, then ...actions.Action) move {
	return aim(actions.Click, browser.Query{Text: text}, then...)
}

func clicksIn(text, row string, then ...actions.Action) move {
	return aim(actions.Click, browser.Query{Text: text, In: &browser.Query{Text: row}}, then...)
}
