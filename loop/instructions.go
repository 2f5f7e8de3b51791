package loop

import (
	"cmp"
	"context"
	_ "embed" // for the default instructions
	"encoding/json"
	"strings"
)

//go:embed instructions.md
var defaultInstructions string

// What the loop itself tells the model.
const (
	browserReport  = "Browser report:"
	tookOver       = "A person took over the browser and has handed it back. The screen may have changed: look at it before you act."
	resumed        = "This run was interrupted and has now been resumed."
	reopened       = "The browser was opened again at the last URL with its cookies and storage, but what had been typed and not sent is gone. Look at the screen before you act."
	outcomeUnknown = "The outcome is unknown: the run was interrupted after this call had begun. It was not repeated. Check whether it took effect before you try it again."
)

// instructions stay the same from turn to turn, for the sake of the prompt cache.
func (c *Conversation) instructions() string {
	var sections Output
	add := func(text string) { sections.Parts = append(sections.Parts, Text(text)) }
	if c.env.Computer != nil {
		add(defaultInstructions)
		if len(c.env.Secrets) > 0 {
			add("To enter a secret, type its placeholder exactly as written here, and the browser fills in the value: ${" +
				strings.Join(c.env.Secrets, "}, ${") + "}. You will never see the values.")
		}
	}
	for _, tool := range c.tools {
		if tool.Kind.native() { // a vendor's own form of a tool takes no description
			add(tool.Description)
		}
	}
	policy := c.agent.Policy
	add(policy.reminder())
	if policy.Tool != "" {
		add(Policy{Allow: policy.Allow}.reminder())
	}
	add(c.agent.Instructions)
	return sections.Text()
}

func giveUp() Tool {
	schema := json.RawMessage(`{"type":"object","required":["reason"],"additionalProperties":false,
		"properties":{"reason":{"type":"string","description":"What stands in the way."}}}`)
	return Tool{
		Name:         GiveUpTool,
		Description:  "End the task because it cannot be done.",
		Schema:       schema,
		StrictSchema: schema,
		Final:        true,
		Run: func(_ context.Context, input string) (Output, error) {
			var arguments struct{ Reason string }
			err := json.Unmarshal([]byte(input), &arguments)
			return TextOutput(cmp.Or(arguments.Reason, "The model gave no reason.")), err
		},
	}
}
