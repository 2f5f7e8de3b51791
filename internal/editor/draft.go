package editor

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/transcribe"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// A Step is one entry of the list that is being edited.
type Step struct {
	ID       int            `json:"id"`
	Text     string         `json:"text" jsonschema:"Its YAML, without the dash."`
	Status   verdict.Status `json:"status,omitempty" jsonschema:"How it went when it was last tried or run."`
	Unproven bool           `json:"unproven,omitempty" jsonschema:"No name was found for just the element that was used."`
	// FromToday is the step with its coming dates counted from today. A step that the file had before is left alone.
	FromToday *transcribe.Offer `json:"from_today,omitempty"`
}

// A draft is a file's steps with the person's changes.
type draft struct {
	file string
	// onDisk are the file's steps as they were last read or written.
	onDisk []string
	// above and below lie either side of the place where new steps go.
	above, below []Step
	// events are what the person has done since the last edit. A later one can still change their steps.
	events []transcribe.Event
	nextID int
}

// openDraft puts the place for new steps before the step that failed or, if none did, before a line.
func openDraft(file string, line int, results []verdict.Step) (*draft, error) {
	written, err := spec.ReadWritten(file)
	d, at := &draft{file: file, nextID: 1}, len(written)
	var all []Step
	for i, status := range statusesOf(file, written, results) {
		step := d.newStep(written[i].Text)
		step.Status = status
		if status.Bad() || status == "" && line > 0 && lastLineOf(written[i]) >= line {
			at = min(at, i)
		}
		all = append(all, step)
	}
	d.above, d.below = all[:at:at], all[at:]
	d.onDisk = d.texts()
	return d, err
}

func lastLineOf(w spec.Written) int { return w.Line + strings.Count(w.Text, "\n") }

// statusesOf says how each of a file's steps went. One that did not run has no status.
func statusesOf(file string, written []spec.Written, results []verdict.Step) []verdict.Status {
	statuses := make([]verdict.Status, len(written))
	for i, w := range written {
		// Results are taken in order, since steps in [brackets] can share a line.
		own := slices.IndexFunc(results, func(r verdict.Step) bool { return r.File == file && r.Line >= w.Line && r.Line <= lastLineOf(w) })
		if own < 0 {
			continue
		}
		if results[own].Status != verdict.Skipped {
			statuses[i] = results[own].Status
		}
		results = results[own+1:]
	}
	return statuses
}

// marker returns the function that shows a run of the file, as it is now, on its steps.
// That leaves out a step which has been changed meanwhile, since it then has another id.
func (d *draft) marker() (func(results []verdict.Step), error) {
	written, err := spec.ReadWritten(d.file)
	saved, _ := d.steps()
	return func(results []verdict.Step) {
		statuses := statusesOf(d.file, written, results)
		for _, list := range [][]Step{d.above, d.below} {
			for i, step := range list {
				if n := slices.IndexFunc(saved, func(s Step) bool { return s.ID == step.ID }); n >= 0 && n < len(statuses) {
					list[i].Status = statuses[n]
				}
			}
		}
	}, err
}

func (d *draft) newStep(text string) Step {
	d.nextID++
	return Step{ID: d.nextID - 1, Text: text}
}

// recorded returns the events' steps, with the ids that they will keep.
func (d *draft) recorded() (steps []Step) {
	for i, step := range transcribe.Steps(d.events) {
		steps = append(steps, Step{ID: d.nextID + i, Text: step.Text, Unproven: step.Unproven})
	}
	return steps
}

func (d *draft) steps() (all []Step, at int) {
	all = slices.Concat(d.above, d.recorded(), d.below)
	return append([]Step{}, all...), len(all) - len(d.below) // never nil, for JSON
}

func (d *draft) texts() (texts []string) {
	all, _ := d.steps()
	for _, step := range all {
		texts = append(texts, step.Text)
	}
	return texts
}

// record reports whether the events began a new step.
func (d *draft) record(events []transcribe.Event) bool {
	verbs := func() (verbs []string) {
		for _, step := range d.recorded() {
			verb, _, _ := strings.Cut(step.Text, ":")
			verbs = append(verbs, verb)
		}
		return verbs
	}
	before := verbs()
	d.events = append(d.events, events...)
	return !slices.Equal(before, verbs())
}

