package report

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/pillion-dev/pillion/internal/files"
)

// maxRuns is how many runs may write to one output folder at the same time.
const maxRuns = 64

// An Output is the place of one run's reports. Of the runs that share a folder at the same time, the first
// writes report.json and report.html, the second report.2.json and report.2.html, and so on.
type Output struct {
	Dir    string
	number int
	lock   *os.File
}

// Claim takes the first names that no other run is about to write, and removes the reports of runs that are over.
func Claim(dir string) (Output, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return Output{}, err
	}
	for number := 1; number <= maxRuns; number++ {
		o := Output{Dir: dir, number: number}
		lock, err := os.OpenFile(o.lockPath(), os.O_CREATE|os.O_RDONLY, 0o644)
		if err != nil {
			return Output{}, err
		}
		if !files.Lock(lock) {
			lock.Close()
			continue
		}
		o.lock = lock
		if err := o.removeStale(); err != nil {
			o.Release()
			return Output{}, err
		}
		return o, nil
	}
	return Output{}, fmt.Errorf("%d runs are writing to %s already: give --out another folder", maxRuns, dir)
}

// removeStale removes this output's reports. The first run in an idle folder removes every other's too.
func (o Output) removeStale() error {
	stale := []Output{o}
	for number := 2; o.number == 1 && number <= maxRuns; number++ {
		other := Output{Dir: o.Dir, number: number}
		if files.Locked(other.lockPath()) {
			return o.remove()
		}
		stale = append(stale, other)
	}
	for _, output := range stale {
		if err := output.remove(); err != nil {
			return err
		}
	}
	return nil
}

// RemoveIfPassed removes the reports in a folder if they say that all is well. Those of a failure may still be needed.
func RemoveIfPassed(dir string) error {
	o := Output{Dir: dir}
	if suite, err := Read(o.JSON()); err == nil && suite.Verdict() == Passed {
		return o.remove()
	}
	return nil
}

func (o Output) remove() error {
	for _, path := range []string{o.JSON(), o.HTML()} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Release lets the next run have the names.
func (o Output) Release() { o.lock.Close() }

// JSON is the path of the report for programs.
func (o Output) JSON() string { return filepath.Join(o.Dir, o.stem()+".json") }

// HTML is the path of the report for people.
func (o Output) HTML() string { return filepath.Join(o.Dir, o.stem()+".html") }

func (o Output) lockPath() string { return filepath.Join(o.Dir, "."+o.stem()+".lock") }

func (o Output) stem() string {
	if o.number > 1 {
		return fmt.Sprint("report.", o.number)
	}
	return "report"
}

var jsonName = regexp.MustCompile(`^report(\.\d+)?\.json$`)

// IsJSON reports whether a file's name is that of some run's JSON report.
func IsJSON(name string) bool { return jsonName.MatchString(name) }
