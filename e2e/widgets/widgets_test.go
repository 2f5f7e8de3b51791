//go:build widgets

// Package widgets_test runs ordinary flows on pages that are built with popular component libraries.
// `make widgets` installs and bundles those first.
package widgets_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/pillion-dev/pillion/e2e/e2etest"
)

const pages = "testdata/app/dist"

func TestFlows(t *testing.T) {
	if _, err := os.Stat(pages); err != nil {
		t.Fatalf("the pages are not built: run make widgets (%v)", err)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(pages)))
	defer server.Close()
	e2etest.Run(t, server.URL, "testdata/flows")
}