// fix makes the recorded steps final, so that they can be edited.
func (d *draft) fix() {
	recorded := d.recorded()
	d.above, d.events, d.nextID = append(d.above, recorded...), nil, d.nextID+len(recorded)
}

func (d *draft) add(text string, status verdict.Status) {
	d.fix()
	step := d.newStep(text)
	step.Status = status
	d.above = append(d.above, step)
}

var errNoStep = session.Mark(session.ErrNotFound, errors.New("that step is no longer in the list"))

// replace puts any number of steps in the place of one.
func (d *draft) replace(id int, texts []string) error {
	d.fix()
	for _, list := range []*[]Step{&d.above, &d.below} {
		i := slices.IndexFunc(*list, func(s Step) bool { return s.ID == id })
		if i < 0 {
			continue
		}
		var steps []Step
		for _, text := range texts {
			steps = append(steps, d.newStep(text))
		}
		*list = slices.Replace(*list, i, i+1, steps...)
		return nil
	}
	return errNoStep
}

func (d *draft) find(id int) (*Step, error) {
	d.fix()
	for _, list := range [][]Step{d.above, d.below} {
		if i := slices.IndexFunc(list, func(s Step) bool { return s.ID == id }); i >= 0 {
			return &list[i], nil
		}
	}
	return nil, errNoStep
}

// pass moves the place for new steps past a step, if that is the next one.
func (d *draft) pass(id int) {
	if len(d.below) > 0 && d.below[0].ID == id {
		d.above, d.below = append(d.above, d.below[0]), d.below[1:]
	}
}

// endsWith reports whether a step is among the expectations that follow the last action.
func (d *draft) endsWith(text string) bool {
	for _, step := range slices.Backward(slices.Concat(d.above, d.recorded())) {
		if step.Text == text || !strings.HasPrefix(step.Text, "expect:") {
			return step.Text == text
		}
	}
	return false
}

func (d *draft) saved() bool { return slices.Equal(d.texts(), d.onDisk) }

// follow takes up what another program has saved, unless there are changes here to lose.
func (d *draft) follow() {
	now, err := d.read()
	if err != nil || slices.Equal(now, d.onDisk) || !d.saved() {
		return
	}
	d.fix()
	old, kept := slices.Concat(d.above, d.below), len(d.below)
	var all []Step
	for i, text := range now {
		if i < len(old) && old[i].Text == text {
			all = append(all, old[i])
		} else {
			all = append(all, d.newStep(text))
		}
	}
	at := max(0, len(all)-kept)
	d.above, d.below, d.onDisk = all[:at:at], all[at:], now
}

func (d *draft) read() (texts []string, err error) {
	written, err := spec.ReadWritten(d.file)
	for _, step := range written {
		texts = append(texts, step.Text)
	}
	return texts, err
}

func (d *draft) write(header spec.Draft) error {
	now, err := d.read()
	if err != nil {
		return session.Mark(session.ErrConflict, err)
	}
	if !slices.Equal(now, d.onDisk) {
		rescued, err := d.rescue()
		if err != nil {
			return err
		}
		d.onDisk = d.texts() // so that the list follows the file
		return session.Mark(session.ErrConflict, fmt.Errorf("another program has changed the steps of %s, so yours were saved to %s", d.file, rescued))
	}
	d.fix()
	header.Steps = d.texts()
	if err := spec.WriteFile(d.file, header); err != nil {
		return err
	}
	d.onDisk = header.Steps
	return nil
}

// rescue writes the steps to a new file beside the test, which no run takes for a test.
func (d *draft) rescue() (path string, err error) {
	path = spec.Stem(d.file) + ".unsaved.yaml"
	for n := 2; exists(path); n++ {
		path = fmt.Sprintf("%s.unsaved-%d.yaml", spec.Stem(d.file), n)
	}
	return path, spec.WriteFile(path, spec.Draft{Steps: d.texts()})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
