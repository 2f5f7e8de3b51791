package vendors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/tools"
)

// NewTools returns the configured tools, and the MCP servers that it has connected to for them.
func (c Config) NewTools(ctx context.Context, deps Deps) ([]loop.Tool, *tools.MCP, error) {
	s := toolSettings{Deps: deps}
	all := slices.Concat(c.Tools, s.workspaceTools(c))
	for _, name := range slices.Sorted(maps.Keys(c.Commands)) {
		command := c.Commands[name]
		command.Process = s.process(command.Process)
		tool, err := command.Tool(name)
		all, s.err = append(all, tool), cmp.Or(s.err, err)
	}
	servers := map[string]tools.Server{}
	for name, server := range c.MCP {
		server.Process, server.URL, server.Headers = s.process(server.Process), s.expand(server.URL, false), s.expandAll(server.Headers, true)
		servers[name] = server
	}
	if s.err != nil {
		return nil, nil, s.err
	}
	connected, err := tools.Connect(ctx, servers, all)
	if err != nil {
		return nil, nil, err
	}
	for _, warning := range connected.Warnings {
		deps.Logger.Warn(warning)
	}
	return append(all, connected.Tools...), connected, nil
}

// toolSettings resolves the folders and variables in tools' settings, and keeps the first error.
type toolSettings struct {
	Deps
	err error
}

func (s *toolSettings) workspaceTools(c Config) (all []loop.Tool) {
	if shell := c.Shell; shell != nil && (shell.Enabled == nil || *shell.Enabled) {
		process := shell.Process
		process.Dir = cmp.Or(process.Dir, c.Workspace)
		all = append(all, tools.Shell(s.process(process), shell.Allow...))
	}
	if (c.ApplyPatch || c.Editor) && c.Workspace == "" {
		s.err = errors.New("apply_patch and editor need a folder to work in: name one under workspace")
	}
	if c.ApplyPatch {
		all = append(all, tools.ApplyPatch(s.folder(c.Workspace)))
	}
	if c.Editor {
		all = append(all, tools.Editor(s.folder(c.Workspace)))
	}
	return all
}

func (s *toolSettings) process(p tools.Process) tools.Process {
	p.Dir, p.Env = s.folder(p.Dir), s.expandAll(p.Env, false)
	return p
}

func (s *toolSettings) folder(dir string) string {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.Dir, dir)
	}
	absolute, err := filepath.Abs(dir)
	if info, missing := os.Stat(absolute); err != nil || missing != nil || !info.IsDir() {
		s.err = cmp.Or(s.err, fmt.Errorf("a tool is to work in %s, which is not a folder: create it, or name another", dir))
	}
	return absolute
}

func (s *toolSettings) expandAll(values map[string]string, credentials bool) map[string]string {
	expanded := map[string]string{}
	for key, value := range values {
		expanded[key] = s.expand(value, credentials || secret.IsCredentialVariable(key))
	}
	return expanded
}

// expand fills in environment variables, and hides their values if they are credentials.
func (s *toolSettings) expand(text string, credential bool) string {
	expanded, _, err := placeholder.ExpandEnv(text, nil)
	if err != nil {
		s.err = cmp.Or(s.err, fmt.Errorf("in a tool's settings: %w", err))
	}
	for _, name := range placeholder.EnvNames(text) {
		if credential || secret.IsCredentialVariable(name) {
			s.Hide(name, os.Getenv(name))
		}
	}
	return expanded
}
