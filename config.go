package pillion

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/internal/yamlfile"
	"github.com/pillion-dev/pillion/loop"
)

const (
	defaultOut     = "pillion-out"
	defaultDisplay = "1280x800"
	defaultAddr    = "127.0.0.1:7117"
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

	dir string // of the file that was loaded
}

// A Secret is a value that reaches only the page.
type Secret struct {
	Name string `yaml:"name,short"`
	// Origins are where it may be typed besides the app, such as a sign-in provider.
	Origins []string `yaml:"origins"`
	// Value is by default that of the environment variable Name.
	Value string `yaml:"-" json:"-"`
}

// DefaultConfig returns what the command line starts from. A zero Config works too, but has no limits and does not wait for the app.
func DefaultConfig() Config {
	return Config{
		Out:           defaultOut,
		BrowserConfig: BrowserConfig{Display: defaultDisplay, AppWait: 10 * time.Second, MaxTabMemory: 2 * gigabyte, MaxChromeMemory: gigabyte},
		ServerConfig: ServerConfig{
			MaxSessions: 20, IdleTimeout: 10 * time.Minute, MaxLife: 4 * time.Hour,
			KeepFor: 30 * 24 * time.Hour, KeepSize: 10 * gigabyte, Drain: 20 * time.Second,
		},
	}
}

// Load sets what a pillion.yaml sets, and leaves the rest. Paths in the file start from its folder.
func (c *Config) Load(path string) error {
	node, err := yamlfile.Read(path)
	if err != nil {
		return invalid(err)
	}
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

func (c *Config) paths() []*string {
	paths := []*string{&c.Out, &c.Files, &c.StorageState, &c.SaveStorageState}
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

// checkOut makes the output folder, and proves that it can be written.
func checkOut(dir string) error {
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		var probe string
		if probe, err = os.MkdirTemp(dir, ".probe"); err == nil {
			return os.Remove(probe)
		}
	}
	return invalid(fmt.Errorf("cannot write traces to %s (%w): give --out a folder that you can write to", dir, causeOf(err)))
}

// causeOf drops the operation and path from a file error, for a message that names them better.
func causeOf(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
