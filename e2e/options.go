package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/e2e/internal/replay"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

const (
	maxWorkers = 64
	maxRepeat  = 10_000
)

func invalid(err error) error { return session.Mark(session.ErrInvalid, err) }

func inCI() bool {
	on, err := yamlfile.ParseBool(os.Getenv("CI"))
	return on || err != nil && os.Getenv("CI") != ""
}

// complete checks the options, and fills in their defaults.
func complete(o Options) (Options, error) {
	if err := o.takeLine(); err != nil {
		return o, err
	}
	if o.Mode = strings.ToLower(o.Mode); o.Mode == "" && inCI() && !o.ByHand {
		o.Mode = string(replay.Replay)
	}
	o.Mode, o.Repeat = cmp.Or(o.Mode, string(replay.Auto)), cmp.Or(o.Repeat, 1)
	if o.Workers == 0 && (o.ByHand || o.Hold) {
		o.Workers = 1 // a person attends to one test at a time
	}
	o.Workers = cmp.Or(o.Workers, min(runtime.GOMAXPROCS(0), 8))
	if o.Progress == nil {
		o.Progress = io.Discard
	}
	switch modes := []string{string(replay.Auto), string(replay.Replay), string(replay.Record)}; {
	case !slices.Contains(modes, o.Mode):
		return o, fmt.Errorf("--mode %.40q: %s", o.Mode, yamlfile.Hint(o.Mode, modes))
	case o.ByHand && o.Mode == string(replay.Replay):
		return o, errors.New("--by-hand records, which --mode replay never does: use --mode record")
	case o.Workers < 1 || o.Workers > maxWorkers:
		return o, fmt.Errorf("--workers must be from 1 to %d", maxWorkers)
	case o.Retries < 0 || o.Retries > spec.MaxRetries:
		return o, fmt.Errorf("--retries must be from 0 to %d", spec.MaxRetries)
	case o.Repeat < 1 || o.Repeat > maxRepeat:
		return o, fmt.Errorf("--repeat must be from 1 to %d", maxRepeat)
	case !(o.MaxCost >= 0) || o.Timeout < 0 || o.StepTimeout < 0:
		return o, errors.New("a cost or a time cannot be negative")
	}
	return o, nil
}

// withLine is a place as failures print it, perhaps with a column.
var withLine = regexp.MustCompile(`^(.+?):(\d+)(?::\d+)?$`)

// takeLine takes a line number off the paths. Without Hold it only names its file.
func (o *Options) takeLine() error {
	o.Paths = slices.Clone(o.Paths)
	for i, path := range o.Paths {
		match := withLine.FindStringSubmatch(path)
		if _, err := os.Stat(path); err == nil || match == nil {
			continue
		}
		o.Paths[i] = match[1]
		if !o.Hold {
			continue
		}
		line, err := strconv.Atoi(match[2])
		if err != nil || line == 0 {
			return fmt.Errorf("%s: lines count from 1", path)
		}
		o.line = line
	}
	switch {
	case o.edits() && (len(o.Paths) != 1 || o.Repeat > 1 || o.OnChange):
		return errors.New("a test is held at a line, or recorded, one at a time: name one file, without --repeat or --on-change")
	case o.Edit && !testFile.MatchString(filepath.Base(o.Paths[0])):
		return fmt.Errorf("%s would not be found as a test: name it %s.test.yaml", o.Paths[0], spec.Stem(o.Paths[0]))
	}
	return nil
}

// edits reports whether the run is only there to open a test in the editor.
func (o *Options) edits() bool { return o.Edit || o.line > 0 }
