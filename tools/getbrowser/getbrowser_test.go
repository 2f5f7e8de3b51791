package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/browser"
)

const shell = "chrome-headless-shell-mac-arm64/chrome-headless-shell"

func archive(t *testing.T) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	header := &zip.FileHeader{Name: shell}
	header.SetMode(0o755)
	file, err := w.CreateHeader(header)
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(file, "#!/bin/sh\necho started")
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// releases serves a list of releases whose build for mac-arm64 is answered by build, and returns the list's URL.
func releases(t *testing.T, build http.HandlerFunc) string {
	mux := http.NewServeMux()
	mux.Handle("/shell.zip", build)
	mux.HandleFunc("/releases.json", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"channels": {"Stable": {"downloads": {
			"chrome": [{"platform": "mac-arm64", "url": "http://%[1]s/other.zip"}],
			"chrome-headless-shell": [
				{"platform": "linux64", "url": "http://%[1]s/other.zip"},
				{"platform": "mac-arm64", "url": "http://%[1]s/shell.zip"}]}}}}`, r.Host)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/releases.json"
}

func TestDownloadIsFoundAndRuns(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "PATH"} {
		t.Setenv(name, filepath.Join(t.TempDir(), "new folder"))
	}
	dir, err := browser.InstallDir()
	if err != nil {
		t.Fatal(err)
	}
	data := archive(t)
	url := releases(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) })
	var out strings.Builder
	for range 2 { // the second replaces the first
		if err := download(t.Context(), url, "darwin/arm64", dir, &out); err != nil {
			t.Fatal(err)
		}
	}
	found, err := browser.Find("")
	if found != filepath.Join(dir, shell) {
		t.Fatalf("Find gave %q, %v", found, err)
	}
	if got, err := exec.CommandContext(t.Context(), found).Output(); string(got) != "started\n" {
		t.Errorf("the program printed %q: %v", got, err)
	}
	if !strings.Contains(out.String(), "=] 100%") {
		t.Errorf("no full progress bar in %q", out.String())
	}
}

func TestFailedDownloadLeavesNothing(t *testing.T) {
	data := archive(t)
	for _, test := range []struct {
		system, want string
		build        http.HandlerFunc
	}{
		{"plan9/386", "no Chrome for Testing for plan9/386", http.NotFound},
		{"darwin/arm64", "404", http.NotFound},
		{"darwin/arm64", "not a valid zip", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Sign in to the Wi-Fi") }},
		{"darwin/arm64", "unexpected EOF", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(len(data)))
			_, _ = w.Write(data[:40])
		}},
	} {
		dir := t.TempDir()
		err := download(t.Context(), releases(t, test.build), test.system, dir, io.Discard)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want an error with %q", err, test.want)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%s: left %v", test.want, left)
		}
	}
}

func TestPackagesNeedAptAndAWayToBeRoot(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	provide := func(name string) {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\necho \"ran "+name+" $*\"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if got := aptCommand(true); got != nil {
		t.Errorf("without apt: %q", got)
	}
	provide("apt-get")
	if got := aptCommand(false); got != nil {
		t.Errorf("without root or sudo: %q", got)
	}
	provide("sudo")
	for root, want := range map[bool]string{true: "ran apt-get install", false: "ran sudo apt-get install"} {
		var out strings.Builder
		if err := installPackages(t.Context(), aptCommand(root), &out); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("root %v: want %q, got %v and:\n%s", root, want, err, &out)
		}
	}
}
