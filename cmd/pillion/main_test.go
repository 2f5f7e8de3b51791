package main

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

// TestMain lets the test binary stand in for pillion, for tests that need a process of its own.
func TestMain(m *testing.M) {
	if os.Getenv("BE_PILLION") != "" {
		main()
	}
	os.Exit(m.Run())
}

// inScratch moves the test to an empty folder, with none of the developer's keys and settings.
func inScratch(t testing.TB) {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if regexp.MustCompile(`^(PILLION|OPENAI|AZURE_OPENAI|ANTHROPIC)_`).MatchString(name) && name != "PILLION_CHROME" {
			t.Setenv(name, "")
		}
	}
}

// withModel is inScratch with a scripted model in the environment.
func withModel(t testing.TB, script fakemodel.Script) *fakemodel.Server {
	inScratch(t)
	model := fakemodel.New(t, script)
	for _, variable := range model.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return model
}

// output can be read while it is written.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// call runs a command line in this process, and checks its exit code.
func call(t *testing.T, want exitCode, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs output
	if code := execute(t.Context(), args, strings.NewReader(""), &out, &errs); code != want {
		t.Fatalf("%q: %v, not %v\n%s%s", args, code, want, &out, &errs)
	}
	return out.String(), errs.String()
}

type process struct {
	*exec.Cmd
	stdout, stderr output
}

func command(args ...string) *exec.Cmd {
	cmd := exec.Command(st.Must(os.Executable()), args...)
	cmd.Env = append(os.Environ(), "BE_PILLION=1")
	return cmd
}

// spawn runs a command line in a process of its own, which is killed when the test ends.
func spawn(t testing.TB, args ...string) *process {
	p := &process{Cmd: command(args...)}
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	st.Check(t, p.Start())
	t.Cleanup(func() {
		if p.ProcessState == nil {
			_ = p.stop(os.Kill)
		}
		if t.Failed() {
			t.Logf("%q said:\n%s", args, &p.stderr)
		}
	})
	return p
}

func (p *process) stop(signal os.Signal) exitCode {
	_ = p.Process.Signal(signal) // it may have ended by itself
	_ = p.Wait()                 // the code says how
	return exitCode(p.ProcessState.ExitCode())
}

// link waits for the dashboard's link, and returns the server's address and the token.
func (p *process) link(t testing.TB) (url, token string) {
	t.Helper()
	var match []string
	st.Eventually(t, func() bool {
		match = regexp.MustCompile(`(http://127.0.0.1:\d+)/#token=(\w+).*\n`).FindStringSubmatch(p.stderr.String())
		return match != nil
	})
	return match[1], match[2]
}
