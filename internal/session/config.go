package session

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

// Config is what the operator decides for all sessions.
type Config struct {
	Store  *trace.Store
	Chrome browser.Options
	// MaxChromeMemory is the [browser.Browser.Memory] past which new sessions get a new Chrome. Zero is no limit.
	MaxChromeMemory int64
	// Borrowed, if set, is used in place of starting Chrome, and is not closed.
	Borrowed *browser.Browser
	Settings browser.Settings // each session adds its own Observe, Secrets and Downloads
	URL      string           // where sessions start by default
	Origins  map[string]string
	Secrets  *secret.Set
	// Agent is asked for each task, so that sessions without one need no key.
	Agent     func(context.Context) (loop.Agent, error)
	Approvals Approvals
	Approver  loop.Approver // asked beside the API; may be nil
	Notice    string
	Logger    *slog.Logger
}

// Limits bound what a server's clients can hold. Zero means no limit.
type Limits struct {
	Sessions   int
	Idle, Life time.Duration
}

// Options are what differs from one session to the next. The zero value takes the manager's defaults.
type Options struct {
	Name   string
	Source string
	URL    string
	// Remote marks options that a client chose. Its URL then does not widen the app that the operator named.
	Remote    bool
	Display   actions.Size
	Secrets   []string // which of the manager's it may type; nil means all
	State     *browser.StorageState
	Approvals Approvals
	Files     string // the upload folder, unless the operator has set one
	// RedactDownloads takes the secrets out of downloaded text files when the session ends, since CI uploads a test's trace.
	RedactDownloads bool
	// Adjust, if set, changes what the pages are shown, such as the device and the language.
	Adjust func(*browser.Settings)
	// NoBrowser is for a simulated task.
	NoBrowser bool
	Resume    *Resume
	// Remember is kept for a resume, and comes back as [Resume.Remembered].
	Remember json.RawMessage
}
