package pillion

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/internal/app"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/vendors"
	"github.com/pillion-dev/pillion/internal/yamlfile"
	"github.com/pillion-dev/pillion/loop"
)

const (
	defaultOut     = "pillion-out"
	defaultDisplay = "1280x800"
	gigabyte       = 1 << 30
)

// Config is everything that can be set. The yaml tags are the keys of pillion.yaml; docs/cli.md explains each.
//
// In URL, CDPURL, Origins, a secret's Origins, Headers and HTTPCredentials, ${NAME} and ${NAME:-default}
// stand for environment variables.
type Config struct {
	// URL is where the app is. Without a scheme it is http.
	URL string `yaml:"url"`
	// Origins name the app's other origins, such as its API.
	Origins map[string]string `yaml:"origins"`
	// Secrets are what the model may type as ${NAME} and never sees.
	Secrets []Secret `yaml:"secrets"`
	// EnvFile is a .env file, whose variables [New] adds to this process's environment where that lacks them.
	EnvFile string `yaml:"env_file"`
	// App has the commands that start the app, and set it up for tests.
	App AppCommands `yaml:"app"`
	// Out is the folder for traces and downloads.
	Out string `yaml:"out"`
	// Approvals is "ask", "deny" or "allow". By default it is ask if there is an Approver or a server, and else deny.
	Approvals string `yaml:"approvals"`

	AgentConfig   `yaml:",inline"`
	BrowserConfig `yaml:",inline"`
	ServerConfig  `yaml:",inline"`
	// Test is what `pillion test` starts from.
	Test e2e.Options `yaml:"test"`

	// Approver is asked, beside the dashboard, when Approvals is ask.
	Approver loop.Approver `yaml:"-"`
	// Progress gets a line for each step of a run, after the dashboard's link if there is one.
	Progress io.Writer `yaml:"-"`
	// Logger gets what an operator wants to know, with secrets redacted.
	Logger *slog.Logger `yaml:"-"`
	// Notice is kept in each trace and shown in the dashboard.
	Notice string `yaml:"-"`
	// Remember and BeforeTask are for the pillion command. The first is kept for a resume of the run.
	// The second is called once a run has opened the app, and its task waits for it.
	Remember   json.RawMessage                         `yaml:"-"`
	BeforeTask func(context.Context, *session.Session) `yaml:"-" json:"-"`

	dir string // of the file that was loaded
}

// AgentConfig chooses the model, its tools, and the rules and budgets of a task. Its fields are the keys in
// docs/models.md and docs/tools.md, and Adapter and Tools for a model and tools that are written in Go.
type AgentConfig = vendors.Config

// AppCommands are the lines of shell Start, Setup and Teardown, which run in the config file's folder.
type AppCommands = app.Commands

// ByteSize is a number of bytes that is written as 500MB or 10GB.
type ByteSize = yamlfile.ByteSize

// BrowserConfig is the browser that each session gets.
type BrowserConfig struct {
	// Chrome is the browser's path. By default it is searched for.
	Chrome string `yaml:"chrome"`
	// CDPURL is the debugging address of a running Chrome or a grid, to use in place of starting one.
	CDPURL string `yaml:"cdp_url"`
	// MaxTabMemory is what a page may take before it is stopped.
	MaxTabMemory ByteSize `yaml:"max_tab_memory"`
	// MaxChromeMemory is the size, without its tabs, at which Chrome is replaced.
	MaxChromeMemory ByteSize `yaml:"max_chrome_memory"`
	// Display is the size of the screen, such as "1280x800".
	Display string `yaml:"display"`
	// Scale is the device pixel ratio that pages see.
	Scale       float64  `yaml:"scale"`
	Locale      string   `yaml:"locale"`
	TimeZone    string   `yaml:"time_zone"`
	ColorScheme string   `yaml:"color_scheme"`
	UserAgent   string   `yaml:"user_agent"`
	Permissions []string `yaml:"permissions"`
	// Headers and HTTPCredentials are sent to one origin each: "app", a name under Origins, or an address.
	Headers map[string]map[string]string `yaml:"headers"`
	// HTTPCredentials are written "user:password".
	HTTPCredentials map[string]string `yaml:"http_credentials"`
	// StorageState is a file with a saved sign-in, in Playwright's format.
	StorageState string `yaml:"storage_state"`
	// SaveStorageState is where a completed run saves its sign-in.
	SaveStorageState string `yaml:"save_storage_state"`
	// CAFiles hold further certificate authorities, as PEM.
	CAFiles          []string `yaml:"ca_files"`
	IgnoreCertErrors bool     `yaml:"ignore_cert_errors"`
	// Hosts map names to addresses, ahead of the hosts file and DNS.
	Hosts map[string]string `yaml:"hosts"`
	// KeepPlainHTTP keeps a plain-http service name from being a secure context.
	KeepPlainHTTP bool `yaml:"keep_plain_http"`
	// AllowHosts, if not empty, are the only hosts besides the app that the browser may reach.
	AllowHosts []string `yaml:"allow_hosts"`
	// Files is the folder whose files may be uploaded.
	Files string `yaml:"files"`
	// AppWait is how long to wait for an app that is not up yet.
	AppWait time.Duration `yaml:"app_wait"`

	defaulted bool // so a zero was chosen
}

