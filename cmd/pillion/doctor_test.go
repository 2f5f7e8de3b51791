package main

import (
	"os"
	"testing"

	"github.com/tidwall/gjson"

	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func TestDoctorFindsAllWell(t *testing.T) {
	app := st.NewApp(t)
	withModel(t, fm.Turns())
	writeConfig(t, "pillion.yaml", "tools: {seed: ls}")
	stdout, _ := call(t, exitOK, "doctor", "--url", app.URL)
	holdsAll(t, stdout, "✓ Chrome", "Fonts", "✓ Tools   computer, seed", "✓ Model   gpt-", "✓ App     "+app.URL)
	if entries := st.Must(os.ReadDir(".")); len(entries) != 1 {
		t.Errorf("it left %v behind", entries)
	}
}

func TestDoctorReportsEachFault(t *testing.T) {
	withModel(t, fm.Turns())
	t.Setenv("OPENAI_API_KEY", "sk-wrong-0123456789")
	writeConfig(t, "pillion.yaml", "mcp: {mail: {command: no-such-program}}")
	stdout, _ := call(t, exitCouldNotRun, "doctor", "--chrome", "./nowhere", "--json")
	holdsAll(t, gjson.Get(stdout, "checks.#.verdict").Raw, `["failed","skipped","failed","failed","skipped"]`)
	holdsAll(t, stdout, "nowhere", "no-such-program", "provided: ${OPENAI_API_KEY}", "check OPENAI_API_KEY")
}

func TestDoctorOnlyWarnsOfHavingNoKey(t *testing.T) {
	inScratch(t)
	stdout, _ := call(t, exitOK, "doctor")
	holdsAll(t, stdout, "! Model", "ANTHROPIC_API_KEY")
	call(t, exitCouldNotRun, "doctor", "--model", "claude-sonnet-5-5")
}
