package session_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/browsertest"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
)

func TestMain(m *testing.M) { browsertest.Main(m, func() error { return goleak.Find() }) }

func open(t *testing.T, script fakemodel.Script, o session.Options) (*session.Session, *st.App) {
	app := st.NewApp(t)
	return st.Must(st.Manager(t, st.Config(t, app, script)).Open(t.Context(), o)), app
}

func act(t *testing.T, s *session.Session, batch ...actions.Action) session.Outcome {
	t.Helper()
	outcome, err := s.Act(t.Context(), session.Batch{By: trace.ByCaller, Actions: batch})
	st.Check(t, err)
	return outcome
}

func goTo(url string) actions.Action { return actions.Action{Kind: actions.Goto, URL: url} }

func TestABatchEndsAtItsFirstFailure(t *testing.T) {
	s, app := open(t, nil, session.Options{})
	outcome := act(t, s, st.ClickAdd, fakemodel.Click(4000, 1), st.ClickRemove)
	if f := outcome.Failure; f == nil || f.Index != 1 || !strings.Contains(f.Err.Error(), "4000") {
		t.Fatalf("failure %+v", f)
	}
	app.Expect(t, "add")
	started, ended := st.Bodies[trace.ActionStarted](s.Dir()), st.Bodies[trace.ActionEnded](s.Dir())
	if len(started) != 3 || started[1].Target.Name != "Add" || started[1].Target.Role != "button" || ended[1].Duration == 0 || ended[2].Error == "" {
		t.Errorf("traced %+v and %+v", started, ended)
	}
	if stored := st.Must(os.ReadFile(filepath.Join(s.Dir(), trace.ImagesDir, outcome.Image))); string(stored) != string(outcome.Frame.PNG) {
		t.Error("the trace holds another screenshot")
	}
}

func TestSecretsReachOnlyTheApp(t *testing.T) {
	s, app := open(t, nil, session.Options{})
	signIn := []actions.Action{st.ClickName, fakemodel.Type("${OTHER}"), st.ClickPassword, fakemodel.Type("${PASSWORD}\n")}
	act(t, s, signIn...)
	app.Expect(t, "${OTHER}:"+st.Password)
	failed := st.Await(t, s.Dir(), func(r trace.Request) bool { return r.Status == 401 })
	if !strings.Contains(failed.RequestBody, "${PASSWORD}") || !strings.Contains(failed.ResponseBody, "${PASSWORD}") {
		t.Errorf("the failed request is traced as %+v", failed)
	}

	stranger := strings.Replace(app.URL, "127.0.0.1", "localhost", 1)
	for _, batch := range [][]actions.Action{append([]actions.Action{goTo(stranger)}, signIn...), {goTo(stranger + "/?${PASSWORD}")}} {
		if f := act(t, s, batch...).Failure; f == nil || f.Index != len(batch)-1 || !strings.Contains(f.Err.Error(), stranger) {
			t.Errorf("another host got the secret: %+v", f)
		}
	}
	if got := act(t, s, goTo(app.URL+"/?p=${PASSWORD}")).URL; got != app.URL+"/?p=${PASSWORD}" {
		t.Errorf("the URL is given as %s", got)
	}
	st.Check(t, s.Close(trace.SessionEnded{}))
	st.NoFileHolds(t, s.Dir(), "tr0ub4dor")
	st.NoFileHolds(t, s.Dir(), "dHIwdWI0ZG9y")
}

func TestASecretThatThePageShowsIsMasked(t *testing.T) {
	s, _ := open(t, nil, session.Options{})
	// Two values of one width look the same only if neither can be seen.
	var pictures []string
	for _, value := range []string{"13579135", "24680246"} {
		st.Check(t, s.Secrets().Add(secret.Secret{Name: "CODE", Value: value}))
		pictures = append(pictures, act(t, s, st.ClickName, fakemodel.Press("CTRL", "A"), fakemodel.Type("${CODE}"), fakemodel.Click(700, 500)).Image)
	}
	if pictures[0] != pictures[1] {
		t.Error("the screenshots tell the two values apart")
	}
}

func TestAllowedHostsIncludeTheAppButNotAClientsURL(t *testing.T) {
	config := st.Config(t, st.NewApp(t), nil)
	config.Settings.AllowHosts = []string{"allowed.test"}
	manager := st.Manager(t, config)
	st.Must(manager.Open(t.Context(), session.Options{Remote: true}))
	if _, err := manager.Open(t.Context(), session.Options{Remote: true, URL: st.NewApp(t).URL}); !errors.Is(err, session.ErrNoApp) {
		t.Errorf("another server: %v", err)
	}
}

func TestWithoutAConfiguredOriginNoSecretIsFilledIn(t *testing.T) {
	app := st.NewApp(t)
	config := st.Config(t, app, nil)
	config.URL = ""
	s := st.Must(st.Manager(t, config).Open(t.Context(), session.Options{Remote: true, URL: app.URL}))
	if f := act(t, s, st.ClickName, fakemodel.Type("${PASSWORD}")).Failure; f == nil || !strings.Contains(f.Err.Error(), "--url") {
		t.Errorf("typing it gave %+v", f)
	}
}

