package vendors

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/internal/yamlfile"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/anthropic"
	"github.com/pillion-dev/pillion/loop/chat"
	"github.com/pillion-dev/pillion/loop/gemini"
	"github.com/pillion-dev/pillion/loop/openai"
)

var (
	names        = []string{"openai", "azure", "anthropic", "gemini", "bedrock", "vertex", "chat"}
	keyVariables = []string{"OPENAI_API_KEY", "AZURE_OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}
	// cloudVariables may be set for the app's sake, so they do not show that a model is wanted.
	cloudVariables = []string{"GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_OAUTH_ACCESS_TOKEN", "AWS_BEARER_TOKEN_BEDROCK"}
)

func isSet(variable string) bool { return strings.TrimSpace(os.Getenv(variable)) != "" }

func isTrue(variable string) bool {
	value, _ := strconv.ParseBool(os.Getenv(variable)) // anything else is false
	return value
}

func (c Config) modelIs(family string) bool {
	return strings.Contains(strings.ToLower(c.Model), family)
}

func (c Config) vendor() string {
	gateway := c.BaseURL != "" || isSet("OPENAI_BASE_URL")
	switch {
	case c.Vendor != "":
		return strings.ToLower(c.Vendor)
	case c.modelIs("claude"):
		return "anthropic"
	case c.modelIs("gemini") && (isTrue("GOOGLE_GENAI_USE_VERTEXAI") || isTrue("GOOGLE_GENAI_USE_ENTERPRISE")):
		return "vertex"
	case c.modelIs("gemini") && (!gateway || isSet("GEMINI_API_KEY") || isSet("GOOGLE_API_KEY")):
		return "gemini"
	case c.APIKey == "" && !isSet("OPENAI_API_KEY") && isSet("AZURE_OPENAI_API_KEY"):
		return "azure"
	}
	return "openai"
}

// Unset reports whether nothing, in the settings or the environment, asks for a model.
func (c Config) Unset() bool {
	return c.Model+c.Vendor+c.APIKey+c.BaseURL == "" && !slices.ContainsFunc(keyVariables, isSet)
}

// NewModel returns the model, and hides every vendor's key. It makes no request.
func (c Config) NewModel(deps Deps) (loop.Model, error) {
	deps.Hide("API_KEY", c.APIKey)
	for _, name := range slices.Concat(keyVariables, cloudVariables) {
		deps.Hide(name, strings.TrimSpace(os.Getenv(name)))
	}
	switch vendor := c.vendor(); {
	case c.Adapter != nil:
		return c.Adapter, nil
	case vendor == "openai" || vendor == "azure":
		return c.openAI(vendor == "azure")
	case vendor == "anthropic":
		return c.claude("")
	case vendor == "bedrock" || vendor == "vertex" && c.modelIs("claude"):
		return c.claude(anthropic.Platform(vendor))
	case vendor == "gemini" || vendor == "vertex":
		return gemini.New(gemini.Options{Model: c.Model, APIKey: c.APIKey, BaseURL: c.BaseURL, NoStream: c.noStream(), Vertex: vendor == "vertex"})
	case vendor == "chat":
		return chat.New(chat.Options{
			Model: c.Model, APIKey: c.APIKey, BaseURL: c.BaseURL, NoStream: c.noStream(), MaxPictures: c.MaxScreenshots,
			Coordinates: chat.Coordinates(strings.ToLower(c.Coordinates)), Format: chat.Format(strings.ToLower(c.CallFormat)),
		})
	}
	return nil, fmt.Errorf("the vendor %q is unknown: %s", c.Vendor, yamlfile.Hint(c.Vendor, names))
}

func (c Config) noStream() bool { return !*cmp.Or(c.Stream, new(true)) }

func (c Config) claude(platform anthropic.Platform) (loop.Model, error) {
	return anthropic.New(anthropic.Options{
		Model: c.Model, Platform: platform, APIKey: c.APIKey, BaseURL: c.BaseURL, NoStream: c.noStream(),
		ComputerTool: c.ComputerTool, BashTool: c.BashTool, EditorTool: c.EditorTool, Betas: c.Betas,
	})
}

func (c Config) openAI(azure bool) (loop.Model, error) {
	model, err := openai.New(openai.Options{
		Model: c.Model, APIKey: c.APIKey, BaseURL: c.BaseURL, NoStream: c.noStream(), Azure: azure,
		ComputerTool: c.ComputerTool, Stateless: c.Stateless, Truncation: strings.ToLower(c.Truncation), CompactAt: c.CompactAt,
	})
	switch {
	case err == nil:
		return model, nil
	case azure || isSet("OPENAI_API_KEY"):
	case c.Model != "" && isSet("OPENAI_BASE_URL"):
		err = fmt.Errorf("%w, or for a server such as Ollama add --vendor chat", err)
	case c.Model == "" && isSet("ANTHROPIC_API_KEY"):
		err = fmt.Errorf("%w, or use your Anthropic key with --model %s", err, anthropic.DefaultModel)
	case c.Model == "" && isSet("GEMINI_API_KEY"):
		err = fmt.Errorf("%w, or use your Gemini key with --model %s", err, gemini.DefaultModel)
	}
	return nil, err
}
