package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/internal/progress"
)

func newViewCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "view [DIR or ZIP]",
		Short: "Open stored traces in the dashboard",
		Long:  "Open one trace, a folder of traces (by default --out) or a zip in the dashboard.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			server, id, err := pillion.View(append(args, a.config.Out)[0], a.config.ServerConfig)
			if err != nil {
				return err
			}
			progress.Link(a.stderr, "Dashboard", server.Link(id))
			fmt.Fprintln(a.stderr, "Press Ctrl-C to leave.")
			return errors.Join(awaitServer(cmd.Context(), server), server.Close())
		},
	}
	a.addListenFlags(cmd.Flags())
	a.addConfigFlags(cmd.Flags())
	return cmd
}
