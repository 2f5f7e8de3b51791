// Package e2etest runs a folder of *.test.yaml files as subtests of a Go test.
//
//	func TestBrowser(t *testing.T) {
//		server := httptest.NewServer(newApp())
//		defer server.Close()
//		e2etest.Run(t, server.URL, "testdata")
//	}
package e2etest

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

// Run runs each test file in dir against the app at url, as a subtest named after the file.
//
// It only replays, unless PILLION_MODE says otherwise. PILLION_CHROME names the browser. The traces of failed
// tests are kept under PILLION_OUT, or else in a temporary folder that the failure names.
func Run(t *testing.T, url, dir string) {
	t.Helper()
	config := pillion.DefaultConfig()
	config.URL, config.Test.Paths, config.Out = url, []string{dir}, ""
	RunConfig(t, config)
}

// RunConfig is [Run] for a whole config, whose Test field says which tests to run.
func RunConfig(t *testing.T, config pillion.Config) {
	t.Helper()
	config.Chrome, config.Out = cmp.Or(config.Chrome, os.Getenv("PILLION_CHROME")), cmp.Or(config.Out, os.Getenv("PILLION_OUT"))
	config.Test.Mode = cmp.Or(config.Test.Mode, os.Getenv("PILLION_MODE"), "replay")
	if config.Out == "" {
		config.Out = scratch(t)
	}
	p, err := pillion.New(config)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := p.Close(); err != nil {
			t.Error(err)
		}
	}()
	tests, err := p.ListTests(config.Test)
	if err != nil {
		t.Fatal(err)
	}
	sameFile := func(a, b e2e.Listing) bool { return a.File == b.File } // a file with each has a test for each row
	for _, test := range slices.CompactFunc(tests, sameFile) {
		t.Run(nameOf(test.File, config.Test.Paths), func(t *testing.T) { runFile(t, p, config.Test, test.File) })
	}
}

// scratch returns a folder that outlives the test only if that fails.
func scratch(t *testing.T) string {
	dir, err := os.MkdirTemp("", "pillion-out-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if !t.Failed() {
			os.RemoveAll(dir)
		}
	})
	return dir
}

func nameOf(file string, roots []string) string {
	for _, root := range roots {
		if relative, err := filepath.Rel(root, file); err == nil && relative != "." && filepath.IsLocal(relative) {
			file = relative
			break
		}
	}
	return filepath.ToSlash(spec.Stem(file))
}

func runFile(t *testing.T, p *pillion.Pillion, options e2e.Options, file string) {
	options.Paths, options.Shard, options.JUnit = []string{file}, "", ""
	results, err := p.Test(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	reportResults(t, results.Results)
}

// reportResults skips the subtest only if none of the file's tests ran, since a skip would hide a later failure.
func reportResults(t testing.TB, results []e2e.Result) {
	ran := func(r e2e.Result) bool { return r.Status != e2e.Skipped }
	if len(results) > 0 && !slices.ContainsFunc(results, ran) {
		t.Skip(results[0].Detail)
	}
	for _, result := range results {
		switch {
		case !result.OK:
			t.Errorf("%s: %s\n%s", result.Name, result.Status, result.Detail)
		case result.Status != e2e.Passed:
			t.Logf("%s: %s\n%s", result.Name, result.Status, result.Detail)
		}
	}
}
