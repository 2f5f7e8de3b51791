// Package browsertest gives the tests of one package a Chrome to share.
package browsertest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/pillion-dev/pillion/browser"
)

var shared struct {
	once    sync.Once
	browser *browser.Browser
	err     error
}

// Main runs the tests and then closes the shared Chrome. Call it from TestMain.
// Each check runs after that, and fails the run by returning an error.
func Main(m *testing.M, checks ...func() error) {
	state, err := os.MkdirTemp("", "state") // what tests keep for a resume does not belong among the user's files
	if err := cmp.Or(err, os.Setenv("XDG_STATE_HOME", state)); err != nil {
		panic(err)
	}
	checks = append(checks, func() error { return os.RemoveAll(state) })
	code := m.Run()
	if shared.browser != nil {
		checks = append([]func() error{shared.browser.Close}, checks...)
	}
	for _, check := range checks {
		if err := check(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

// Options returns those that start the Chrome under test: PILLION_CHROME, or the one that Pillion would find.
func Options() browser.Options { return browser.Options{Path: os.Getenv("PILLION_CHROME")} }

// Browser returns the shared Chrome. Without one, the test fails.
func Browser(t testing.TB) *browser.Browser {
	t.Helper()
	shared.once.Do(func() { shared.browser, shared.err = browser.Launch(context.Background(), Options()) })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.browser
}

// Open returns a window that closes when the test ends.
func Open(t testing.TB, settings browser.Settings) *browser.Window {
	t.Helper()
	w, err := Browser(t).Open(t.Context(), settings)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := w.Close(); err != nil {
			t.Error(err)
		}
	})
	return w
}
