package openai

import (
	"bytes"
	"fmt"
	"image/png"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/loop/internal/service"
)

func TestBadOptions(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_BASE_URL", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT"} {
		t.Setenv(name, "")
	}
	for want, options := range map[string]Options{
		"set OPENAI_API_KEY":           {},
		"set AZURE_OPENAI_API_KEY":     {Azure: true},
		"AZURE_OPENAI_ENDPOINT is not": {Azure: true, APIKey: "k"},
		"OPENAI_BASE_URL is not":       {APIKey: "k", BaseURL: "localhost:4000"},
		"the key alone":                {APIKey: "Bearer k"},
		"no computer tool":             {APIKey: "k", ComputerTool: "computer_20250124"},
		"auto or disabled":             {APIKey: "k", Truncation: "off"},
		"needs the truncation auto":    {APIKey: "k", Model: "computer-use-preview", Truncation: "disabled"},
	} {
		if _, err := New(options); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%+v gave %v, want %q", options, err, want)
		}
	}
}

func TestStandInPictureDecodes(t *testing.T) {
	if _, err := png.Decode(bytes.NewReader(service.NoPicture.Data)); err != nil {
		t.Error(err)
	}
}
