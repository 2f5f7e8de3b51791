package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/internal/progress"
)

func newTestCommand(a *app) *cobra.Command {
	var list, accept, schema bool
	cmd := &cobra.Command{
		Use:   "test [FILE or DIR]...",
		Short: "Run *.test.yaml files against the app",
		Example: `  pillion test --url localhost:3000
  pillion test tests/checkout.test.yaml --watch
  pillion test --mode replay --shard 2/8 --junit junit.xml
  pillion test --accept downloaded-pillion-out`,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case schema:
				_, err := a.stdout.Write(e2e.Schema())
				return err
			case accept:
				return a.accept(args)
			case len(args) > 0:
				a.config.Test.Paths = args
			}
			return a.withPillion(func(p *pillion.Pillion) error {
				if list {
					return a.listTests(p)
				}
				return a.runTests(cmd.Context(), p)
			})
		},
	}
	flags := cmd.Flags()
	addTestFlags(flags, &a.config.Test)
	flags.BoolVar(&list, "list", false, "check the files and list the tests, without running them")
	flags.BoolVar(&accept, "accept", false, "take the healed recordings that wait under --out, or under the given folders")
	flags.BoolVar(&schema, "schema", false, "print the JSON Schema of test files")
	flags.BoolVar(&a.watch, "watch", false, "also serve the dashboard, and print its link")
	flags.BoolVar(&a.json, "json", false, "print the report as JSON")
	a.addSharedFlags(cmd)
	a.addListenFlags(flags)
	return cmd
}

func addTestFlags(flags *pflag.FlagSet, o *e2e.Options) {
	flags.StringVar(&o.Mode, "mode", "", "who does do steps: `auto|replay|record` (default replay if CI is set, else auto)")
	flags.StringArrayVar(&o.Names, "name", nil, "run the tests whose name holds this `TEXT` (repeatable)")
	flags.StringSliceVar(&o.Tags, "tag", nil, "run the tests that have this `TAG` (repeatable)")
	flags.StringSliceVar(&o.SkipTags, "skip-tag", nil, "leave out the tests that have this `TAG` (repeatable)")
	flags.StringVar(&o.Shard, "shard", "", "run one `PART` of the tests, such as 2/8")
	flags.IntVar(&o.Workers, "workers", 0, "run `N` tests at once (default the number of cores, at most 8)")
	flags.IntVar(&o.Retries, "retries", 0, "try a failed test up to `N` more times; if it then passes, it is flaky")
	flags.IntVar(&o.Repeat, "repeat", 0, "run each test `N` times")
	flags.BoolVar(&o.FailFast, "fail-fast", false, "start no more tests once one has failed")
	flags.DurationVar(&o.Timeout, "test-timeout", 0, "how long a test may take (default 10m)")
	flags.DurationVar(&o.StepTimeout, "step-timeout", 0, "how long a step waits for its target or expectation (default 10s)")
	flags.Float64Var(&o.MaxCost, "max-suite-cost", 0, "ask the model no more once the suite has cost this many US `dollars`")
	flags.StringArrayVar(&o.WaitFor, "wait-for", nil, "wait up to --app-wait for this `URL` or path to answer well (repeatable)")
	flags.StringVar(&o.JUnit, "junit", "", "write a JUnit report to this `FILE`")
	flags.BoolVar(&o.Verify, "verify", false, "replay a new recording once before saving it")
	flags.BoolVar(&o.ByHand, "by-hand", false, "do the model's part yourself, in the dashboard")
	flags.BoolVar(&o.Hold, "hold", false, "keep a failed test's browser open in the dashboard")
	flags.BoolVar(&o.AllowHealed, "allow-healed", false, "let a healed test pass although CI is set")
	flags.BoolVar(&o.SkipUnchecked, "skip-unchecked", false, "without a model, skip a judge step whose screen has changed")
	flags.BoolVar(&o.UpdateScreenshots, "update-screenshots", false, "take the baselines that are missing or differ")
}

func (a *app) listTests(p *pillion.Pillion) error {
	tests, err := p.ListTests(a.config.Test)
	if err != nil {
		return err
	}
	if a.json {
		return json.NewEncoder(a.stdout).Encode(tests)
	}
	for _, test := range tests {
		line := test.File + "  " + test.Name
		if len(test.Tags) > 0 {
			line += "  [" + strings.Join(test.Tags, ", ") + "]"
		}
		fmt.Fprintln(a.stdout, progress.Safe(line))
	}
	return nil
}

func (a *app) runTests(ctx context.Context, p *pillion.Pillion) error {
	options := a.config.Test
	options.Progress = a.stderr
	if a.watch || options.ByHand || options.Hold {
		if _, err := p.ListTests(options); err != nil { // before a link that would lead nowhere
			return err
		}
		server, err := p.Watch()
		if err != nil {
			return err
		}
		progress.Link(a.stderr, "Watch it live", server.Link(""))
	} else if a.config.Approvals == "ask" {
		return usagef("--approvals ask needs somebody to ask: add --watch")
	}
	report, err := p.Test(ctx, options)
	if report == nil {
		return err
	}
	code := a.showReport(report)
	if a.watch && a.interactive() && ctx.Err() == nil {
		fmt.Fprintln(a.stderr, "\nThe dashboard stays open. Press Ctrl-C to leave.")
		<-ctx.Done()
	}
	return cmp.Or(err, code)
}

// showReport prints a report on stdout, and returns its exit code.
func (a *app) showReport(report *e2e.Report) error {
	annotations := a.stdout
	if a.json {
		if err := json.NewEncoder(a.stdout).Encode(report); err != nil {
			return err
		}
		annotations = a.stderr
	}
	report.Print(annotations)
	if err := report.ToGitHub(annotations); err != nil {
		a.complain(fmt.Errorf("write the job's summary: %w", err)) // the tests decide the exit code
	}
	switch report.Verdict() {
	case e2e.Passed:
		return exitOK
	case e2e.Errored:
		return exitCouldNotRun
	default:
		return exitNotCompleted
	}
}

func (a *app) accept(folders []string) error {
	if len(folders) == 0 {
		folders = []string{a.config.Out}
	}
	for _, folder := range folders {
		accepted, err := e2e.Accept(folder)
		for _, file := range accepted {
			fmt.Fprintln(a.stdout, "Accepted", progress.Safe(file))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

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
			report, err := e2e.Merge(args[1:], a.config.Out, junit)
			if err != nil {
				return err
			}
			return a.showReport(report)
		},
	}
	cmd.Flags().StringVar(&junit, "junit", "", "write a JUnit report to this `FILE`")
	cmd.Flags().BoolVar(&a.json, "json", false, "print the report as JSON")
	a.addConfigFlags(cmd.Flags())
	return cmd
}
