package web

import (
	"context"
	"io"

	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/web/internal/mcptools"
)

type (
	// A Project is the app and the tests in the working folder, which a local MCP client may start, write and run.
	Project = mcptools.Project
	// A TestChoice says which tests to run.
	TestChoice = mcptools.TestChoice
	// A TestRun is what came of some tests.
	TestRun = mcptools.TestRun
)

// ServeMCP serves one local MCP client on a pair of streams until it leaves or ctx ends.
func (s *Server) ServeMCP(ctx context.Context, project Project, in io.Reader, out io.Writer) error {
	return mcptools.Serve(ctx, s.mcp, project, in, out)
}

func (s *Server) mcpConfig(config Config) mcptools.Config {
	open := func(ctx context.Context, url string) (*session.Session, error) {
		return s.sessions.open(ctx, "mcp", createRequest{URL: url})
	}
	return mcptools.Config{
		Sessions: config.Sessions, Open: open, Live: s.sessions.live, Steps: s.steps,
		Schemas: ownSchemas(), Version: config.Version, MaxRequest: maxBody,
	}
}
