package app_test

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/app"
	"github.com/pillion-dev/pillion/internal/browsertest"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

// The test binary is also the app.
func TestMain(m *testing.M) {
	if addr := os.Getenv("APP_ADDR"); addr != "" {
		fmt.Println("listening with", os.Getenv("APP_DB_PASSWORD"))
		fmt.Println(http.ListenAndServe(addr, http.NotFoundHandler()))
		os.Exit(1)
	}
	browsertest.Main(m)
}

type rig struct {
	*app.App
	addr, dir, out string
}

// newRig writes SERVE in the start command as the command that serves the app.
func newRig(t *testing.T, commands app.Commands) rig {
	listener := st.Must(net.Listen("tcp", "127.0.0.1:0"))
	r := rig{addr: listener.Addr().String(), dir: t.TempDir()}
	st.Check(t, listener.Close())
	commands.Start = strings.ReplaceAll(commands.Start, "SERVE", fmt.Sprintf("APP_ADDR=%s %q", r.addr, st.Must(os.Executable())))
	config := st.Config(t, &st.App{URL: "http://" + r.addr}, nil)
	r.App, r.out = app.New(commands, r.dir, st.Manager(t, config)), config.Store.Root()
	t.Cleanup(func() { _ = r.Close() })
	return r
}

func (r rig) prepare(t *testing.T) error { return r.Prepare(t.Context(), nil, func(string) {}) }

func (r rig) answers() bool {
	conn, err := net.Dial("tcp", r.addr)
	return err == nil && conn.Close() == nil
}

func read(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return string(data)
}

func TestTheAppIsStartedSetUpOnceAndStopped(t *testing.T) {
	t.Setenv("APP_DB_PASSWORD", "correct-horse")
	for name, start := range map[string]string{"as a child": "SERVE; true", "in the background": "SERVE &"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, app.Commands{Start: "echo start >>ran; " + start, Setup: "echo setup >>ran", Teardown: "echo teardown >>ran"})
			st.Check(t, r.prepare(t))
			st.Check(t, r.prepare(t))
			if !r.answers() {
				t.Error("the app does not answer")
			}
			st.Check(t, r.Close())
			if ran := read(r.dir, "ran"); ran != "start\nsetup\nteardown\n" || r.answers() {
				t.Errorf("ran %q; the app still answers: %v", ran, r.answers())
			}
			if log := read(r.out, app.LogFile); !strings.Contains(log, "listening with ${APP_DB_PASSWORD}") {
				t.Errorf("the log is %q", log)
			}
		})
	}
}

func TestAnAppThatAnswersIsLeftAlone(t *testing.T) {
	r := newRig(t, app.Commands{Start: "touch ran"})
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	listener := st.Must(net.Listen("tcp", r.addr))
	server.Listener.Close()
	server.Listener = listener
	server.Start()
	defer server.Close()
	var said string
	st.Check(t, r.Prepare(t.Context(), nil, func(line string) { said += line }))
	if !strings.Contains(said, "The app is not started") {
		t.Errorf("it said %q", said)
	}
	st.Check(t, r.Close())
	if _, err := os.Stat(filepath.Join(r.dir, "ran")); err == nil || !r.answers() {
		t.Errorf("started: %v; still answers: %v", err == nil, r.answers())
	}
}

func TestAnAppThatEndsLaterIsReportedWithItsOutput(t *testing.T) {
	r := newRig(t, app.Commands{Start: "mkfifo end; SERVE & read -r _ <end; echo no $((6*7)); exit 7"})
	st.Check(t, r.prepare(t))
	st.Check(t, r.Crash())
	st.Check(t, os.WriteFile(filepath.Join(r.dir, "end"), []byte("\n"), 0o600))
	st.Eventually(t, func() bool { return r.Crash() != nil })
	if err := r.Crash(); !strings.Contains(err.Error(), "exit status 7") || !strings.Contains(err.Error(), "| no 42") {
		t.Errorf("got %v", err)
	}
}

func TestAFailureShowsItsOutputAndTheTeardownStillRuns(t *testing.T) {
	for want, commands := range map[string]app.Commands{
		"app.start ended before": {Start: "echo no $((6*7)) >&2; exit 7"},
		"app.setup failed":       {Setup: "echo no $((6*7)); exit 7"},
	} {
		commands.Teardown = "exit 1"
		r := newRig(t, commands)
		if err := r.prepare(t); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "| no 42") {
			t.Errorf("got %v, not %q", err, want)
		}
		if err := r.Close(); !errors.Is(err, app.ErrTeardown) {
			t.Errorf("closing gives %v", err)
		}
	}
}
