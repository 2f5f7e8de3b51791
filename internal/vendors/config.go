// Package vendors makes an agent from settings: the vendor's model, the tools and the budgets.
package vendors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/yamlfile"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/anthropic"
	"github.com/pillion-dev/pillion/loop/openai"
	"github.com/pillion-dev/pillion/loop/tools"
)

// Config chooses the model, its tools, and the rules and budgets of a
// task. The zero value is OpenAI's default model with only the computer.
// docs/models.md and docs/tools.md describe each setting.
type Config struct {
	Model string `yaml:"model"`
	// Vendor is "openai", "azure" or "anthropic". It follows from Model if left out.
	Vendor string `yaml:"vendor"`
	// APIKey and BaseURL override the vendor's environment variables.
	APIKey  string `yaml:"-" json:"-"`
	BaseURL string `yaml:"-"`

	// Adapter, if set, is the model, for a vendor that is not built in. It takes the place of the settings above.
	Adapter loop.Model `yaml:"-"`
	// ComputerTool, BashTool and EditorTool override the versions that follow from Model.
	ComputerTool string   `yaml:"computer_tool"`
	BashTool     string   `yaml:"bash_tool"`
	EditorTool   string   `yaml:"editor_tool"`
	Betas        []string `yaml:"betas"`

	// Instructions are added to the default ones.
	Instructions      string   `yaml:"instructions"`
	ReasoningEffort   string   `yaml:"reasoning_effort"`
	Temperature       *float64 `yaml:"temperature"`
	MaxOutputTokens   int      `yaml:"max_output_tokens"`
	ParallelToolCalls *bool    `yaml:"parallel_tool_calls"`
	Truncation        string   `yaml:"truncation"`
	CompactAt         int      `yaml:"compact_at"`
	Stateless         bool     `yaml:"stateless"`
	// Stream is true if left out.
	Stream *bool `yaml:"stream"`

	// The budgets are those of [loop.Limits].
	MaxTurns        int                   `yaml:"max_turns"`
	MaxToolCalls    int                   `yaml:"max_tool_calls"`
	MaxTokens       int                   `yaml:"max_tokens"`
	MaxCost         float64               `yaml:"max_cost"`
	MaxRepeats      int                   `yaml:"max_repeats"`
	Timeout         time.Duration         `yaml:"timeout"`
	ApprovalTimeout time.Duration         `yaml:"approval_timeout"`
	Prices          map[string]loop.Price `yaml:"prices"`

	Policy loop.Policy `yaml:"policy"`
	// Simulate runs the model against placeholders, with no browser and no effects.
	Simulate bool `yaml:"simulate"`

	// Tools are made in Go, as by [tools.Func].
	Tools    []loop.Tool              `yaml:"-"`
	Commands map[string]tools.Command `yaml:"tools"`
	MCP      map[string]tools.Server  `yaml:"mcp"`
	// Workspace is the folder of the file tools, and where the shell starts.
	Workspace  string       `yaml:"workspace"`
	Shell      *ShellConfig `yaml:"shell"`
	ApplyPatch bool         `yaml:"apply_patch"`
	Editor     bool         `yaml:"editor"`
}

// ShellConfig turns on [tools.Shell].
type ShellConfig struct {
	// Enabled is true if left out.
	Enabled *bool `yaml:"enabled,short"`
	// Allow lists the commands that need no approval.
	Allow         []string `yaml:"allow"`
	tools.Process `yaml:",inline"`
}

