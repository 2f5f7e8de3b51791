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
	withModel(t, fm.Turns(fm.Look(), fm.Say("It shows 4729.")))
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

func TestDoctorShowsEachVendorAScreenshot(t *testing.T) {
	inScratch(t)
	server := fm.New(t, func(r *fm.Request) fm.Reply {
		if r.Turn == 1 {
			return fm.Look()
		}
		return fm.Say("Nothing.")
	})
	// Each gets a key and a loopback address, so that none goes looking for credentials.
	for name, value := range map[string]string{
		"OPENAI_BASE_URL": server.OpenAIURL, "GEMINI_API_KEY": fm.Key, "GOOGLE_API_KEY": "", "GOOGLE_GEMINI_BASE_URL": server.GoogleURL,
		"AWS_BEARER_TOKEN_BEDROCK": fm.Key, "ANTHROPIC_BEDROCK_MANTLE_BASE_URL": server.BedrockURL,
		"GOOGLE_OAUTH_ACCESS_TOKEN": fm.Key, "GOOGLE_CLOUD_PROJECT": "shop",
		"GOOGLE_VERTEX_BASE_URL": server.GoogleURL, "ANTHROPIC_VERTEX_BASE_URL": server.GoogleURL,
	} {
		t.Setenv(name, value)
	}
	for path, args := range map[string][]string{
		"/v1beta/models/gemini-3.5-flash":    {"--model", "gemini-3.5-flash"},
		"/google/models/gemini-3.8-flash":    {"--vendor", "vertex"},
		"/anthropic/models/claude-haiku-5-5": {"--vendor", "vertex", "--model", "claude-haiku-5-5"},
		"/anthropic/v1/messages":             {"--vendor", "bedrock"},
		"/v1/chat/completions":               {"--vendor", "chat", "--model", "qwen3-vl"},
	} {
		stdout, _ := call(t, exitCouldNotRun, append([]string{"doctor", "--chrome", "./nowhere"}, args...)...)
		holdsAll(t, stdout, "✓ Model", "took a blank 1280x800 screenshot")
		last := server.Requests()[len(server.Requests())-1]
		holdsAll(t, last.Path+" "+last.Screen.Size().String(), path, "1280x800")
	}
}

func TestDoctorFindsAModelThatCannotSee(t *testing.T) {
	withModel(t, func(r *fm.Request) fm.Reply {
		if len(r.Results) > 0 && r.Model == "refuses" {
			return fm.Fail(400, "invalid_request_error", "This model takes no images.")
		}
		if r.Turn == 1 && r.Model != "idles" {
			return fm.Look()
		}
		return fm.Say("OK")
	})
	stdout, _ := call(t, exitCouldNotRun, "doctor", "--model", "refuses", "--chrome", "./nowhere")
	holdsAll(t, stdout, "takes no images")
	stdout, _ = call(t, exitCouldNotRun, "doctor", "--model", "idles", "--chrome", "./nowhere")
	holdsAll(t, stdout, "! Model", "did not use the browser")
	stdout, _ = call(t, exitOK, "doctor", "--model", "ignores")
	holdsAll(t, stdout, "! Model", "did not read the number")
}
