package mcptools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

// A Project is the app and the tests in the working folder.
type Project interface {
	// StartApp returns once the app answers, if the settings say how to start it.
	StartApp(ctx context.Context) error
	// CheckTest reads a test file, and returns what is wrong with it.
	CheckTest(path string) error
	RunTests(ctx context.Context, which TestChoice) (TestRun, error)
}

// A TestChoice says which tests to run. The zero value means all.
type TestChoice struct {
	Paths      []string `json:"paths,omitempty" jsonschema:"Files or folders. By default all tests."`
	Name       string   `json:"name,omitempty" jsonschema:"Only the tests whose name holds this."`
	LastFailed bool     `json:"last_failed,omitempty"`
}

// A TestRun is what came of some tests.
type TestRun struct {
	Passed bool
	// Summary is what `pillion test` prints at its end.
	Summary string
	// Evidence is what the first failure.md adds to that.
	Evidence string
}

func (t *tools) runTests(ctx context.Context, which TestChoice) (answer, error) {
	run, err := t.project.RunTests(ctx, which)
	if err != nil {
		return answer{}, err
	}
	a := said("%s", strings.TrimSpace(run.Summary))
	a.failed = !run.Passed
	if run.Evidence != "" {
		a.say("\nMore of the first failure. %s", run.Evidence)
	}
	return a, nil
}

type saveArguments struct {
	inSession
	File    string `json:"file" jsonschema:"Such as tests/order.test.yaml."`
	Name    string `json:"name,omitempty" jsonschema:"What a new test proves."`
	Steps   string `json:"steps,omitempty" jsonschema:"A YAML list to write in place of the session's steps. No refs."`
	Line    int    `json:"line,omitempty" jsonschema:"Put steps in the place of only the step at this line."`
	Replace bool   `json:"replace,omitempty" jsonschema:"Replace all the steps of a file that is there."`
}

func (t *tools) saveTest(ctx context.Context, in saveArguments) (a answer, err error) {
	path, err := testPath(in.File)
	if err != nil {
		return a, err
	}
	draft := spec.Draft{Name: in.Name}
	switch {
	case in.Steps != "":
		draft.Steps, err = spelled(in.Steps)
	case in.Line != 0:
		err = errors.New("line needs steps, to put in the place of the step there")
	default:
		draft.URL, draft.Steps, err = t.sessionSteps(ctx, in.Session, &a)
	}
	if err != nil {
		return a, err
	}
	written := draft.Steps
	if draft.Steps, err = placeIn(path, written, in); err != nil {
		return a, err
	}
	draft.Secrets = t.secretsIn(written)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), spec.WriteFile(path, draft)); err != nil {
		return a, err
	}
	a.say("Saved %s. Call run_tests to prove it.", path)
	if in.Steps == "" {
		a.say("%s", listOf(written))
	}
	if err := t.project.CheckTest(path); err != nil {
		a.say("It cannot run yet: %v", err)
		a.failed = true
	}
	return a, nil
}

// testPath returns a file's path from the working folder, which it may not leave.
func testPath(file string) (string, error) {
	folder, err := os.Getwd()
	if err != nil {
		return "", err
	}
	path := filepath.Clean(file)
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = relative
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", err
	}
	defer root.Close()
	_, err = root.Stat(path) // which also fails for a link that leads out
	switch {
	case !filepath.IsLocal(path) || err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%.200q is not a file inside %s", file, folder)
	case !strings.HasSuffix(path, ".test.yaml") && !strings.HasSuffix(path, ".test.yml"):
		return "", fmt.Errorf("%.200q is no test file: its name must end in .test.yaml", file)
	}
	return path, nil
}

func spelled(text string) (texts []string, _ error) {
	list, err := readList(text)
	if err != nil {
		return nil, err
	}
	for _, node := range list {
		if hasRef(node) {
			return nil, errors.New("a ref means nothing in a file: name the element by its words, or save the session's steps")
		}
		step, err := spec.StepYAML([]byte(spec.FormatStep(node)))
		if err != nil {
			return nil, err
		}
		texts = append(texts, step)
	}
	return texts, nil
}

// sessionSteps returns what a session did. It begins with a goto, or has a url, unless it was opened where tests begin.
func (t *tools) sessionSteps(ctx context.Context, id string, a *answer) (url string, steps []string, _ error) {
	v, err := t.find(id)
	if err != nil {
		return "", nil, err
	}
	if err := v.turn.Acquire(ctx, 1); err != nil {
		return "", nil, err
	}
	defer v.turn.Release(1)
	if len(v.script.steps) == 0 {
		return "", nil, errors.New("no step has passed in this session yet: call steps first")
	}
	v.script.warn(a)
	steps = slices.Clone(v.script.steps)
	start, app := v.session.URL(), t.config.Sessions.Config().URL
	switch path, atApp := strings.CutPrefix(start, origin.Of(app)+"/"); {
	case strings.TrimSuffix(start, "/") == strings.TrimSuffix(app, "/"):
	case atApp:
		steps = slices.Insert(steps, 0, spec.FormatStep(v.shortStep("goto", "/"+path)))
	default:
		url = v.session.Secrets().Exact().Redact(start)
	}
	return url, steps, nil
}

// placeIn returns all the steps that a file is to have.
func placeIn(path string, steps []string, in saveArguments) ([]string, error) {
	old, err := spec.ReadWritten(path)
	switch {
	case err != nil:
		return nil, err
	case in.Line == 0 && len(old) > 0 && !in.Replace:
		return nil, fmt.Errorf("%s has steps already: give line to mend one, or replace: true, or another file", path)
	case in.Line == 0:
		return steps, nil
	}
	var all []string
	found := false
	for _, step := range old {
		if in.Line >= step.Line && in.Line <= step.Line+strings.Count(step.Text, "\n") {
			all, found = append(all, steps...), true
		} else {
			all = append(all, step.Text)
		}
	}
	if !found {
		return nil, fmt.Errorf("%s has no step at line %d", path, in.Line)
	}
	return all, nil
}

func (t *tools) secretsIn(steps []string) []string {
	used := placeholder.Names(strings.Join(steps, "\n"))
	return slices.DeleteFunc(t.config.Sessions.Config().Secrets.Names(), func(name string) bool { return !slices.Contains(used, name) })
}

func listOf(steps []string) string {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = "- " + strings.ReplaceAll(step, "\n", "\n  ")
	}
	return strings.Join(lines, "\n")
}

// testText is save_test for a client on another machine, which writes the file itself.
func (t *tools) testText(ctx context.Context, in inSession) (a answer, _ error) {
	var warnings answer
	url, steps, err := t.sessionSteps(ctx, in.Session, &warnings)
	if err != nil {
		return a, err
	}
	for _, warning := range warnings.lines {
		a.say("# %s", warning)
	}
	if url != "" {
		a.say("%s", spec.FormatStep(pairs("url", url)))
	}
	if secrets := t.secretsIn(steps); len(secrets) > 0 {
		a.say("secrets: [%s]", strings.Join(secrets, ", "))
	}
	a.say("steps:\n%s", listOf(steps))
	return a, nil
}