var (
	names        = []string{"openai", "azure", "anthropic"}
	keyVariables = []string{"OPENAI_API_KEY", "AZURE_OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}
)

// Deps is what an agent needs from the rest of the process.
type Deps struct {
	Logger *slog.Logger
	// Hide keeps a value out of all that leaves the process.
	Hide func(name, value string)
	// Dir is the folder from which relative paths count.
	Dir string
}

// NewAgent returns the agent, and a function that stops its MCP servers.
func (c Config) NewAgent(ctx context.Context, deps Deps) (loop.Agent, func() error, error) {
	model, err := c.NewModel(deps)
	if err != nil {
		return loop.Agent{}, nil, err
	}
	all, servers, err := c.NewTools(ctx, deps)
	if err != nil {
		return loop.Agent{}, nil, err
	}
	agent, err := c.Agent(model, all)
	if err != nil {
		return loop.Agent{}, nil, errors.Join(err, servers.Close())
	}
	return agent, servers.Close, nil
}

// Agent joins a model and tools with the configured rules and budgets.
func (c Config) Agent(model loop.Model, all []loop.Tool) (loop.Agent, error) {
	agent := loop.Agent{
		Model: model, Tools: all, Instructions: c.Instructions, Policy: c.Policy, Prices: c.Prices, Simulate: c.Simulate,
		Settings: loop.Settings{
			Effort: strings.ToLower(c.ReasoningEffort), Temperature: c.Temperature,
			MaxOutputTokens: c.MaxOutputTokens, ParallelCalls: c.ParallelToolCalls,
		},
		Limits: loop.Limits{
			Turns: c.MaxTurns, ToolCalls: c.MaxToolCalls, Tokens: c.MaxTokens, Cost: c.MaxCost,
			Repeats: c.MaxRepeats, Time: c.Timeout, Approval: c.ApprovalTimeout,
		},
	}
	agent.Policy.Choice = loop.Choice(strings.ToLower(string(c.Policy.Choice)))
	return agent, agent.Validate()
}

func (c Config) vendor() string {
	switch {
	case c.Vendor != "":
		return strings.ToLower(c.Vendor)
	case strings.Contains(strings.ToLower(c.Model), "claude"):
		return "anthropic"
	case cmp.Or(c.APIKey, os.Getenv("OPENAI_API_KEY")) == "" && os.Getenv("AZURE_OPENAI_API_KEY") != "":
		return "azure"
	}
	return "openai"
}

// Unset reports whether nothing names a model or a key, as on a machine that only replays.
func (c Config) Unset() bool {
	hasKey := func(name string) bool { return strings.TrimSpace(os.Getenv(name)) != "" }
	return c.Model+c.Vendor+c.APIKey+c.BaseURL == "" && !slices.ContainsFunc(keyVariables, hasKey)
}

// NewModel returns the vendor's adapter, and hides every key.
func (c Config) NewModel(deps Deps) (loop.Model, error) {
	deps.Hide("API_KEY", c.APIKey)
	for _, name := range keyVariables {
		deps.Hide(name, strings.TrimSpace(os.Getenv(name)))
	}
	if c.Adapter != nil {
		return c.Adapter, nil
	}
	whole := c.Stream != nil && !*c.Stream
	switch vendor := c.vendor(); vendor {
	case "anthropic":
		return anthropic.New(anthropic.Options{
			Model: c.Model, APIKey: c.APIKey, BaseURL: c.BaseURL, NoStream: whole,
			ComputerTool: c.ComputerTool, BashTool: c.BashTool, EditorTool: c.EditorTool, Betas: c.Betas,
		})
	case "openai", "azure":
		model, err := openai.New(openai.Options{
			Model: c.Model, APIKey: c.APIKey, BaseURL: c.BaseURL, NoStream: whole, Azure: vendor == "azure",
			ComputerTool: c.ComputerTool, Stateless: c.Stateless, Truncation: strings.ToLower(c.Truncation), CompactAt: c.CompactAt,
		})
		if err != nil && c.Model == "" && os.Getenv("OPENAI_API_KEY") == "" && os.Getenv("ANTHROPIC_API_KEY") != "" {
			err = fmt.Errorf("%w, or use your Anthropic key with --model %s", err, anthropic.DefaultModel)
		}
		return model, err
	}
	return nil, fmt.Errorf("the vendor %q is unknown: %s", c.Vendor, yamlfile.Hint(c.Vendor, names))
}
