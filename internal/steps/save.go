package steps

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

func (r *Run) save(ctx context.Context, args spec.Save) error {
	return r.Driver.Retry(ctx, func() error {
		text, err := r.source(ctx, args)
		if err != nil {
			return err
		}
		value, err := r.pick(text, args.Pattern)
		if err == nil {
			r.Scope.Save(args.Name, value)
		}
		return err
	})
}

func (r *Run) source(ctx context.Context, args spec.Save) (string, error) {
	switch {
	case args.From != nil:
		e, err := r.Driver.Search(*args.From).One(ctx)
		if e.InputType == "password" {
			return "", fmt.Errorf("%s is a password field, whose value is never kept", e)
		}
		return cmp.Or(e.Value, e.Text), err
	case args.FromURL:
		tab, err := r.Page.Front(ctx)
		return tab.URL, err
	}
	return r.Page.Text(ctx)
}

// pick returns a pattern's first group, or else its whole match. Without a pattern it returns the text.
func (r *Run) pick(text, pattern string) (string, error) {
	value := strings.TrimSpace(text)
	if pattern != "" {
		match := regexp.MustCompile(pattern).FindStringSubmatch(text) // binding the step has checked it
		if match == nil {
			return "", verdict.Errorf("nothing fits the pattern").Versus(pattern, r.Page.Excerpt(text))
		}
		value = match[min(1, len(match)-1)]
	}
	if value == "" {
		return "", verdict.Errorf("the value to save is empty")
	}
	return value, nil
}

var jsonIndex = regexp.MustCompile(`\[(\d+)\]`)

// saveAll keeps values of an answer: all of them, or none.
func (r *Run) saveAll(extracts map[string]spec.Extract, body string) error {
	values := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(extracts)) {
		text, extract := body, extracts[name]
		if extract.Path != "" {
			path := jsonIndex.ReplaceAllString(strings.TrimPrefix(extract.Path, "$"), ".$1")
			found := gjson.Get(body, strings.TrimPrefix(path, "."))
			if !found.Exists() {
				return verdict.Errorf("the answer has nothing at %s", extract.Path).Versus(extract.Path, r.Page.Excerpt(body))
			}
			text = found.String()
		}
		var err error
		if values[name], err = r.pick(text, extract.Pattern); err != nil {
			return err
		}
	}
	for name, value := range values {
		r.Scope.Save(name, value)
	}
	return nil
}
