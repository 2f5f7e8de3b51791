package anthropic

import (
	"fmt"
	"strings"
	"testing"
)

func TestGenerationOf(t *testing.T) {
	for name, want := range map[string]generation{
		"claude-opus-5-5":                            505,
		"claude-fable-5":                             500,
		"claude-sonnet-4-20250514":                   400,
		"claude-haiku-4-5-20251001":                  405,
		"claude-3-7-sonnet-latest":                   307,
		"anthropic/claude-sonnet-4.6":                406,
		"us.anthropic.claude-opus-4-1-20250805-v1:0": 401,
		"our-best-model":                             newest,
	} {
		if got := generationOf(name); got != want {
			t.Errorf("%s is of generation %d, want %d", name, got, want)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL"} {
		t.Setenv(name, "")
	}
	for want, options := range map[string]Options{
		"set ANTHROPIC_API_KEY":     {},
		"ANTHROPIC_BASE_URL is not": {APIKey: "k", BaseURL: "ftp://models.test"},
		"not one of Anthropic's":    {APIKey: "k", ComputerTool: "computer"},
	} {
		if _, err := New(options); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%+v gave %v, want %q", options, err, want)
		}
	}
}
