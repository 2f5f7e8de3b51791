package main

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/e2e"
)

func newRecordCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "record NAME.test.yaml",
		Short: "Write a test by using the app in the dashboard",
		Long: `Opens the app in the dashboard. What you do there becomes steps, and what you point at becomes expectations.
A file that is there already is run first, and the new steps follow its last one. No model key is needed.`,
		Example: `  pillion record tests/checkout.test.yaml --url localhost:3000
  pillion record tests/sign-in.test.yaml --secret SHOP_PASSWORD`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usagef("name the one file to write, as in: pillion record tests/checkout.test.yaml")
			}
			path := args[0]
			if filepath.Ext(path) == "" {
				path += ".test.yaml"
			}
			return a.withPillion(func(p *pillion.Pillion) error {
				suite := a.config.Test
				options := e2e.Options{
					Paths: []string{path}, Edit: true, Progress: a.stderr, Summary: a.stdout,
					Mode: suite.Mode, Timeout: suite.Timeout, StepTimeout: suite.StepTimeout, WaitFor: suite.WaitFor,
				}
				if _, err := p.Watch(); err != nil {
					return err
				}
				report, err := p.Test(cmd.Context(), options)
				if report == nil {
					return err
				}
				return cmp.Or[error](err, codeOf(report))
			})
		},
	}
	a.addSharedFlags(cmd)
	a.addListenFlags(cmd.Flags())
	return cmd
}
