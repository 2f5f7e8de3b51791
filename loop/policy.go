package loop

import (
	"fmt"
	"slices"
	"strings"
)

// Permits reports whether the tool with this name may run.
func (p Policy) Permits(tool string) bool {
	switch {
	case p.Choice == ChoiceNone:
		return false
	case tool == GiveUpTool:
		return true
	case p.Tool != "":
		return tool == p.Tool
	default:
		return len(p.Allow) == 0 || slices.Contains(p.Allow, tool)
	}
}

// policy returns the agent's policy as it stands now. The duty to call a tool
// ends once a permitted call has run; the allow-list never does.
func (c *Conversation) policy() Policy {
	p := c.agent.Policy
	switch {
	case p.Choice == ChoiceNone:
	case c.mustCall && (p.Choice == ChoiceRequired || p.Tool != ""):
		p.Choice = ChoiceRequired
	default:
		p.Choice, p.Tool = ChoiceAuto, ""
	}
	return p
}

func (p Policy) check(tools []Tool) error {
	names := []string{ComputerTool, GiveUpTool}
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	named := p.Allow
	if p.Tool != "" {
		named = append([]string{p.Tool}, named...)
	}
	for _, name := range named {
		if !slices.Contains(names, name) {
			return fmt.Errorf("the policy names %q, which is not a tool: there are %s", name, strings.Join(names, ", "))
		}
	}
	switch {
	case !slices.Contains([]Choice{"", ChoiceAuto, ChoiceNone, ChoiceRequired}, p.Choice):
		return fmt.Errorf("the tool choice %q is unknown: use auto, none or required", p.Choice)
	case p.Choice == ChoiceNone && len(named) > 0:
		return fmt.Errorf("the tool choice is none, yet the policy names %q: remove one of the two", named[0])
	case p.Tool != "" && len(p.Allow) > 0 && !slices.Contains(p.Allow, p.Tool):
		return fmt.Errorf("the policy requires %q but does not allow it: add it to the allow-list", p.Tool)
	}
	return nil
}

func (p Policy) refusal(tool string) string {
	return fmt.Sprintf("Not run: the policy does not permit %.80q. %s", tool, p.reminder())
}

// reminder says in words what the policy asks, for vendors that cannot be made to keep to it.
func (p Policy) reminder() string {
	switch {
	case p.Choice == ChoiceNone:
		return "Do not call any tool."
	case p.Tool != "":
		return fmt.Sprintf("Call %s before anything else.", p.Tool)
	case p.Choice == ChoiceRequired && len(p.Allow) > 0:
		return fmt.Sprintf("Use only these tools, and call one before you answer: %s.", strings.Join(p.Allow, ", "))
	case p.Choice == ChoiceRequired:
		return "Call a tool before you answer."
	case len(p.Allow) > 0:
		return fmt.Sprintf("Use only these tools: %s.", strings.Join(p.Allow, ", "))
	}
	return ""
}
