package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/internal/progress"
)

func newServeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the sidecar: HTTP API, MCP and dashboard",
		Long: `Run the sidecar: the HTTP API, MCP at /mcp, and the dashboard.

Clients send PILLION_TOKEN as a bearer token. Without it, a token is made and printed in the dashboard's link.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withPillion(func(p *pillion.Pillion) error { return a.serve(cmd.Context(), p) })
		},
	}
	flags, c := cmd.Flags(), &a.config.ServerConfig
	a.addListenFlags(flags)
	flags.IntVar(&c.MaxSessions, "max-sessions", c.MaxSessions, "the most sessions at once; 0 is no limit")
	flags.DurationVar(&c.IdleTimeout, "idle-timeout", c.IdleTimeout, "end a session that nobody has used for this long; 0 is never")
	flags.DurationVar(&c.MaxLife, "max-life", c.MaxLife, "end any session after this long; 0 is never")
	flags.DurationVar(&c.KeepFor, "keep-for", c.KeepFor, "remove traces older than this, such as 7d; 0 is never")
	flags.TextVar(&c.KeepSize, "keep-size", c.KeepSize, "remove the oldest traces beyond this `SIZE`; 0 is no limit")
	flags.DurationVar(&c.Drain, "drain", c.Drain, "on SIGTERM, give running tasks this long to finish")
	flags.BoolVar(&a.json, "json", false, "print only JSON lines, as --log-format json does")
	a.addSharedFlags(cmd)
	return cmd
}

func (a *app) serve(ctx context.Context, p *pillion.Pillion) error {
	server, err := p.Serve(ctx)
	if err != nil {
		return err
	}
	if a.logFormat == "json" {
		a.config.Logger.Info("serving", "dashboard", server.Link(""), "out", a.config.Out, "keep_for", a.config.KeepFor.String(), "keep_size", a.config.KeepSize)
	} else {
		progress.Link(a.stderr, "Dashboard", server.Link(""))
		fmt.Fprintf(a.stderr, "API and MCP: %s/v1, %[1]s/mcp\nTraces: %s (%s)\n", server.URL(), a.config.Out, retention(a.config.ServerConfig))
	}
	if err := awaitServer(ctx, server); err != nil {
		return err
	}
	if errors.Is(context.Cause(ctx), errTerminated) {
		p.Drain(context.WithoutCancel(ctx))
	}
	return nil
}

func retention(c pillion.ServerConfig) string {
	const day = 24 * time.Hour
	age, size := "for good", ""
	if c.KeepFor > 0 {
		age = "for " + c.KeepFor.String()
		if c.KeepFor%day == 0 {
			age = "for " + progress.Count(int(c.KeepFor/day), "day")
		}
	}
	if c.KeepSize > 0 {
		size = ", up to " + c.KeepSize.String()
	}
	return "kept " + age + size
}

// awaitServer returns when the user stops the program, or with the reason why the server has stopped.
func awaitServer(ctx context.Context, server *pillion.Server) error {
	select {
	case <-ctx.Done():
		return nil
	case <-server.Done():
		return server.Close()
	}
}
