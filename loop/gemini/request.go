package gemini

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"google.golang.org/genai"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

func (m *Model) settings(request loop.Request) *genai.GenerateContentConfig {
	settings := request.Settings
	config := &genai.GenerateContentConfig{
		MaxOutputTokens:       int32(min(settings.MaxOutputTokens, math.MaxInt32)),
		ThinkingConfig:        &genai.ThinkingConfig{IncludeThoughts: true, ThinkingLevel: genai.ThinkingLevel(strings.ToUpper(settings.Effort))},
		AutomaticContinuation: new(false), // or the SDK makes more billed requests, outside the budgets
	}
	if settings.Temperature != nil {
		config.Temperature = new(float32(*settings.Temperature))
	}
	if request.Instructions != "" {
		config.SystemInstruction = genai.NewContentFromText(request.Instructions, genai.RoleUser)
	}
	if request.Screen != (actions.Size{}) {
		computer := &genai.ComputerUse{Environment: genai.EnvironmentBrowser}
		if legacyActions.MatchString(m.Name()) {
			computer.ExcludedPredefinedFunctions = []string{"search"} // it would leave the app for a search engine
		}
		config.Tools = append(config.Tools, &genai.Tool{ComputerUse: computer})
	}
	var functions []*genai.FunctionDeclaration
	for _, tool := range request.Tools {
		functions = append(functions, &genai.FunctionDeclaration{
			Name: wireName(tool.Name, request.Tools), Description: tool.Description, ParametersJsonSchema: service.Schema(tool),
		})
	}
	if functions != nil {
		config.Tools = append(config.Tools, &genai.Tool{FunctionDeclarations: functions})
	}
	if choice := choiceOf(request); choice != nil && config.Tools != nil {
		config.ToolConfig = &genai.ToolConfig{FunctionCallingConfig: choice}
	}
	return config
}

// choiceOf asks for as much of the policy as the API is known to express. That excludes forcing an action.
func choiceOf(request loop.Request) *genai.FunctionCallingConfig {
	policy := request.Policy
	switch {
	case policy.Choice == loop.ChoiceNone:
		return &genai.FunctionCallingConfig{Mode: genai.FunctionCallingConfigModeNone}
	case policy.Choice != loop.ChoiceRequired, request.Screen != (actions.Size{}) && policy.Permits(loop.ComputerTool):
		return nil
	}
	choice := &genai.FunctionCallingConfig{Mode: genai.FunctionCallingConfigModeAny}
	for _, tool := range request.Tools {
		if policy.Permits(tool.Name) {
			choice.AllowedFunctionNames = append(choice.AllowedFunctionNames, wireName(tool.Name, request.Tools))
		}
	}
	return choice
}

// wireName returns the name by which the model knows a tool. It must not be an action's, or begin with a digit or a dash.
func wireName(name string, all []loop.Tool) string {
	if !isAction(name) && (name[0] == '_' || unicode.IsLetter(rune(name[0]))) {
		return name
	}
	for name = "tool_" + name; slices.Contains(service.Names(all), name); {
		name += "_"
	}
	return name
}
