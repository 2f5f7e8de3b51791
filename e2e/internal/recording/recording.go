// Package recording keeps what do steps did and brought about, in a file beside their test.
package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/jsonlayout"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

const (
	// Version is the format that is written, and the newest that is read.
	Version      = 2
	maxMegabytes = 16
)

// A File holds the recordings of one test file or steps file.
type File struct {
	Version int     `json:"version"`
	Steps   []Entry `json:"steps"`
}

// An Entry is the recording of one do or judge step, which is known by its words.
type Entry struct {
	Do    string `json:"do,omitempty"`
	Judge string `json:"judge,omitempty"`
	// Nth counts the earlier steps with the same words.
	Nth int `json:"nth,omitempty"`
	// With has the step's variables that its actions do not name. With other values, the recording is not this step's.
	With    map[string]string `json:"with,omitempty"`
	Actions []Action          `json:"actions,omitempty"`
	effect.Claims
	// Screen is the fingerprint of what the model judged.
	Screen string `json:"screen,omitempty"`
	// Unconfirmed marks claims that rest on one run. It is not stored.
	Unconfirmed bool `json:"-"`
}

// For returns an empty entry for a step.
func For(step *spec.Step) Entry {
	if step.Verb == "judge" {
		return Entry{Judge: step.Words(), Nth: step.Nth}
	}
	return Entry{Do: step.Words(), Nth: step.Nth}
}

func (e Entry) sameStep(other Entry) bool {
	return e.Do == other.Do && e.Judge == other.Judge && e.Nth == other.Nth
}

// Find returns a step's recording.
func (f File) Find(step *spec.Step) (Entry, bool) {
	i := slices.IndexFunc(f.Steps, For(step).sameStep)
	if i < 0 {
		return Entry{}, false
	}
	return f.Steps[i], true
}

// With returns a file of these steps, in their order, in which the fresh entries replace the old.
func (f File) With(fresh []Entry, steps []*spec.Step) File {
	all, next := File{Steps: slices.Concat(fresh, f.Steps)}, File{Version: Version, Steps: []Entry{}}
	for _, step := range steps {
		if entry, ok := all.Find(step); ok {
			next.Steps = append(next.Steps, entry)
		}
	}
	return next
}

// Load reads a file. One that does not exist is empty.
func Load(path string) (File, error) {
	data, err := files.ReadText(path, maxMegabytes)
	if errors.Is(err, fs.ErrNotExist) {
		return File{Version: Version, Steps: []Entry{}}, nil
	} else if err != nil {
		return File{}, err
	}
	file, err := Parse(data)
	if err != nil {
		return file, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Parse reads a file's content.
func Parse(data []byte) (file File, err error) {
	if !utf8.Valid(data) { // the decoder would take it, and a replay would type other letters
		return file, errors.New("this recording is not UTF-8 (Windows-1252, perhaps): save it as UTF-8")
	}
	if version := gjson.GetBytes(data, "version").Int(); version > Version {
		return file, fmt.Errorf("this recording has format %d, and this pillion reads up to %d: upgrade pillion", version, Version)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	switch err = decoder.Decode(&file); {
	case err != nil && bytes.Contains(data, []byte("\n=======")):
		err = errors.New("it has the markers of a merge conflict")
	case err == nil && !gjson.ValidBytes(data):
		err = errors.New("there is text after its end")
	case err == nil:
		err = file.upgrade().check()
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:min(int(syntax.Offset), len(data))], []byte("\n")), err)
	}
	if err != nil {
		return File{}, fmt.Errorf("this recording is broken (%w): restore it from version control, or delete it and record again", err)
	}
	return file.upgrade(), nil
}

// upgrade returns a file of an older version in today's terms.
func (f File) upgrade() File {
	if f.Version != 1 {
		return f
	}
	f.Version, f.Steps = Version, slices.Clone(f.Steps)
	for i, e := range f.Steps {
		if e.Do != "" {
			f.Steps[i].Claims = e.Upgrade()
		}
	}
	return f
}

func (f File) check() error {
	if f.Version < 1 {
		return errors.New("it has no version")
	}
	for i, e := range f.Steps {
		if (e.Do == "") == (e.Judge == "") || slices.ContainsFunc(f.Steps[:i], e.sameStep) {
			return fmt.Errorf("step %d is incomplete, or there twice", i+1)
		}
		for _, action := range e.Actions {
			if err := action.check(); err != nil {
				return fmt.Errorf("step %d: %w", i+1, err)
			}
		}
		if err := e.Validate(); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

// Sure returns the file as it is stored: without the claims that rest on one run and are not sure.
func (f File) Sure() File {
	f.Steps = slices.Clone(f.Steps)
	for i, e := range f.Steps {
		f.Steps[i].Claims, f.Steps[i].Unconfirmed = e.Sure(), false
	}
	return f
}

// linesDownTo gives a line to each step's member, and to each of its actions.
const linesDownTo = 4

// Encode returns the file's content. Each action and each claim has one line, so that a diff shows which changed.
func (f File) Encode() []byte { return jsonlayout.Marshal(f.Sure(), linesDownTo, "values") }

// AsWritten lays out the content of a file of version 1 as that version wrote it, whatever an editor or git has done to it since.
func AsWritten(path string) ([]byte, error) {
	data, err := files.ReadText(path, maxMegabytes)
	return jsonlayout.Marshal(json.RawMessage(data), linesDownTo), err
}

// Equal reports whether two files say the same, however their files are laid out.
func (f File) Equal(other File) bool { return bytes.Equal(f.Encode(), other.Encode()) }
