package spec

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// Limits on one test, with its shared files written out.
const (
	maxSteps  = 10_000
	maxBytes  = 16 << 20
	maxNested = 16
	maxFaults = 20
)

// A reader reads the steps of one test in order, so that it knows which names exist at each.
type reader struct {
	loader         *Loader
	test           *Test
	known, secrets []string
	using          []string // the shared files that are being read
	count, bytes   int
	faults         []error
	// remote steps come from a client, who may not read this machine's files or environment.
	remote bool
}

func (l *Loader) newReader(t *Test) *reader {
	return &reader{loader: l, test: t, known: slices.Clone(l.World.Names), secrets: slices.Clone(l.World.Secrets)}
}

// ReadSteps reads the steps that a client has sent.
func ReadSteps(raw []json.RawMessage, world World) ([]*Step, error) {
	r := (&Loader{World: world}).newReader(new(Test))
	r.remote = true
	var steps []*Step
	for i, data := range raw {
		if node, err := yamlfile.Parse(fmt.Sprintf("steps[%d]", i), data); err != nil {
			r.fail(err)
		} else {
			steps = append(steps, r.step(node)...)
		}
	}
	if len(raw) == 0 {
		r.fail(errors.New(`there are no steps: send some, such as {"steps": [{"click": "Sign in"}]}`))
	}
	return steps, errors.Join(r.faults...)
}

func (r *reader) fail(err error) {
	if err != nil && len(r.faults) < maxFaults {
		r.faults = append(r.faults, err)
	}
}

func (r *reader) pairs(n *yamlfile.Node) []yamlfile.Pair {
	if n == nil || n.Kind == yamlfile.Null {
		return nil
	}
	r.fail(n.Want(yamlfile.Map))
	return n.Pairs
}

func (r *reader) checkNames(text string) (string, error) {
	return placeholder.Expand(text, func(name string) (string, error) {
		if r.remote && strings.HasPrefix(name, "env:") {
			return "", errors.New("only a test file can read the environment")
		}
		return "", vars.Check(name, r.known, r.secrets)
	})
}

// template returns a scalar's text, once its names have been checked.
func (r *reader) template(n *yamlfile.Node) string {
	r.fail(n.Want(yamlfile.Scalar))
	_, err := mapTexts(n, r.checkNames)
	r.fail(err)
	return n.Text
}

func (r *reader) define(name string, at yamlfile.Position) {
	if err := vars.CheckName(name); err != nil {
		r.fail(at.Errorf("%v", err))
	} else if slices.Contains(r.secrets, name) {
		r.fail(at.Errorf("%s is a secret already: choose another name", name))
	}
	r.known = append(slices.Clip(r.known), name)
}

func (r *reader) user(name string, at yamlfile.Position) string {
	if r.test.Users[name] == nil && name != Guest {
		r.fail(at.Errorf("nobody under users is called %.60q: %s", name, yamlfile.Hint(name, append(slices.Sorted(maps.Keys(r.test.Users)), Guest))))
	}
	return name
}

func (r *reader) steps(list *yamlfile.Node) (steps []*Step) {
	if list == nil {
		return nil
	}
	for _, node := range list.AsList() {
		steps = append(steps, r.step(node)...)
	}
	return steps
}

func (r *reader) exhausted() bool {
	return r.count > maxSteps || r.bytes > maxBytes || len(r.faults) == maxFaults
}

// step returns one step, or those that it stands for.
func (r *reader) step(node *yamlfile.Node) []*Step {
	if r.exhausted() {
		return nil
	}
	if r.count++; r.count > maxSteps {
		r.fail(node.Errorf("with its shared steps written out, the test has more than %d steps", maxSteps))
		return nil
	}
	step, err := readStep(node)
	if err != nil {
		r.fail(err)
		return nil
	}
	_, err = mapTexts(step.body, r.checkNames)
	r.fail(err)
	if r.remote && (step.Verb == "use" || step.Verb == "as" || step.Verb == "expect" && step.Args.(Expect).Screenshot != "") {
		r.fail(step.Errorf("use, as and screenshot need a test file"))
		return nil
	}
	switch args := step.Args.(type) {
	case Use:
		steps, err := r.use(step, args)
		r.fail(err)
		return steps
	case As:
		r.user(args.User, step.Position)
	case Save:
		r.define(args.Name, step.Position)
	case HTTP:
		for name := range args.Save {
			r.define(name, step.Position)
		}
	}
	return []*Step{step}
}

// stepsFile is a file of shared steps.
type stepsFile struct {
	Description string         `yaml:"description" doc:"For those who read the file."`
	Params      *yamlfile.Node `yaml:"params" doc:"The names that its steps use: a list, or each with its default."`
	Steps       *yamlfile.Node `yaml:"steps,short" as:"steps" doc:"The steps."`
}

func (r *reader) use(step *Step, use Use) ([]*Step, error) {
	path := filepath.FromSlash(strings.ReplaceAll(use.File, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(step.File), path)
	}
	if decomposed := norm.NFD.String(path); !exists(path) && exists(decomposed) {
		path = decomposed
	}
	switch {
	case slices.Contains(r.using, path):
		return nil, step.Errorf("these files use each other in a circle: %s", strings.Join(append(slices.Clone(r.using), path), " → "))
	case len(r.using) == maxNested:
		return nil, step.Errorf("shared files are nested more than %d deep", maxNested)
	case !exists(path):
		siblings, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*.y*ml")) // only for the hint
		if nearest := yamlfile.Nearest(path, siblings); nearest != "" {
			return nil, step.Errorf("there is no file %s: did you mean %s?", path, filepath.Base(nearest))
		}
		return nil, step.Errorf("there is no file %s (the path starts from this file's folder)", path)
	}
	node, err := r.loader.read(path)
	if err != nil {
		return nil, err
	}
	var file stepsFile
	if err := node.Decode(&file); err != nil {
		return nil, err
	}
	if file.Steps == nil || len(file.Steps.AsList()) == 0 {
		return nil, node.Errorf("this file has no steps")
	}
	values, err := bindParams(step, file.Params, use.With)
	if err != nil {
		return nil, err
	}
	list, err := mapTexts(file.Steps, func(text string) (string, error) {
		text, err := placeholder.Substitute(text, values)
		if r.bytes += len(text) + 16; r.bytes > maxBytes {
			return "", fmt.Errorf("with its shared steps written out, the test is larger than %d MB", maxBytes>>20)
		}
		return text, err
	})
	if err != nil {
		return nil, err
	}
	r.using = append(r.using, path)
	defer func() { r.using = r.using[:len(r.using)-1] }()
	return r.steps(list), nil
}

func bindParams(step *Step, params *yamlfile.Node, given map[string]string) (map[string]string, error) {
	values, names := map[string]string{}, []string{}
	if params != nil {
		for _, pair := range params.Pairs {
			if names = append(names, pair.Key.Text); pair.Value.Kind == yamlfile.Scalar {
				values[pair.Key.Text] = pair.Value.Text
			}
		}
		for _, item := range params.AsList() {
			if item.Kind == yamlfile.Scalar {
				names = append(names, item.Text)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if len(names) == 0 {
			return nil, step.Errorf("that file has no params: list %s under `params:` there", name)
		}
		if !slices.Contains(names, name) {
			return nil, step.Errorf("that file has no param %.60q: %s", name, yamlfile.Hint(name, names))
		}
		values[name] = given[name]
	}
	for _, name := range names {
		if _, ok := values[name]; !ok {
			return nil, step.Errorf("that file needs a value for %s: add `with: {%[1]s: …}`", name)
		}
	}
	return values, nil
}