func TestAClientCannotWidenTheApp(t *testing.T) {
	app := st.NewApp(t)
	manager := st.Manager(t, st.Config(t, app, nil))
	s := st.Must(manager.Open(t.Context(), session.Options{Remote: true, URL: strings.Replace(app.URL, "127.0.0.1", "localhost", 1)}))
	if act(t, s, st.ClickName, fakemodel.Type("${PASSWORD}")).Failure == nil {
		t.Error("the secret was typed into a host of the client's choice")
	}
	for _, o := range []session.Options{{Secrets: []string{"HOME"}}, {Remote: true, Approvals: session.Allow}} {
		if _, err := manager.Open(t.Context(), o); !errors.Is(err, session.ErrInvalid) {
			t.Errorf("%+v: %v", o, err)
		}
	}
}

func TestANoteOnAnAnsweredDialogSaysThatItIsPast(t *testing.T) {
	s, app := open(t, nil, session.Options{})
	act(t, s, goTo(app.URL+"/?confirm"))
	if notes := act(t, s, st.ClickAdd, fakemodel.Press("ENTER")).Notes; len(notes) != 1 || !strings.HasPrefix(notes[0].Text, "Before") {
		t.Errorf("notes %+v", notes)
	}
	app.Expect(t, "add")
}

func TestATokenAndAPasswordInAURLAreHidden(t *testing.T) {
	const token, password = "t0ken-9f8e7d6c5b4a", "open-sesame-42"
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<html><script>fetch(location.origin, {headers: {Authorization: "Bearer %[1]s"}}).then(() => console.log("got %[1]s"))</script>`, token)
	}))
	defer app.Close()
	s, _ := open(t, nil, session.Options{URL: strings.Replace(app.URL, "//", "//ada:"+password+"@", 1)})
	st.Await(t, s.Dir(), func(c trace.Console) bool { return strings.HasPrefix(c.Text, "got ") })
	act(t, s)
	st.Check(t, s.Close(trace.SessionEnded{}))
	st.NoFileHolds(t, s.Dir(), token)
	st.NoFileHolds(t, s.Dir(), password)
}

func TestAnOnlookerLeavesTheNotesAndCannotAct(t *testing.T) {
	s, _ := open(t, nil, session.Options{})
	defer st.Must(s.Occupy(func() {}))()
	st.Must(s.Act(t.Context(), session.Batch{By: trace.ByTest, Actions: []actions.Action{st.ClickExport}, Blind: true}))
	act(t, s)
	if _, err := s.Act(t.Context(), session.Batch{By: trace.ByCaller, Actions: []actions.Action{st.ClickAdd}}); !errors.Is(err, session.ErrConflict) {
		t.Errorf("a caller's click got %v", err)
	}
	if notes := st.Must(s.Act(t.Context(), session.Batch{By: trace.ByTest})).Notes; len(notes) != 1 || notes[0].Kind != "download" {
		t.Errorf("the driver is told %+v", notes)
	}
}

func TestLimitsEndASession(t *testing.T) {
	manager := st.Manager(t, st.Config(t, st.NewApp(t), nil))
	for flag, limits := range map[string]session.Limits{"--idle-timeout": {Sessions: 1, Idle: 50 * time.Millisecond}, "--max-life": {Sessions: 1, Life: 50 * time.Millisecond}} {
		manager.SetLimits(limits)
		s := st.Must(manager.Create(t.Context(), session.Options{}))
		<-s.Done()
		_, err := s.Act(t.Context(), session.Batch{})
		if !errors.Is(err, session.ErrEnded) || !strings.Contains(s.Trace().Summary().Reason, flag) {
			t.Errorf("%s: %v", flag, err)
		}
	}
}

func TestATraceThatCannotBeWrittenEndsItsSession(t *testing.T) {
	s, _ := open(t, nil, session.Options{})
	act(t, s)
	st.Check(t, os.RemoveAll(filepath.Join(s.Dir(), trace.ImagesDir)))
	if _, err := s.Act(t.Context(), session.Batch{}); err == nil {
		t.Fatal("a screenshot was lost in silence")
	}
	<-s.Done()
	if got := s.Trace().Summary(); got.Outcome != "error" || !strings.Contains(got.Error, "write the trace") {
		t.Errorf("ended as %+v", got)
	}
}

func TestLateViewersGetTheStillPicture(t *testing.T) {
	s, _ := open(t, nil, session.Options{})
	for range 2 {
		frames, stop := s.Frames(session.Thumbnail)
		defer stop()
		select {
		case frame := <-frames:
			if !strings.HasPrefix(string(frame), "\xff\xd8") {
				t.Errorf("a frame begins with %.4q", frame)
			}
		case <-time.After(st.Timeout):
			t.Fatal("no frame came")
		}
	}
}
