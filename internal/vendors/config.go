// Package vendors makes an agent from settings: the vendor's model, the tools and the budgets.
package vendors

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/tools"
)

// Config chooses the model, its tools, and the rules and budgets of a
// task. The zero value is OpenAI's default model with only the computer.
// docs/models.md and docs/tools.md describe each setting.
type Config struct {
	Model string `yaml:"model"`
	// Vendor is "openai", "azure", "anthropic", "gemini", "bedrock", "vertex" or "chat". It follows from Model if left out.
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
	// Coordinates, CallFormat and MaxScreenshots are the vendor chat's. The first two follow from Model if left out.
	Coordinates    string `yaml:"coordinates"`
	CallFormat     string `yaml:"call_format"`
	MaxScreenshots int    `yaml:"max_screenshots"`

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
