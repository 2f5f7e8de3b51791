// Getbrowser installs a Chrome if Pillion finds none, so that "make demo" and "make test" work on a fresh machine.
//
// It prefers Debian's package, which brings its libraries and is kept up to date.
// Elsewhere it downloads Chrome for Testing's headless shell into the user's cache.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"time"

	"github.com/pillion-dev/pillion/browser"
)

const (
	releasesURL = "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json"
	timeLimit   = 30 * time.Minute
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintf(os.Stderr, "Could not get a browser: %v\nInstall Chrome or Chromium, or set PILLION_CHROME to the path of one.\n", err)
		os.Exit(1)
	}
}

func run() error {
	chosen := os.Getenv("PILLION_CHROME")
	if _, err := browser.Find(chosen); chosen != "" || !errors.Is(err, browser.ErrNotFound) {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()

	fmt.Fprintln(os.Stderr, "No Chrome was found, so one is being installed.")
	if err := install(ctx); err != nil {
		return err
	}
	// A download can lack system libraries, and only a start shows that.
	chrome, err := browser.Launch(ctx, browser.Options{})
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Installed", chrome.Version())
	return chrome.Close()
}

func install(ctx context.Context) error {
	if apt := aptCommand(os.Geteuid() == 0); apt != nil {
		err := installPackages(ctx, apt, os.Stderr)
		if err == nil {
			return nil
		}
		// Ubuntu has apt, but not this package.
		fmt.Fprintf(os.Stderr, "Debian's package could not be installed (%v). Downloading instead.\n", err)
	}
	dir, err := browser.InstallDir()
	if err != nil {
		return err
	}
	return download(ctx, releasesURL, runtime.GOOS+"/"+runtime.GOARCH, dir, os.Stderr)
}
