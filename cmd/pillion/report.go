package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/pillion-dev/pillion/e2e"
)

func newReportCommand(a *app) *cobra.Command {
	var junit string
	cmd := &cobra.Command{
		Use:     "report merge DIR...",
		Short:   "Join the reports of a suite's shards",
		Long:    "Joins the reports in or below the folders into one under --out. It fails if a test did, or if a shard is missing.",
		Example: "  pillion report merge shards --out merged --junit junit.xml",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 2 || args[0] != "merge" {
				return errors.New("write `pillion report merge`, and then the output folders of the shards")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			report, err := e2e.Merge(args[1:], a.config.Out, a.withReports(e2e.Options{JUnit: junit}))
			if err != nil {
				return err
			}
			return codeOf(report)
		},
	}
	cmd.Flags().StringVar(&junit, "junit", "", "write a JUnit report to this `FILE`")
	cmd.Flags().BoolVar(&a.json, "json", false, "print the report as JSON")
	a.addConfigFlags(cmd.Flags())
	return cmd
}

// withReports has a suite's results printed on stdout: for people, or under --json for programs.
func (a *app) withReports(o e2e.Options) e2e.Options {
	o.Summary, o.GitHub = a.stdout, os.Getenv("GITHUB_ACTIONS") == "true"
	if a.json {
		o.JSON, o.Summary = a.stdout, a.stderr
	}
	return o
}

func codeOf(report *e2e.Report) exitCode {
	switch report.Verdict {
	case e2e.Passed:
		return exitOK
	case e2e.Errored:
		return exitCouldNotRun
	default:
		return exitNotCompleted
	}
}
