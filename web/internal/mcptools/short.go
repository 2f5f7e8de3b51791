package mcptools

import (
	"context"
	"time"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// shortTimeout is for a click or a fill on a page that the client has seen settled.
const shortTimeout = time.Second

type elementArguments struct {
	inSession
	Ref  string `json:"ref,omitempty" jsonschema:"From the outline, such as e12."`
	Text string `json:"text,omitempty" jsonschema:"Or else its text, label or placeholder."`
	Role string `json:"role,omitempty"`
	In   string `json:"in,omitempty" jsonschema:"Text of its row, card or dialog."`
	withPicture
}

type fillArguments struct {
	elementArguments
	Value string `json:"value" jsonschema:"${NAME} is a secret."`
	Enter bool   `json:"enter,omitempty" jsonschema:"Press Enter afterwards."`
}

// literal keeps a tool's argument from being read as a template. Only secrets go by name in it.
func (v *visit) literal(text string) string {
	return placeholder.Escape(text, v.session.Secrets().Names())
}

func (v *visit) shortStep(verb, text string) *yamlfile.Node {
	return &yamlfile.Node{Kind: yamlfile.Map, Pairs: []yamlfile.Pair{{Key: scalar(verb), Value: scalar(v.literal(text))}}}
}

func (v *visit) target(in elementArguments) *yamlfile.Node {
	if in.Ref+in.Role+in.In == "" {
		return scalar(v.literal(in.Text))
	}
	if in.Ref != "" {
		return pairs("ref", in.Ref)
	}
	return pairs("role", in.Role, "text", v.literal(in.Text), "in", v.literal(in.In))
}

func (t *tools) click(ctx context.Context, in elementArguments) (answer, error) {
	return t.useSteps(ctx, in.Session, in.withPicture, func(v *visit) []*yamlfile.Node {
		click := v.shortStep("click", "")
		click.Pairs[0].Value = v.target(in)
		return []*yamlfile.Node{click}
	})
}

func (t *tools) fill(ctx context.Context, in fillArguments) (answer, error) {
	return t.useSteps(ctx, in.Session, in.withPicture, func(v *visit) []*yamlfile.Node {
		fill := v.shortStep("fill", in.Value)
		fill.Pairs = append(fill.Pairs, yamlfile.Pair{Key: scalar("into"), Value: v.target(in.elementArguments)})
		if in.Enter {
			return []*yamlfile.Node{fill, v.shortStep("press", "Enter")}
		}
		return []*yamlfile.Node{fill}
	})
}

func (t *tools) useSteps(ctx context.Context, id string, wants withPicture, list func(*visit) []*yamlfile.Node) (answer, error) {
	v, err := t.find(id)
	if err != nil {
		return answer{}, err
	}
	return v.inTurn(ctx, wants.Screenshot, func(*answer) error {
		for _, step := range list(v) {
			if err := t.use(ctx, v, step); err != nil {
				return err
			}
		}
		return nil
	})
}

// use runs a step for a client who is using the page, and not testing it: the page's own faults are only reported.
func (t *tools) use(ctx context.Context, v *visit, node *yamlfile.Node) error {
	g, err := t.parse(v, []*yamlfile.Node{node}, t.namer(ctx, v))
	if err != nil {
		return err
	}
	if step := g.steps[0]; step.Verb != "goto" {
		step.Timeout = shortTimeout
	}
	if err := t.config.Steps.Do(ctx, v.session, g.steps[0]); err != nil {
		return err
	}
	v.script.add(g.nodes[0])
	return nil
}
