package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// ErrNotFound means that there is no Chrome to start.
var ErrNotFound = errors.New("no Chrome found")

var (
	// The headless shell comes first: it starts, and opens windows, in a third of the time.
	shells = []string{"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell", "/headless-shell/headless-shell"}
	others = []string{
		"chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome",
		"/usr/bin/chromium", "/usr/lib/chromium/chromium", "/opt/google/chrome/chrome", "/snap/bin/chromium",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium",
	}
)

// InstallDir is where Find looks for a downloaded Chrome for Testing headless shell.
func InstallDir() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "pillion", "chrome"), err
}

// Find returns the Chrome to start: the one at path, or if that is empty, the
// best one on PATH, in InstallDir or in the usual places.
func Find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("%w at %q (%w): point --chrome at a Chrome or Chromium program", ErrNotFound, path, errors.Unwrap(err))
		}
		return found, nil
	}
	var downloaded []string
	if dir, err := InstallDir(); err == nil {
		downloaded, _ = filepath.Glob(filepath.Join(dir, "chrome-headless-shell-*", "chrome-headless-shell"))
	}
	for _, name := range slices.Concat(shells, downloaded, others) {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("%w: install one (on Debian, apt-get install chromium-headless-shell), or give its path with --chrome", ErrNotFound)
}
