package session_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

func TestAResumeFileOfVersion1Opens(t *testing.T) {
	dir, sample := t.TempDir(), st.Must(os.ReadFile("testdata/resume-v1.json"))
	st.Check(t, os.CopyFS(dir, os.DirFS("../trace/testdata/v1")))
	read := func(data []byte) (*session.Resume, error) {
		st.Check(t, os.WriteFile(filepath.Join(dir, "resume.json"), data, 0o600))
		return session.ReadResume(dir)
	}
	if r := st.Must(read(sample)); r.URL != "http://app:3000/cart" || r.State.Cookies[0].Value != "abc" || r.Checkpoint == nil || r.Remembered == nil {
		t.Errorf("read %+v", r)
	}
	if _, err := read(bytes.Replace(sample, []byte(`"version": 1`), []byte(`"version": 2`), 1)); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer file gave %v", err)
	}
}

func TestARunGoesOnWithoutAStateFolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "not-a-folder")
	st.Check(t, os.WriteFile(file, nil, 0o644))
	t.Setenv("XDG_STATE_HOME", file)
	s, _ := open(t, fakemodel.Turns(fakemodel.Act(st.ClickAdd)), session.Options{})
	expectStop(t, st.Must(s.Start(t.Context(), session.Task{Text: "Add", Resumable: true})), loop.Completed)
	st.Await(t, s.Dir(), func(n trace.Note) bool { return strings.Contains(n.Text, "cannot be resumed") })
	st.Check(t, s.Close(trace.SessionEnded{}))
	if _, err := session.ReadResume(s.Dir()); err == nil || !strings.Contains(err.Error(), "XDG_STATE_HOME") {
		t.Errorf("resuming it gave %v", err)
	}
}

func TestAResumeKeepsSessionStorage(t *testing.T) {
	app := &st.App{URL: serve(t, `<input onclick="sessionStorage.user = 'ada'"><script>console.log('user is ' + sessionStorage.user)</script>`, "")}
	manager := st.Manager(t, st.Config(t, app, fakemodel.Turns(fakemodel.Act(clickField), fakemodel.Say("Done."))))
	s := st.Must(manager.Open(t.Context(), session.Options{}))
	st.Must(s.Run(t.Context(), session.Task{Text: "Sign in", Resumable: true}))
	st.Check(t, s.Close(trace.SessionEnded{}))
	again := st.Must(manager.Open(t.Context(), session.Options{Resume: st.Must(session.ReadResume(s.Dir()))}))
	awaitConsole(t, again, "user is ada")
}
