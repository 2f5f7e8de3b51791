package e2e_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

const entering = "[{do: Go in}, {expect: Hello}]"

func (r *rig) showEntrance(label string) {
	r.show("/", `<script>document.cookie && $("output").append("Hello")</script>
		<button onclick="document.cookie = 'in=1'; location.reload()">`+label+`</button>`)
}

func TestARecordingThatChangesDuringTheRunIsKept(t *testing.T) {
	t.Parallel()
	const pulled = `{"version": 1, "steps": [{"do": "Something else", "route": "/"}]}`
	r := newRig(t)
	r.showEntrance("Enter")
	r.write("a.test.yaml", "steps: "+entering)
	r.script(clicks("Enter"), func(r *rig) fakemodel.Reply {
		r.write("a.recording.json", pulled)
		return fakemodel.Say("Done.")
	})
	holds(t, r.run(e2e.Options{}, report.Passed).printed, "was changed during the run")
	if got := r.read("a.recording.json"); got != pulled {
		t.Fatalf("it was overwritten with %s", got)
	}
	st.Must(e2e.Accept(r.out))
	r.run(e2e.Options{Mode: "replay"}, report.Passed)
}

func TestTheHealOfASharedSignInOutlivesTheNextTest(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("pillion.suite.yaml", "step_timeout: 1s\nusers: {ada: "+entering+"}")
	for _, name := range []string{"a", "b"} {
		r.write(name+".test.yaml", "as: ada\nsteps: [{expect: Hello}]")
	}
	r.showEntrance("Enter")
	r.script(clicks("Enter"))
	r.run(e2e.Options{Workers: 1}, report.Passed, report.Passed)
	r.showEntrance("Come along")
	r.script(clicks("Come along"))
	r.run(e2e.Options{Workers: 1}, report.Healed, report.Passed)
	st.Must(e2e.Accept(r.out))
	r.run(e2e.Options{Workers: 1, Mode: "replay"}, report.Passed, report.Passed)
}

func TestWhatAKillLeftAmongTheTestsIsRemoved(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("a.test.yaml", passing)
	for _, name := range []string{"a.recording.json.pillion_K3F7XQ.part", "chapter.SECOND.part"} {
		r.write(name, "text")
		st.Check(t, os.Chtimes(filepath.Join(r.dir, name), time.Time{}, time.Now().Add(-time.Hour)))
	}
	st.Must(r.runner.List(e2e.Options{Paths: []string{r.dir}}))
	if r.read("a.recording.json.pillion_K3F7XQ.part") != "" || r.read("chapter.SECOND.part") == "" {
		t.Errorf("the folder has %v", st.Must(os.ReadDir(r.dir)))
	}
}