// ServerConfig is where the API and the dashboard listen, and what they allow. See [DefaultConfig] for a limit of zero.
type ServerConfig struct {
	// Addr is by default 127.0.0.1:7117. If that is taken, a server that only shows sessions picks a free port.
	Addr string `yaml:"addr"`
	// Token is by default made at the start.
	Token string `yaml:"-" json:"-"`
	// PublicURLs are the addresses under which a proxy or a service name leads to the server.
	PublicURLs  []string      `yaml:"public_urls"`
	MaxSessions int           `yaml:"max_sessions"`
	IdleTimeout time.Duration `yaml:"idle_timeout"`
	MaxLife     time.Duration `yaml:"max_life"`
	// KeepFor and KeepSize bound the stored traces. Only [Pillion.Serve] ever removes one.
	KeepFor  time.Duration `yaml:"keep_for"`
	KeepSize ByteSize      `yaml:"keep_size"`
	// Drain is how long [Pillion.Drain] waits for running tasks.
	Drain time.Duration `yaml:"drain"`

	defaulted bool // so a zero was chosen
}

// A Secret is a value that reaches only the page.
type Secret struct {
	Name string `yaml:"name,short"`
	// Origins are where it may be typed besides the app, such as a sign-in provider.
	Origins []string `yaml:"origins"`
	// Value is by default that of the environment variable Name.
	Value string `yaml:"-" json:"-"`
}

// DefaultConfig returns what the command line starts from. A zero Config gets the same limits and waits.
// To turn one off, start from this and set it to zero.
func DefaultConfig() Config {
	c := Config{Out: defaultOut, BrowserConfig: BrowserConfig{Display: defaultDisplay}}
	c.fillDefaults()
	return c
}

// fillDefaults gives the limits that are zero their defaults, once.
func (c *Config) fillDefaults() {
	if b := &c.BrowserConfig; !b.defaulted {
		b.defaulted = true
		b.AppWait = cmp.Or(b.AppWait, 10*time.Second)
		b.MaxTabMemory = cmp.Or(b.MaxTabMemory, 2*gigabyte)
		b.MaxChromeMemory = cmp.Or(b.MaxChromeMemory, gigabyte)
	}
	if s := &c.ServerConfig; !s.defaulted {
		s.defaulted = true
		s.MaxSessions = cmp.Or(s.MaxSessions, 20)
		s.IdleTimeout = cmp.Or(s.IdleTimeout, 10*time.Minute)
		s.MaxLife = cmp.Or(s.MaxLife, 4*time.Hour)
		s.KeepFor = cmp.Or(s.KeepFor, 30*24*time.Hour)
		s.KeepSize = cmp.Or(s.KeepSize, 10*gigabyte)
		s.Drain = cmp.Or(s.Drain, 20*time.Second)
	}
}

// Load sets what a pillion.yaml sets, and leaves the rest. Paths in the file start from its folder.
func (c *Config) Load(path string) error {
	node, err := yamlfile.Read(path)
	if err != nil {
		return invalid(err)
	}
	c.fillDefaults() // first, so that a 0 in the file turns its limit off
	var own Config
	if err := cmp.Or(node.Decode(&own), node.Decode(c)); err != nil {
		return invalid(err)
	}
	c.dir = filepath.Dir(path)
	c.resolveTestPaths(own.Test)
	inFile := own.paths()
	for i, path := range c.paths() {
		if i < len(inFile) && *inFile[i] != "" {
			*path = c.resolve(*path)
		}
	}
	return nil
}

// resolveTestPaths starts the paths that a config file gives from its folder.
func (c *Config) resolveTestPaths(inFile e2e.Options) {
	for i, path := range inFile.Paths {
		c.Test.Paths[i] = c.resolve(path)
	}
	if inFile.JUnit != "" {
		c.Test.JUnit = c.resolve(inFile.JUnit)
	}
}

func (c *Config) paths() []*string {
	paths := []*string{&c.Out, &c.EnvFile, &c.Files, &c.StorageState, &c.SaveStorageState}
	for i := range c.CAFiles {
		paths = append(paths, &c.CAFiles[i])
	}
	return paths
}

func (c *Config) resolve(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.dir, path)
}
