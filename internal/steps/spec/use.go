package spec

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// stepsFile is a file of shared steps.
type stepsFile struct {
	Description string         `yaml:"description" doc:"For those who read the file."`
	Params      *yamlfile.Node `yaml:"params" doc:"The names that its steps use: a list, or each with its default."`
	Steps       *yamlfile.Node `yaml:"steps,short" as:"steps" doc:"The steps."`
}

func (r *reader) use(step *Step, use Use) ([]*Step, error) {
	path := step.Path(use.File)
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
