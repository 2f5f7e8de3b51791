package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

func newTestCommand(a *app) *cobra.Command {
	var list, accept, schema bool
	cmd := &cobra.Command{
		Use:   "test [FILE or DIR]...",
		Short: "Run *.test.yaml files against the app",
		Example: `  pillion test --url localhost:3000
  pillion test tests/checkout.test.yaml --watch
  pillion test tests/checkout.test.yaml:12 --hold
  pillion test --mode replay --shard 2/8 --junit junit.xml
  pillion test --accept downloaded-pillion-out`,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case schema:
				_, err := a.stdout.Write(spec.Schema())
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
	flags.BoolVar(&accept, "accept", false, "save the healed and changed recordings of an earlier run, from --out or from the given folders")
	flags.BoolVar(&schema, "schema", false, "print the JSON Schema of test files")
	flags.BoolVar(&a.watch, "watch", false, "also serve the dashboard, and print its link")
	flags.BoolVar(&a.json, "json", false, "print the report as JSON")
	a.addSharedFlags(cmd)
	a.addListenFlags(flags)
	return cmd
}

func addTestFlags(flags *pflag.FlagSet, o *e2e.Options) {
	flags.StringVar(&o.Mode, "mode", "", "how \"do\" steps run: `auto|replay|record` (default replay if CI is set, else auto)")
	flags.StringArrayVar(&o.Names, "name", nil, "run the tests whose name holds this `TEXT` (repeatable)")
	flags.StringSliceVar(&o.Tags, "tag", nil, "run the tests that have this `TAG` (repeatable)")
	flags.StringSliceVar(&o.SkipTags, "skip-tag", nil, "leave out the tests that have this `TAG` (repeatable)")
	flags.StringVar(&o.Shard, "shard", "", "run one `PART` of the tests, such as 2/8")
	flags.StringVar(&o.Durations, "durations", "", "balance the shards by the times in this earlier `REPORT`.json")
	flags.BoolVar(&o.LastFailed, "last-failed", false, "run the tests that failed in the last run under --out")
	flags.BoolVar(&o.OnChange, "on-change", false, "stay, and run a test again whenever one of its files is saved")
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
	flags.BoolVar(&o.Hold, "hold", false, "keep a failed test's browser open in the dashboard; with FILE:LINE, stop before that line")
	flags.BoolVar(&o.Prove, "prove", false, "run each passing test again without each of its writes, and fail one that does not notice")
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
	options := a.withReports(a.config.Test)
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
	a.reported = true
	if a.watch && a.interactive() {
		a.linger(ctx)
	}
	return cmp.Or[error](err, codeOf(report))
}

// abortTests is for a test command that has run no test. It reads the little that it needs anew,
// since the command line or the config may be what is wrong.
func (a *app) abortTests(args []string, cause error) error {
	flags := pflag.NewFlagSet("test", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	out := flags.String("out", cmp.Or(os.Getenv(variableOf("out")), a.config.Out), "")
	junit := flags.String("junit", cmp.Or(os.Getenv(variableOf("junit")), a.config.Test.JUnit), "")
	runsNothing := new(bool)
	for _, name := range []string{"list", "accept", "schema"} {
		flags.BoolVar(runsNothing, name, false, "")
	}
	_ = flags.Parse(args) // the cause has said what is wrong with them
	if *runsNothing {
		return nil
	}
	return e2e.Abort(*out, *junit, cause)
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
