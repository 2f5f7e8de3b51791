package e2e_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func TestAToastThatExpiresWhileTheModelAnswersCounts(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	// The toast goes when the app says so, which the model makes it do before it answers.
	r.show("/api/toast", "stay")
	r.show("/", `<button onclick="toast.textContent = 'Note saved'">Save</button><button onclick="toast.textContent = ''">Undo</button>
		<p id=toast role=status></p><script>
			setInterval(async () => { if (await (await fetch("/api/toast")).text() === "go") toast.textContent = "" }, 100)</script>`)
	r.write("a.test.yaml", "steps: [{do: Save}, {expect: {element: {role: status}, text: Note saved}}]")
	r.script(clicks("Save"), clicks("Undo"))
	r.run(e2e.Options{StepTimeout: impatient}, report.Failed)
	r.script(clicks("Save"), func(r *rig) fakemodel.Reply {
		r.show("/api/toast", "go")
		st.Eventually(t, func() bool {
			found, err := r.sessions.Live()[0].Page().Find(t.Context(), browser.Query{Text: "Note saved"})
			return err == nil && len(found) == 0
		})
		return done(r)
	})
	if got := r.run(e2e.Options{StepTimeout: impatient}, report.Passed); !strings.Contains(got.Tests[0].Attempts[0].Steps[1].Note, "gone by") {
		t.Errorf("the toast had not expired:\n%s", got.printed)
	}
}

func TestVerifyDropsWrongTurnsUnlessTheyAreNeeded(t *testing.T) {
	t.Parallel()
	for send, kept := range map[string]bool{"say(1)": false, "say(Number(help.seen))": true} {
		r := newRig(t)
		r.show("/", `<button onclick="help.hidden = !help.hidden; help.seen = true">Help</button> <button onclick="`+send+`">Send</button>
			<p id=help hidden>Ask us</p>`)
		r.write("a.test.yaml", "steps: [{do: Send}, {expect: {text: Said 1, timeout: 2s}}]")
		r.script(clicks("Help"), clicks("Help"), clicks("Send"))
		got := r.run(e2e.Options{Verify: true}, report.Passed)
		if strings.Contains(r.read(book), "Help") != kept || len(got.Tests[0].Attempts) != 2 {
			t.Errorf("with %s the recording is\n%s\n%s", send, r.read(book), got.printed)
		}
	}
}

func TestAFailedTestKeepsWhatTheModelDid(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", `<input aria-label=Name> <button onclick="say(1)">Greet</button>`)
	test := "steps: [{fill: {Name: 'Ada ${PASSWORD}'}}, {do: Greet her}, {expect: {text: Siad 1, timeout: 1ms}}]"
	r.write("a.test.yaml", test)
	r.script(clicks("Greet"))
	printed := r.run(e2e.Options{}, report.Failed).printed
	first := r.requests()[0]
	if holds(t, first.Task, "Greet her", "Ada ${PASSWORD}"); first.Screen.PNG == nil {
		t.Error("the first request has no screenshot")
	}
	kept := st.Must(filepath.Glob(filepath.Join(r.out, "unsaved", "*", book)))
	if len(kept) != 1 || r.read(book) != "" || !strings.Contains(printed, "unsaved") {
		t.Fatalf("kept %q\n%s", kept, printed)
	}
	r.write(book, string(st.Must(os.ReadFile(kept[0]))))
	r.write("a.test.yaml", strings.Replace(test, "Siad 1, timeout: 1ms", "Said 1", 1))
	r.run(replay, report.Passed)
}

func TestARecordingThatFailsVerifyIsKept(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", `<button onclick="say(1)">Claim</button>`)
	r.write("a.test.yaml", "steps: [{do: Claim it}, {expect: Said 1}]")
	r.script(clicks("Claim"), func(r *rig) fakemodel.Reply {
		r.show("/", "Claimed already")
		return done(r)
	})
	printed := r.run(e2e.Options{Verify: true, StepTimeout: impatient}, report.Failed).printed
	kept := st.Must(filepath.Glob(filepath.Join(r.out, "unsaved", "*", book)))
	if len(kept) != 1 || r.read(book) != "" || !strings.Contains(printed, "unsaved") {
		t.Fatalf("kept %q\n%s", kept, printed)
	}
	holds(t, string(st.Must(os.ReadFile(kept[0]))), `"name": "Claim"`)
}

func TestAStepEndsOnThePageThatItsLastAnswerLeadsTo(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	// The app answers only once the model has said that it is done.
	saidDone := make(chan struct{})
	r.app.Handle("/notes", func(_ http.ResponseWriter, request *http.Request) {
		select {
		case <-saidDone:
			time.Sleep(time.Second)
		case <-request.Context().Done():
		}
	})
	r.show("/", `<button onclick="post('/notes').then(() => location = '/saved')">Save</button>`)
	r.show("/saved", "All saved")
	r.write("a.test.yaml", "steps: [{do: Save}, {expect: All saved}]")
	r.script(clicks("Save"), func(r *rig) fakemodel.Reply {
		close(saidDone)
		return done(r)
	})
	r.run(e2e.Options{}, report.Passed)
	holds(t, r.read(book), `"route": "/saved"`)
}

func TestAStepInWhichNothingWasDoneIsInEveryReport(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", "Tidy")
	r.write("a.test.yaml", "steps: [{do: Tidy up}, {expect: Tidy}]")
	for _, warning := range []string{"nothing was done", "recording has no actions"} {
		got := r.run(e2e.Options{}, report.Passed)
		var annotations strings.Builder
		got.Annotate(&annotations, r.out, r.dir)
		page := st.Must(os.ReadFile(filepath.Join(r.out, "report.html")))
		for _, text := range []string{got.printed, string(page), string(st.Must(got.JUnit(r.out))), annotations.String(), got.Markdown()} {
			holds(t, text, warning)
		}
	}
}

func TestAMendedValueIsStoredByItsName(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", `<input id=city aria-label=City> <button onclick="say(city.value)">Save</button>`)
	test := "vars: {city: Lisbon}\nsteps: [{do: 'Save ${city}'}, {expect: 'Said ${city}'}]"
	r.write("a.test.yaml", test)
	r.script(clicks("City", fakemodel.Type("Lisbn"), fakemodel.Press("ArrowLeft"), fakemodel.Type("o")), clicks("Save"))
	r.run(e2e.Options{}, report.Passed)
	r.write("a.test.yaml", strings.Replace(test, "Lisbon", "Porto", 1))
	r.run(replay, report.Passed)
}

func TestTwinsAreShownInAPicture(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", "<ul>"+strings.Repeat(`<li>Milk <button onclick="say(1)">Drop</button>`, 2)+"</ul>")
	r.write("a.test.yaml", "steps: [{do: Drop one}, {expect: Said 1}]")
	r.script(presses("li:last-child button", 5, 5))
	got := r.run(e2e.Options{}, report.Passed)
	holds(t, got.printed, `nothing tells button "Drop" in "Milk" from the others`)
	pictures := got.Tests[0].Attempts[0].Steps[0].Pictures
	if len(pictures) != 1 || len(st.Must(os.ReadFile(filepath.Join(r.out, pictures[0].Path)))) == 0 {
		t.Errorf("the step has the pictures %v", pictures)
	}
}
