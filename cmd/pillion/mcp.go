package main

import (
	"github.com/spf13/cobra"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/internal/progress"
)

func newMCPCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer the browser as an MCP server on stdio",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withPillion(func(p *pillion.Pillion) error {
				if a.watch {
					dashboard, err := p.Watch()
					if err != nil {
						return err
					}
					progress.Link(a.stderr, "Dashboard", dashboard.Link(""))
				}
				if err := p.ServeMCP(cmd.Context(), a.stdin, a.stdout); cmd.Context().Err() == nil {
					return err
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&a.watch, "watch", false, "also serve the dashboard, and print its link on stderr")
	a.addSharedFlags(cmd)
	a.addListenFlags(cmd.Flags())
	return cmd
}
