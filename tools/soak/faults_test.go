//go:build soak && linux

package soak

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestFullDisk(t *testing.T) {
	const size, cause = 8 << 20, "no space left"
	s := newServer(t)
	mount := fmt.Sprintf(`mount -t tmpfs -o size=%d tmpfs "$0" && exec "$@"`, size)
	s.command = slices.Concat([]string{"unshare", "--map-root-user", "--mount", "sh", "-c", mount, s.out}, s.command)
	session := must(s.start().open(1, ""))
	must(0, session.click())

	filler := filepath.Join(fmt.Sprintf("/proc/%d/root", s.cmd.Process.Pid), s.out, "filler")
	if err := os.WriteFile(filler, make([]byte, size), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("the disk is not full: %v", err)
	}
	clicked := session.click()
	_, opened := s.open(2, "")
	var summary string
	eventually(func() bool { return s.metric("pillion_sessions") == 0 })
	must(0, s.call("GET", session.path, nil, &summary))
	for what, said := range map[string]any{"a click": clicked, "a new session": opened, "the session": summary} {
		if t.Logf("%s: %.400s", what, said); !strings.Contains(fmt.Sprint(said), cause) {
			t.Errorf("%s does not name the cause", what)
		}
	}
	must(0, os.Remove(filler))
	if left := must(os.ReadDir(filepath.Dir(filler))); len(left) != 1 {
		t.Errorf("want only the first session's folder, got %v", left)
	}
	if err := s.visit(3, 3); err != nil {
		t.Errorf("with room again: %v", err)
	}
}

func TestBadPages(t *testing.T) {
	for fault, told := range map[string]string{"console": "floods the console", "popups": "at most 20", "memory": "--max-tab-memory"} {
		t.Run(fault, func(t *testing.T) {
			s := newServer(t, "--max-tab-memory", "512MB").start()
			good, bad := must(s.open(1, "")), must(s.open(2, fault))
			peaks := watchMemory()
			var slowest time.Duration
			for began := time.Now(); time.Since(began) < 20*time.Second; {
				if err := bad.click(); os.IsTimeout(err) {
					t.Error(err)
				}
				clicked := time.Now()
				if err := good.click(); err != nil {
					t.Errorf("the session next door: %v", err)
				}
				slowest = max(slowest, time.Since(clicked))
			}
			pillion, chrome := peaks()
			if !strings.Contains(bad.notes+strings.Join(must(bad.events()), ""), told) {
				t.Errorf("neither the notes nor the trace say %q: %s", told, bad.notes)
			}
			if err := errors.Join(bad.close(), s.visit(3, 1)); err != nil {
				t.Error(err)
			}
			_, written := sizeOf(s.out)
			t.Logf("at most %.0f MB in pillion and %.0f MB in Chrome; %d MB of traces; next door %d clicks, the slowest in %v; %s",
				pillion, chrome, written>>20, good.clicks, slowest.Round(time.Millisecond), load())
		})
	}
}
