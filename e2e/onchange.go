package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/session"
)

// Files are polled, since the events of a folder that is mounted into a container often do not arrive.
const (
	changeInterval = 150 * time.Millisecond
	// discoverInterval is longer, since looking for new tests walks whole folders.
	discoverInterval = 2 * time.Second
)

// runOnChange runs the tests, and then each again whenever one of its files is saved, until ctx ends.
func (r *Runner) runOnChange(ctx context.Context, o Options) (*Report, error) {
	if o.Shard != "" {
		return nil, invalid(errors.New("--on-change is for working on tests, and --shard for CI: leave one out"))
	}
	w := &watcher{config: r.sessions.Config(), roots: o.Paths, stamps: map[string]map[string]stamp{}}
	if _, err := discover(o.Paths, w.config.Store.Root()); err != nil {
		return nil, invalid(err)
	}
	out := cmp.Or(o.Progress, io.Discard)
	style := progress.StyleOf(out)
	w.stampAll(w.changed())
	for first := true; ; first = false {
		result, err := r.runOnce(ctx, o)
		switch {
		case ctx.Err() != nil:
			return result, ctx.Err()
		case errors.Is(err, errNoneSelected) && first:
			return nil, err
		case err != nil:
			fmt.Fprintln(out, style.Bad("pillion:"), progress.Safe(w.config.Secrets.Redact(err.Error())))
		}
		if result != nil {
			w.restamp(result.saved)
		}
		fmt.Fprintln(out, style.Dim("\nWaiting for a file to be saved. Press Ctrl-C to leave.\n"))
		if o.Paths, err = w.await(ctx); err != nil {
			return nil, err
		}
		o.LastFailed = false
	}
}

// A stamp changes when its file is saved. That of a missing file is zero.
type stamp struct {
	modified time.Time
	size     int64
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime(), info.Size()}
}

// A watcher finds the test files whose own text, shared steps, suite file, data or recordings have changed.
type watcher struct {
	config session.Config
	roots  []string

	tests      []string
	discovered time.Time
	// stamps has, for each test file, the files that it was read from.
	stamps map[string]map[string]stamp
}

func (w *watcher) changed() (tests []string) {
	if time.Since(w.discovered) >= discoverInterval {
		w.tests, _ = discover(w.roots, w.config.Store.Root()) // an editor may have a file away for a moment
		w.discovered = time.Now()
	}
	for _, test := range w.tests {
		stamps, known := w.stamps[test]
		saved := !known
		for path, old := range stamps {
			saved = saved || stampOf(path) != old
		}
		if saved && stampOf(test) != (stamp{}) {
			tests = append(tests, test)
		}
	}
	return tests
}

// stampAll notes the files of these tests as they are now.
func (w *watcher) stampAll(tests []string) {
	for _, path := range tests {
		stamps := map[string]stamp{}
		loader := newLoader(w.config)
		loader.Opened = func(path string) { stamps[path] = stampOf(path) }
		if tests, err := loader.Load(path); err == nil { // the run reports the faults
			for _, test := range tests {
				for path := range recordedSteps(test) {
					loader.Opened(path)
				}
			}
		}
		w.stamps[path] = stamps
	}
}

// restamp keeps the files that a run has saved from setting off the next.
func (w *watcher) restamp(paths []string) {
	for _, stamps := range w.stamps {
		for _, path := range paths {
			if _, watched := stamps[path]; watched {
				stamps[path] = stampOf(path)
			}
		}
	}
}

// await returns the next tests to run. A change must be seen twice, which gives an editor the time to finish saving.
func (w *watcher) await(ctx context.Context) ([]string, error) {
	for seen := false; ; {
		select {
		case <-time.After(changeInterval):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		tests := w.changed()
		if seen && len(tests) > 0 {
			w.stampAll(tests)
			return tests, nil
		}
		seen = len(tests) > 0
	}
}
