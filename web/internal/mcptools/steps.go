package mcptools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/outline"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

type stepsArguments struct {
	inSession
	Steps string `json:"steps" jsonschema:"A YAML list."`
	withPicture
}

func readList(text string) ([]*yamlfile.Node, error) {
	root, err := yamlfile.Parse("steps", []byte(text))
	if err != nil {
		return nil, err
	}
	if len(root.Pairs) == 1 && root.Pairs[0].Key.Text == "steps" {
		root = root.Pairs[0].Value
	}
	if len(root.AsList()) == 0 {
		return nil, errors.New(`there are no steps: send some, such as "- click: Sign in"`)
	}
	return root.AsList(), nil
}

func (t *tools) steps(ctx context.Context, in stepsArguments) (answer, error) {
	v, err := t.find(in.Session)
	if err != nil {
		return answer{}, err
	}
	list, err := readList(in.Steps)
	if err != nil {
		return answer{}, err
	}
	return v.inTurn(ctx, in.Screenshot, func(a *answer) error {
		// All are read before any runs, so that a slip in the last does not leave the first half done.
		anyTarget := func(string) (*yamlfile.Node, error) { return pairs("role", "button"), nil }
		if _, err := t.parse(v, list, anyTarget); err != nil {
			return err
		}
		results, err := t.runSteps(ctx, v, list)
		a.sayVerdict(results, len(list), v)
		return err
	})
}

// runSteps runs them in groups. A ref is named only when its step is next, since the name must fit the page as it is then.
func (t *tools) runSteps(ctx context.Context, v *visit, list []*yamlfile.Node) (results []verdict.Step, _ error) {
	for len(list) > 0 && !verdict.Of(results).Bad() {
		size := len(list)
		if next := slices.IndexFunc(list[1:], hasRef); next >= 0 {
			size = next + 1
		}
		group, err := t.parse(v, list[:size], t.namer(ctx, v))
		if err != nil {
			return append(results, verdict.Step{Verb: "step", Text: spec.FormatStep(list[0]), Status: verdict.Failed, Failure: &verdict.Failure{Message: err.Error()}}), nil
		}
		verdicts, err := t.config.Steps.Run(ctx, v.session, group.steps)
		if err != nil {
			return results, err
		}
		for i, result := range verdicts.Steps[:min(size, len(verdicts.Steps))] {
			v.script.note(group.nodes[i], result)
		}
		results, list = append(results, verdicts.Steps...), list[size:]
	}
	return results, nil
}

// sayVerdict gives the verdict. A step that simply passed takes no line.
func (a *answer) sayVerdict(results []verdict.Step, total int, v *visit) {
	for i, result := range results {
		for _, warning := range result.Warnings {
			a.say("step %d, warning: %s", i+1, warning)
		}
		if result.Note != "" {
			a.say("step %d: %s", i+1, v.line(result.Note))
		}
		if result.Failure == nil {
			continue
		}
		a.failed = true
		a.say("✗ step %d of %d, %s\n%s", i+1, total, v.line(result.Title()), result.Failure.Message)
		for _, fact := range result.Failure.Facts() {
			if fact.Label != "Page" && fact.Label != "Meanwhile" { // the rest of the answer has those
				a.say("%s: %s", fact.Label, strings.ReplaceAll(fact.Text, "\n", "\n  "))
			}
		}
		return
	}
	a.say("✓ %d passed", total)
}

// A group is steps as they are saved, and as they run.
type group struct {
	nodes []*yamlfile.Node
	steps []*spec.Step
}

// A namer returns the target by which a test file would find a ref's element.
type namer func(ref string) (*yamlfile.Node, error)

func (t *tools) parse(v *visit, list []*yamlfile.Node, name namer) (g group, err error) {
	var texts []json.RawMessage
	for _, node := range list {
		named, err := withoutRefs(node, name)
		if err != nil {
			return g, err
		}
		text := spec.FormatStep(named)
		if named.Kind != yamlfile.Map {
			text = fmt.Sprintf("%q", named.Text) // whose reader says what a step looks like
		}
		g.nodes, texts = append(g.nodes, named), append(texts, json.RawMessage(text))
	}
	g.steps, err = t.config.Steps.Parse(v.session, texts)
	return g, err
}

func (t *tools) namer(ctx context.Context, v *visit) namer {
	return func(ref string) (*yamlfile.Node, error) {
		v.mu.Lock()
		handle, err := v.refs.Handle(ref)
		v.mu.Unlock()
		if err != nil {
			return nil, err
		}
		target, err := t.config.Steps.Name(ctx, v.session, handle)
		if errors.Is(err, steps.ErrGone) {
			err = outline.Stale(ref)
		}
		return target, err
	}
}

// dataKeys hold a client's own data, in which "ref" is no reference.
var dataKeys = []string{"json", "body", "form", "headers", "rows", "with", "attribute"}

// withoutRefs returns a step in which each {ref: e12} is replaced by its element's name.
func withoutRefs(n *yamlfile.Node, name namer) (*yamlfile.Node, error) {
	changed := *n
	changed.Pairs = nil
	for _, pair := range n.Pairs {
		var err error
		switch {
		case pair.Key.Text == "ref" && refPattern.MatchString(pair.Value.Text):
			target, err := name(pair.Value.Text)
			if err != nil || len(n.Pairs) == 1 {
				return target, err
			}
			if target.Kind == yamlfile.Scalar {
				target = pairs("text", target.Text)
			}
			changed.Pairs = append(changed.Pairs, target.Pairs...)
			continue
		case !slices.Contains(dataKeys, pair.Key.Text):
			pair.Value, err = withoutRefs(pair.Value, name)
		}
		if err != nil {
			return nil, err
		}
		changed.Pairs = append(changed.Pairs, pair)
	}
	return &changed, nil
}

var refPattern = regexp.MustCompile(`^e\d+$`)

func hasRef(step *yamlfile.Node) bool {
	_, err := withoutRefs(step, func(ref string) (*yamlfile.Node, error) { return nil, errors.New(ref) })
	return err != nil
}

// pairs makes a map of keys and texts. It leaves out the empty texts.
func pairs(keysAndTexts ...string) *yamlfile.Node {
	n := &yamlfile.Node{Kind: yamlfile.Map}
	for pair := range slices.Chunk(keysAndTexts, 2) {
		if pair[1] != "" {
			n.Pairs = append(n.Pairs, yamlfile.Pair{Key: scalar(pair[0]), Value: scalar(pair[1])})
		}
	}
	return n
}

func scalar(text string) *yamlfile.Node {
	return &yamlfile.Node{Kind: yamlfile.Scalar, Text: text, Quoted: true}
}
