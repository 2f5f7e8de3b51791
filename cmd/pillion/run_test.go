package main

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
)

func holdsAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestRunShowsStepsAndKeepsSecrets(t *testing.T) {
	app := st.NewApp(t)
	model := withModel(t, fakemodel.Turns(
		fakemodel.Think("I will sign in.").And(fakemodel.Act(st.ClickAdd, st.ClickPassword, fakemodel.Type("${PASSWORD}\n"))),
		fakemodel.Say("Signed in.\x1b[2J"),
	))
	t.Setenv("PASSWORD", st.Password)
	stdout, stderr := call(t, exitOK, "run", "--url", strings.TrimPrefix(app.URL, "http://"), "--secret", "PASSWORD", "--save-storage-state", "state.json", "Sign in")
	app.Expect(t, "add", ":"+st.Password)
	if stdout != `Signed in.\x1b[2J`+"\n" {
		t.Errorf("stdout is %q", stdout)
	}
	holdsAll(t, stderr, "I will sign in.", "1  click (100, 25) on button “Add”", `type "${PASSWORD}\n"`, "✓ Completed", "2 turns · 2,000 input tokens", "pillion view pillion-out/")
	st.NoFileHolds(t, ".", "tr0ub4dor")
	for _, request := range model.Requests() {
		if strings.Contains(request.Body.Raw+stderr, "tr0ub4dor") {
			t.Error("the secret left the process")
		}
	}

	stdout, _ = call(t, exitNotCompleted, "run", "--url", app.URL, "--storage-state", "state.json", "--max-turns", "1", "--json", "Again")
	result := gjson.Parse(stdout)
	if got := result.Get("[stop_reason,turns,mode,usage.input_tokens]").Raw; got != `["max_turns",1,"real",1000]` || app.Said()[2] != "cookie" {
		t.Errorf("printed %s, and the page said %q", stdout, app.Said())
	}
	if stored := st.Must(trace.Load(result.Get("trace").Str)); stored.ID != result.Get("id").Str || stored.Outcome != "max_turns" {
		t.Errorf("the trace is %+v", stored.Summary)
	}
}

func TestBadInputGetsOneClearMessage(t *testing.T) {
	down := httptest.NewServer(nil)
	down.Close()
	for _, c := range []struct {
		args, env, file string
		code            exitCode
		says            string
	}{
		{"", "OPENAI_API_KEY=", "", exitUsage, "OPENAI_API_KEY"},
		{"--chrome ./nowhere", "", "", exitCouldNotRun, "nowhere"},
		{"--app-wait 0", "", "", exitCouldNotRun, "Start the app"},
		{"--url=", "", "", exitUsage, "--url http://localhost:3000"},
		{"--url file:///etc", "", "", exitUsage, "only http"},
		{"--display big", "", "", exitUsage, "such as 1280x800"},
		{"--out pillion.yaml/traces", "", "", exitUsage, "--out"},
		{"--secret UNSET_SECRET", "", "", exitUsage, "set the environment variable UNSET_SECRET"},
		{"--secret PW=hunter2,x", "", "", exitUsage, "not its value"},
		{"--header hunter2", "", "", exitUsage, "Name: value"},
		{"--approvals ask", "", "", exitUsage, "--watch"},
		{"--approvals maybe", "", "", exitUsage, "ask, deny or allow"},
		{"--files missing", "", "", exitUsage, "missing"},
		{"--storage-state missing.json", "", "", exitUsage, "--storage-state"},
		{"--config missing.yaml", "", "", exitUsage, "missing.yaml"},
		{"--headed", "", "", exitUsage, "did you mean --watch?"},
		{"--max-turn 3", "", "", exitUsage, "did you mean --max-turns?"},
		{"--watch --addr here", "", "", exitUsage, "HOST:PORT"},
		{"second", "", "", exitUsage, "in quotes"},
		{"", "PILLION_TIMEOUT=30", "", exitUsage, `PILLION_TIMEOUT "30": expected a time with its unit`},
		{"", "", "\ndispaly: 800x600", exitUsage, `pillion.yaml:2:1: unknown key "dispaly": did you mean "display"?`},
		{"", "", "origins:\n  api: ${UNSET_URL}", exitUsage, "UNSET_URL is not set"},
	} {
		t.Run(c.args+c.env+c.file, func(t *testing.T) {
			withModel(t, fakemodel.Turns())
			st.Check(t, os.WriteFile("pillion.yaml", []byte(c.file), 0o644))
			if name, value, ok := strings.Cut(c.env, "="); ok {
				t.Setenv(name, value)
			}
			stdout, stderr := call(t, c.code, append([]string{"run", "--url", down.URL, "task"}, strings.Fields(c.args)...)...)
			if holdsAll(t, stderr, c.says); stdout != "" || strings.Contains(stderr, "hunter2") {
				t.Errorf("stdout %q, stderr %q", stdout, stderr)
			}
		})
	}
}

