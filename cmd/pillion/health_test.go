package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestHealthFollowsReadiness(t *testing.T) {
	var ready atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/readyz" || !ready.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	_, port, _ := strings.Cut(server.Listener.Addr().String(), ":")
	expect := func(addr string, want exitCode) {
		t.Helper()
		if got := execute(t.Context(), []string{"health", "--addr", addr}, nil, io.Discard, io.Discard); got != want {
			t.Errorf("%s: got %v, want %v", addr, got, want)
		}
	}
	expect(port, exitNotCompleted)
	ready.Store(true)
	for _, addr := range []string{port, ":" + port, "0.0.0.0:" + port, "127.0.0.1:" + port} {
		expect(addr, exitOK)
	}
}
