//go:build soak && linux

package soak

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pillion-dev/pillion/internal/fakemodel"
)

// smallDisplay spares the long trials the time for large pictures, on which nothing that they count depends.
const smallDisplay = "--display=640x480"

// megabytesPerTrace is no leak: a server keeps the summary of each stored trace, which takes 1.25 KB, and Go's collector doubles that.
const megabytesPerTrace = 2.5 / 1024

// visitMany runs the sessions from first up to end, some at a time.
func (s *server) visitMany(first, end, atOnce, clicks int) {
	var group errgroup.Group
	group.SetLimit(atOnce)
	for id := first; id < end; id++ {
		group.Go(func() error { return s.visit(id, clicks) })
	}
	if err := group.Wait(); err != nil {
		s.t.Fatal(err)
	}
}

// atRest returns the lowest counts of the next few seconds, since asking for them adds to them.
func (s *server) atRest() census {
	c := s.census()
	for range 10 {
		time.Sleep(250 * time.Millisecond)
		now := s.census()
		c = census{min(c.goroutines, now.goroutines), min(c.descriptors, now.descriptors), now.processes, now.tempFiles}
	}
	return c
}

func TestSessions(t *testing.T) {
	const rounds, atOnce = 10, 10
	round := *sessions / rounds
	s := newServer(t, smallDisplay).start()
	s.visitMany(0, atOnce, atOnce, 1) // Chrome starts some of its services on first use
	start, began := s.atRest(), time.Now()
	var pillion, chrome [rounds]float64
	for i := range pillion {
		s.visitMany(i*round, (i+1)*round, atOnce, 2)
		s.atRest()
		pillion[i], chrome[i] = memory()
		t.Logf("after %4d: pillion %.0f MB, Chrome %.0f MB, %s", (i+1)*round, pillion[i], chrome[i], load())
		pillion[i] -= float64((i+1)*round) * megabytesPerTrace
	}
	var end census
	if !eventually(func() bool { end = s.census(); return end.within(start) }) {
		t.Error("something has leaked")
	}
	t.Logf("%+v at the start, %+v after %v", start, end, time.Since(began).Round(time.Second))
	for name, sizes := range map[string][]float64{"pillion": pillion[:], "Chrome": chrome[:]} {
		if early, late := max(sizes[1], sizes[2]), min(sizes[8], sizes[9]); late > 1.25*early {
			t.Errorf("%s grew from %.0f to %.0f MB, stored traces aside", name, early, late)
		}
	}
}

func TestAtOnce(t *testing.T) {
	const atOnce, clicks = 20, 50
	s := newServer(t).start()
	began := time.Now()
	s.visitMany(0, atOnce, atOnce, clicks)
	t.Logf("%d screenshots were right, in %v, %s", atOnce*clicks, time.Since(began).Round(time.Second), load())
}

func TestLongRun(t *testing.T) {
	expectLinear(t, "steps", func(steps int) *exec.Cmd {
		replies := make([]fakemodel.Reply, steps)
		for i := range replies {
			replies[i] = fakemodel.Act(fakemodel.Click(50+i%500, 50))
		}
		model := fakemodel.New(t, fakemodel.Sequence(append(replies, fakemodel.Say("Done."))...))
		cmd := exec.Command(binary, "run", "--max-turns", fmt.Sprint(steps+1), "Keep adding")
		cmd.Env = model.Env()
		return cmd
	})
}

func TestLongSuite(t *testing.T) {
	expectLinear(t, "tests", func(tests int) *exec.Cmd {
		dir := t.TempDir()
		for i := range tests {
			text := fmt.Sprintf("name: Test %d\nsteps:\n  - click: Add to 0\n  - expect: Add to 1\n", i)
			must(0, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".test.yaml")), []byte(text), 0o600))
		}
		return exec.Command(binary, "test", "--mode", "replay", dir)
	})
}

// expectLinear compares a command at the usual size and at ten times that.
func expectLinear(t *testing.T, unit string, command func(size int) *exec.Cmd) {
	const usual, factor, noise = 100, 10, 1.5
	var took, peak [2]float64
	for i, size := range []int{usual, factor * usual} {
		took[i], peak[i] = measure(t, command(size))
		t.Logf("%4d %s: %.1f s, at most %.0f MB, %s", size, unit, took[i], peak[i], load())
	}
	if took[1] > noise*factor*took[0] || peak[1] > factor*peak[0] {
		t.Error("that is worse than linear")
	}
}

// measure runs pillion, which must succeed, and returns its seconds and its peak megabytes.
func measure(t *testing.T, cmd *exec.Cmd) (took, peak float64) {
	const limit = 20 * time.Minute
	var output strings.Builder
	cmd.Args = append(cmd.Args, "--url", appURL, "--out", t.TempDir())
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), cmd.Env...), &output, &output
	began, done := time.Now(), make(chan error)
	must(0, cmd.Start())
	defer time.AfterFunc(limit, func() { _ = cmd.Process.Kill() }).Stop()
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case <-time.After(100 * time.Millisecond):
			peak = max(peak, megabytes(cmd.Process.Pid, "VmHWM"))
		case err := <-done:
			if err != nil {
				t.Fatalf("%v:\n%s", err, output.String()[max(0, output.Len()-2000):])
			}
			return time.Since(began).Seconds(), peak
		}
	}
}
