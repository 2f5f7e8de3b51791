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
	loader       *Loader
	test         *Test
	known        map[string]bool
	defined      []string // the known names, in the order in which they came
	secrets      []string
	using        []string // the shared files that are being read
	count, bytes int
	faults       []error
	// remote steps come from a client, who may not read this machine's files or environment.
	remote bool
}

func (l *Loader) newReader(t *Test) *reader {
	r := &reader{loader: l, test: t, known: map[string]bool{Download: true}, secrets: slices.Clone(l.World.Secrets)}
	for _, name := range l.World.Names {
		r.known[name] = true
	}
	return r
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
	if err == nil || len(r.faults) > maxFaults {
		return
	}
	r.faults = append(r.faults, err)
	if len(r.faults) == maxFaults {
		r.faults = append(r.faults, fmt.Errorf("reading stopped after %d faults: there may be more", maxFaults))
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
		if r.exhausted() {
			return "", nil
		}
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
	if !r.known[name] {
		r.known[name], r.defined = true, append(r.defined, name)
	}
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
	return r.count > maxSteps || r.bytes > maxBytes || len(r.faults) > maxFaults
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
	if err := r.refusal(step); r.remote && err != nil {
		r.fail(err)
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
	case Script:
		if args.Save != "" {
			r.define(args.Save, step.Position)
		}
	case Mock:
		r.fail(r.checkMockFile(step, args.File))
	case HTTP:
		for name := range args.Save {
			r.define(name, step.Position)
		}
	}
	return []*Step{step}
}

// refusal says why a client may not send a step, or returns nil.
func (r *reader) refusal(step *Step) error {
	expect, _ := step.Args.(Expect)
	mock, _ := step.Args.(Mock)
	switch {
	case step.Verb == "use" || step.Verb == "as" || expect.Screenshot != "" || mock.File != "":
		return step.Errorf("use, as, screenshot and a mock's file need a test file")
	case (step.Verb == "script" || step.Verb == "mock") && len(r.secrets) > 0:
		return step.Errorf(`%s could read the secrets that this session types: write it in a test file, or open the session with "secrets": []`, step.Verb)
	}
	return nil
}

func (r *reader) checkMockFile(step *Step, name string) error {
	if name == "" || placeholder.In(name) {
		return nil
	}
	r.loader.opened(step.Path(name))
	if !exists(step.Path(name)) {
		return step.Errorf("there is no file %s (the path starts from this file's folder)", step.Path(name))
	}
	return nil
}

// besideFile returns the path of a file that another names, whichever system either was saved on.
func besideFile(file, name string) string {
	path := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	if decomposed := norm.NFD.String(path); !exists(path) && exists(decomposed) {
		return decomposed
	}
	return path
}
