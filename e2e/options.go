package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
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
