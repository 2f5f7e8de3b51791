package main

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"

	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func fileHolds(path, text string) bool {
	data, _ := os.ReadFile(path)
	return strings.Contains(string(data), text)
}

func TestResumeAfterAKill(t *testing.T) {
	app := st.NewApp(t)
	model := withModel(t, fm.Turns(
		fm.Act(st.ClickAdd, st.ClickPassword, fm.Type("${PASSWORD}\n")),
		fm.Call("note", "{}").And(fm.Call("slow", "{}"), fm.Act(st.ClickRemove), fm.Call("note", "{}")),
		fm.Act(st.ClickPassword, fm.Type("${PASSWORD}\n")),
	))
	home := st.Must(os.Getwd())
	t.Setenv("PASSWORD", st.Password)
	writeConfig(t, "pillion.yaml", "tools:\n  note: echo note >> log\n  slow: echo $$ > pid; echo slow >> log; exec sleep 600")
	run := spawn(t, "run", "--url", app.URL, "--secret", "PASSWORD", "--display", "640x480", "--header", "X-Key: never-stored", "Sign in")
	st.Eventually(t, func() bool { return fileHolds("log", "slow") })
	dir := filepath.Dir(st.Must(filepath.Glob(filepath.Join(home, "pillion-out/*/events.jsonl")))[0])
	_, stderr := call(t, exitUsage, "resume", dir)
	holdsAll(t, stderr, dir)
	kept := filepath.Join(os.Getenv("XDG_STATE_HOME"), "pillion", "resume", filepath.Base(dir)+".json")
	st.Eventually(t, func() bool { return fileHolds(kept, `"cookies":[{`) })
	_ = run.stop(os.Kill)
	slow := st.Must(strconv.Atoi(strings.TrimSpace(string(st.Must(os.ReadFile("pid"))))))
	st.Eventually(t, func() bool {
		return syscall.Kill(slow, 0) != nil || fileHolds("/proc/"+strconv.Itoa(slow)+"/stat", ") Z")
	})

	model.Expire()
	t.Chdir(t.TempDir())
	stdout, stderr := call(t, exitOK, "resume", dir, "--json")
	app.Expect(t, "add", ":"+st.Password, "cookie", ":"+st.Password)
	holdsAll(t, stderr, "--header")
	resumed := model.Requests()[2]
	holdsAll(t, resumed.Told(), "outcome is unknown", "has now been resumed")
	log := string(st.Must(os.ReadFile(filepath.Join(home, "log"))))
	if log != "note\nslow\nnote\n" || resumed.Screen.Width != 640 || gjson.Get(stdout, "turns").Int() != 4 {
		t.Errorf("the tools did %q, the screen is %v, and the result is %s", log, resumed.Screen.Size(), stdout)
	}
	st.NoFileHolds(t, dir, "tr0ub4dor")
	st.NoFileHolds(t, dir, "never-stored")
}

func TestResumeAfterALimitAndAfterTheEnd(t *testing.T) {
	model := withModel(t, fm.Turns(fm.Look(), fm.Look(), fm.Say("One mug."), fm.Say("And a plate.")))
	stdout, _ := call(t, exitNotCompleted, "run", "--simulate", "--model", "claude-sonnet-5", "--max-turns", "1", "--json", "Buy")
	dir := gjson.Get(stdout, "trace").Str
	call(t, exitNotCompleted, "resume", dir)
	call(t, exitNotCompleted, "resume", dir, "--max-turns", "2")
	_, stderr := call(t, exitUsage, "resume", dir, "--model", "gpt-5.4")
	holdsAll(t, stderr, "held with claude-sonnet-5")

	var answers []string
	for _, more := range [][]string{{"--max-turns", "9"}, nil, {"A plate too"}} {
		stdout, _ = call(t, exitOK, append([]string{"resume", dir}, more...)...)
		answers = append(answers, stdout)
	}
	if !slices.Equal(answers, []string{"One mug.\n", "One mug.\n", "And a plate.\n"}) || len(model.Requests()) != 4 {
		t.Errorf("%d requests gave %q", len(model.Requests()), answers)
	}

	_, stderr = call(t, exitUsage, "resume", "nowhere")
	holdsAll(t, stderr, "not a trace")
}

func TestTheFlagsInAResumeFileOfVersion1AreRecalled(t *testing.T) {
	dir := t.TempDir()
	st.Check(t, os.CopyFS(dir, os.DirFS("../../internal/trace/testdata/v1")))
	st.Check(t, os.WriteFile(filepath.Join(dir, "resume.json"), st.Must(os.ReadFile("../../internal/session/testdata/resume-v1.json")), 0o600))
	var a app
	flags := pflag.NewFlagSet("resume", pflag.ContinueOnError)
	turns, secrets := flags.Int("max-turns", 0, ""), flags.StringSlice("secret", nil, "")
	st.Check(t, a.recall(flags, dir))
	if a.configFile != "/project/pillion.yaml" || *turns != 7 || !slices.Equal(*secrets, []string{"PASSWORD", "PIN"}) {
		t.Errorf("recalled %s, %d turns and %q", a.configFile, *turns, *secrets)
	}
}
