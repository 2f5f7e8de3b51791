package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

func TestInitForAnAgent(t *testing.T) {
	inScratch(t)
	st.Check(t, os.Mkdir(".vscode", 0o755))
	st.Check(t, os.WriteFile(".mcp.json", []byte("\ufeff{\r\n  \"mcpServers\": {\"mail\": {\"command\": \"mail\"}}\r\n}\r\n"), 0o600))
	stdout, _ := call(t, exitOK, "init", "--agent")
	holdsAll(t, stdout, "Wrote "+skillPath, "Added pillion to .mcp.json", "Added pillion to .vscode/mcp.json")
	settings := string(st.Must(os.ReadFile(".mcp.json")))
	holdsAll(t, gjson.Get(settings, "mcpServers.@values.#.command").Raw, `["mail","pillion"]`)
	if _, err := os.Stat(".cursor"); err == nil || !json.Valid([]byte(settings)) || strings.Count(settings, "\r\n") != strings.Count(settings, "\n") {
		t.Errorf("it made .cursor, or spoiled the settings: %q", settings)
	}

	const commented = "{\n  // mine\n}\n"
	st.Check(t, os.WriteFile(".vscode/mcp.json", []byte(commented), 0o644))
	stdout, stderr := call(t, exitUsage, "init", "--agent")
	holdsAll(t, stdout+stderr+string(st.Must(os.ReadFile(".vscode/mcp.json"))), "Kept  .mcp.json", "left as it is", commented)
}

func TestTheSkillsStepsAreRead(t *testing.T) {
	inScratch(t)
	t.Setenv("PASSWORD", "correct horse")
	st.Check(t, os.WriteFile("a.test.yaml", []byte("secrets: [PASSWORD]\nsteps:\n"+blocks(starterSkill, "yaml")[0]), 0o644))
	st.Must((&spec.Loader{}).Load("a.test.yaml"))
}

func TestInitFindsATestAnywhereInTheProject(t *testing.T) {
	inScratch(t)
	call(t, exitOK, "init", "--start", `node "my app.js"`)
	st.Check(t, os.WriteFile("checkout.test.yaml", []byte("steps: [{expect: Cart}]\n"), 0o644))
	stdout, _ := call(t, exitOK, "test", "--list")
	holdsAll(t, stdout+string(st.Must(os.ReadFile("pillion.yaml"))), "checkout.test.yaml", "home.test.yaml", `  start: "node \"my app.js\""`)
}
