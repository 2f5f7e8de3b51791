package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// tryTimeout is short, since the page is already as the person wants it and they are waiting.
const tryTimeout = 2 * time.Second

const running verdict.Status = "running"

func invalid(err error) error { return session.Mark(session.ErrInvalid, err) }

// split reads what a person has typed: one step, or a list of them as a file has it.
func (e *Editor) split(typed string) ([]string, error) {
	typed = strings.TrimRight(strings.ReplaceAll(typed, "\r\n", "\n"), " \t\n")
	if e.observer.reveals(typed) {
		return nil, invalid(errors.New("the step holds the value of a secret: write its name, as ${NAME}"))
	}
	root, err := yamlfile.Parse("step", []byte(typed))
	if err != nil {
		return nil, invalid(err)
	}
	var texts []string
	for _, node := range root.AsList() {
		text := spec.FormatStep(node)
		if root.Kind != yamlfile.List && (root.Column == 1 || root.Kind != yamlfile.Map) {
			text = strings.TrimLeft(typed, "\n") // with its comments
		}
		if _, err := spec.StepYAML([]byte(text)); err != nil {
			return nil, invalid(err)
		}
		texts = append(texts, text)
	}
	if len(texts) == 0 {
		return nil, invalid(errors.New("write a step, such as `click: Sign in`"))
	}
	return texts, nil
}

// Try runs steps on the page, and returns the result of the last one that ran.
func (e *Editor) Try(ctx context.Context, typed string) (result verdict.Step, err error) {
	texts, err := e.split(typed)
	if err != nil {
		return result, err
	}
	err = e.usePage(ctx, func(ctx context.Context) error {
		e.catchUp(ctx)
		e.observer.leaveField()
		runner := e.config.Runner
		all, err := runner.Read(texts...)
		if err != nil {
			return invalid(err)
		}
		runner.Page.Log.TakeExceptions(ctx) // they are not these steps'
		runner.Page.Changed()
		for _, step := range all {
			if step.Verb == "do" || step.Verb == "judge" {
				return invalid(fmt.Errorf("a %s step is recorded by a whole run: add it, and run the test", step.Verb))
			}
			step.File, step.Line, step.Timeout = "", 0, cmp.Or(step.Timeout, tryTimeout)
		}
		for _, result = range runner.RunAll(ctx, all) {
			if result.Status.Bad() {
				break
			}
		}
		return nil
	})
	result.Pictures, result.Trace = nil, ""
	return result, err
}

// TryStep tries a step of the list. If it is the next one and passes, new steps go after it.
func (e *Editor) TryStep(ctx context.Context, id int) (verdict.Step, error) {
	var text string
	if err := e.withStep(id, func(step *Step) { text = step.Text }); err != nil {
		return verdict.Step{}, err
	}
	result, err := e.Try(ctx, text)
	if err != nil {
		return result, err
	}
	return result, e.withStep(id, func(step *Step) {
		step.Status = result.Status
		if !result.Status.Bad() {
			e.draft.pass(id)
		}
	})
}

func (e *Editor) withStep(id int, use func(*Step)) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	step, err := e.draft.find(id)
	if err == nil {
		use(step)
	}
	return err
}

// Add puts steps at the place for new ones. The status is that of their try, if they had one.
func (e *Editor) Add(typed string, status verdict.Status) error {
	texts, err := e.split(typed)
	if err != nil {
		return err
	}
	return e.edit(func() error {
		for _, text := range texts {
			e.draft.add(text, status)
		}
		return nil
	})
}

// Replace changes a step.
func (e *Editor) Replace(id int, typed string) error {
	texts, err := e.split(typed)
	if err != nil {
		return err
	}
	return e.edit(func() error { return e.draft.replace(id, texts) })
}

// Delete takes a step out.
func (e *Editor) Delete(id int) error {
	return e.edit(func() error { return e.draft.replace(id, nil) })
}

func (e *Editor) edit(change func() error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ctx.Err() != nil {
		return errClosed
	}
	e.draft.follow()
	if err := change(); err != nil || e.config.Record {
		return err
	}
	return e.write()
}

// write needs e.mu.
func (e *Editor) write() error {
	test := e.config.Test
	header, texts := spec.Draft{Name: test.Name}, strings.Join(e.draft.texts(), "\n")
	for _, name := range e.config.Secrets.Names() {
		declared := slices.ContainsFunc(test.Secrets, func(s spec.Secret) bool { return s.Name == name })
		if !declared && strings.Contains(texts, placeholder.Of(name)) {
			header.Secrets = append(header.Secrets, name)
		}
	}
	return e.draft.write(header)
}

// Save writes the file, and starts a run of it in a fresh browser. [State.Run] tells how that goes.
func (e *Editor) Save(ctx context.Context) error {
	return e.usePage(ctx, func(ctx context.Context) error {
		e.catchUp(ctx)
		e.observer.leaveField()
		e.mu.Lock()
		defer e.mu.Unlock()
		switch {
		case e.ctx.Err() != nil:
			return errClosed
		case e.run != nil && e.run.Status == running:
			return session.Mark(session.ErrConflict, errors.New("the test is still running: save again when it has ended"))
		}
		e.draft.follow()
		if err := e.write(); err != nil {
			return err
		}
		mark, err := e.draft.marker()
		if err != nil {
			return err
		}
		typed := e.observer.passwords.usedIn(e.draft.texts())
		e.run = &Run{Status: running}
		e.runs.Go(func() {
			run := e.config.Run(e.ctx, typed)
			e.mu.Lock()
			defer e.mu.Unlock()
			e.run = &run
			mark(run.Steps)
		})
		return nil
	})
}