func TestJSONIsPrintedWhateverTheOutcome(t *testing.T) {
	withModel(t, fakemodel.Sequence(fakemodel.Fail(401, "invalid_api_key", "Incorrect key: "+fakemodel.Key)))
	for _, args := range [][]string{nil, {"--chrome", "./nowhere"}} {
		stdout, stderr := call(t, exitCouldNotRun, append([]string{"run", "--json", "--url", st.NewApp(t).URL, "task"}, args...)...)
		if gjson.Get(stdout, "stop_reason").Str != "error" || strings.Contains(stdout+stderr, fakemodel.Key) {
			t.Errorf("printed %s%s", stdout, stderr)
		}
	}
	st.NoFileHolds(t, ".", fakemodel.Key)
}

func TestAFlagBeatsAVariableBeatsTheFile(t *testing.T) {
	withModel(t, fakemodel.Turns())
	st.Check(t, os.WriteFile("pillion.yaml", []byte("\ufeffsimulate: yes\r\nout: file\r\nsecrets: [ONE, TWO]\r\n"), 0o644))
	t.Setenv("ONE", "first value")
	t.Setenv("TWO", "second value")
	expect := func(out, secrets string, args ...string) {
		t.Helper()
		stdout, _ := call(t, exitOK, append([]string{"run", "--json", "task"}, args...)...)
		dir := gjson.Get(stdout, "trace").Str
		if got := strings.Join(st.Bodies[trace.SessionStarted](dir)[0].Secrets, ","); filepath.Dir(dir) != out || got != secrets {
			t.Errorf("%q: trace in %s with secrets %s", args, dir, got)
		}
	}
	expect("file", "ONE,TWO")
	t.Setenv("PILLION_OUT", "variable")
	t.Setenv("PILLION_SECRET", "TWO")
	expect("variable", "TWO")
	expect("flag", "ONE", "--out", "flag", "--secret", "ONE")
}

func TestARunEndsCleanlyOnASignal(t *testing.T) {
	for signal, want := range map[os.Signal]trace.Status{os.Interrupt: trace.Ended, os.Kill: trace.Interrupted} {
		t.Run(signal.String(), func(t *testing.T) {
			waiting := make(chan struct{})
			withModel(t, func(r *fakemodel.Request) fakemodel.Reply {
				if r.Turn > 1 {
					close(waiting)
					<-r.Done
				}
				return fakemodel.Act(st.ClickAdd)
			})
			scratch := t.TempDir()
			t.Setenv("TMPDIR", scratch)
			p := spawn(t, "run", "--json", "--watch", "--addr", "127.0.0.1:0", "--url", st.NewApp(t).URL, "task")
			<-waiting
			if list := get(t, p, "/v1/sessions"); list.Get("sessions.0.status").Str != "running" || list.Get("sessions.0.actions").Int() != 2 {
				t.Errorf("--watch shows %s", list)
			}
			code := p.stop(signal)
			if signal == os.Interrupt && (code != exitInterrupted || gjson.Get(p.stdout.String(), "stop_reason").Str != "cancelled") {
				t.Errorf("%v after printing %s", code, &p.stdout)
			}
			if stored := st.Must(trace.NewStore("pillion-out").List())[0]; stored.Status != want || stored.Actions != 2 {
				t.Errorf("the trace is %+v", stored.Summary)
			}
			st.Eventually(t, func() bool { return len(st.Must(os.ReadDir(scratch))) == 0 }) // Chrome's profile is gone
		})
	}
}

func TestRunningWithoutChromesSandboxIsSaidByDefault(t *testing.T) {
	withModel(t, fakemodel.Turns(fakemodel.Say("Done.")))
	script := fmt.Sprintf("#!/bin/sh\ncase \"$*\" in *--no-sandbox*) exec %q \"$@\";; esac\necho 'No usable sandbox!' >&2\nexit 1\n",
		st.Must(browser.Find(os.Getenv("PILLION_CHROME"))))
	st.Check(t, os.WriteFile("chrome", []byte(script), 0o755))
	said, err := command("run", "--url", st.NewApp(t).URL, "--chrome", st.Must(filepath.Abs("chrome")), "Look").CombinedOutput()
	holdsAll(t, string(said), "Chrome runs without its sandbox")
	st.Check(t, err)
}
