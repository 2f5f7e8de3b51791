//go:build linux

package session_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/browsertest"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
)

func TestAGrownChromeIsReplacedAndItsSessionsGoOn(t *testing.T) {
	app := sessiontest.NewApp(t)
	config := sessiontest.Config(t, app, nil)
	config.Borrowed, config.Chrome, config.MaxChromeMemory = nil, browsertest.Options(), 1
	temp := sessiontest.Must(os.MkdirTemp("", "renew")) // short, for Chrome's socket
	t.Cleanup(func() { os.RemoveAll(temp) })
	t.Setenv("TMPDIR", temp)
	chromes := func() int { return len(sessiontest.Must(filepath.Glob(filepath.Join(temp, "pillion-*")))) }
	manager := sessiontest.Manager(t, config)

	old := sessiontest.Must(manager.Open(t.Context(), session.Options{}))
	sessiontest.Eventually(t, func() bool { return manager.Ready(t.Context()) == nil && manager.Replacements() > 0 })
	fresh := sessiontest.Must(manager.Open(t.Context(), session.Options{}))
	sessiontest.Must(old.Act(t.Context(), session.Batch{Actions: []actions.Action{sessiontest.ClickAdd}}))
	app.Expect(t, "add")
	if chromes() != 2 {
		t.Errorf("%d Chromes run, not the old and the new one", chromes())
	}

	sessiontest.Check(t, old.Close(trace.SessionEnded{}))
	if chromes() != 1 {
		t.Errorf("%d Chromes run after the old one's last session", chromes())
	}
	sessiontest.Must(fresh.Act(t.Context(), session.Batch{Actions: []actions.Action{sessiontest.ClickRemove}}))
	app.Expect(t, "add", "remove")
}
