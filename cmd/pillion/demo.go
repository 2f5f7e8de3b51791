package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/internal/demo"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/session"
)

const (
	demoViewerWait = 30 * time.Second
	demoPause      = 1200 * time.Millisecond
)

type demoOptions struct{ exit, standIn bool }

func newDemoCommand(a *app) *cobra.Command {
	var options demoOptions
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch a task run on a built-in shop",
		Long: `Serves a small shop, has a model buy a mug in it, and checks the order in the shop's own data.
Then it replays a recorded test with no model, against the shop and against one with a hidden bug.

With OPENAI_API_KEY or ANTHROPIC_API_KEY set it uses a real model, which costs money. Without a key a scripted
stand-in plays the model. The task starts when you open the dashboard's link, and the dashboard stays open afterwards.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.runDemo(cmd.Context(), options) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.exit, "exit", false, "wait for no viewer, and exit at the end")
	flags.BoolVar(&options.standIn, "stand-in", false, "use the stand-in even if there is a key")
	flags.StringVar(&a.config.Model, "model", "", "the real model's `NAME`")
	flags.StringVar(&a.config.Chrome, "chrome", "", "the `PATH` of Chrome or its headless shell (default: search)")
	flags.StringVar(&a.config.Out, "out", a.config.Out, "the `DIR` for the trace")
	a.addListenFlags(flags)
	return cmd
}

// chooseRealModel reports whether there is a real model to use. With only Anthropic's key, it chooses that vendor.
func (a *app) chooseRealModel() bool {
	isSet := func(name string) bool { return strings.TrimSpace(os.Getenv(name)) != "" }
	switch {
	case a.config.Model != "", isSet("OPENAI_API_KEY"), isSet("AZURE_OPENAI_API_KEY"):
		return true
	case isSet("ANTHROPIC_API_KEY"):
		a.config.Vendor = "anthropic"
		return true
	}
	return false
}

func (a *app) runDemo(ctx context.Context, options demoOptions) error {
	d := demo.Start(time.Now())
	defer d.Close()
	d.Configure(&a.config)
	a.config.Progress = a.stderr
	var viewerWait, pause time.Duration
	if !options.exit {
		viewerWait, pause = demoViewerWait, demoPause
	}
	join := func(*session.Session) {}
	if options.standIn || !a.chooseRealModel() {
		standIn := d.NewStandIn(pause)
		defer standIn.Close()
		standIn.Configure(&a.config)
		join = standIn.Join
	}
	a.config.BeforeTask = func(ctx context.Context, s *session.Session) {
		join(s)
		select {
		case <-s.Watched():
		case <-s.Done():
		case <-time.After(viewerWait):
		case <-ctx.Done():
		}
	}
	a.introduceDemo(options)
	return a.withPillion(func(p *pillion.Pillion) error {
		if _, err := p.Watch(); err != nil {
			return err
		}
		began := time.Now()
		task, err := p.Start(ctx, d.Task())
		if err != nil {
			return err
		}
		result, _ := task.Wait() // the result says the same
		code := a.printResult(result, time.Since(began))
		if code == exitOK || code == exitNotCompleted {
			code = max(code, a.checkOrder(d))
		}
		err = code
		if code == exitOK {
			err = a.showReplay(ctx, p, d)
		}
		if !options.exit {
			a.linger(ctx)
		}
		return err
	})
}

func (a *app) introduceDemo(options demoOptions) {
	fmt.Fprintln(a.stderr, "The demo shop is at", a.config.URL)
	if notice := a.config.Notice; notice != "" {
		fmt.Fprintln(a.stderr, notice)
	}
	if !options.exit {
		fmt.Fprintf(a.stderr, "The task starts when you open the link below, or in %.0f seconds.\n", demoViewerWait.Seconds())
	}
}

func (a *app) checkOrder(d *demo.Demo) exitCode {
	style := progress.StyleOf(a.stdout)
	order, err := d.Check()
	if err != nil {
		fmt.Fprintln(a.stdout, style.Bad("✗ The shop's own data disagrees:"), progress.Safe(err.Error()))
		return exitNotCompleted
	}
	fmt.Fprintln(a.stdout, style.Good("✓ The shop's own data agrees:"), progress.Safe(order))
	return exitOK
}

// showReplay replays a recorded test against the shop, and then against a shop whose fault no page shows.
func (a *app) showReplay(ctx context.Context, p *pillion.Pillion, d *demo.Demo) error {
	options, err := demo.Suite(a.config.Out)
	if err != nil {
		return err
	}
	var failures strings.Builder
	options.Progress, options.Summary = a.stderr, &failures
	style := progress.StyleOf(a.stderr)
	fmt.Fprintln(a.stderr, "\n"+style.Bold("A test keeps such a run as a recording, and replays it with no model:"))
	sound, err := p.Test(ctx, options)
	if err != nil {
		return err
	}
	if sound.Verdict != e2e.Passed {
		fmt.Fprint(a.stdout, failures.String())
		return codeOf(sound)
	}
	fmt.Fprintln(a.stderr, "\n"+style.Bold("Now the shop gets a bug: orders fail, but the page still says “Order confirmed”."))
	d.Break()
	options.Summary = a.stderr
	broken, err := p.Test(ctx, options)
	if err != nil {
		return err
	}
	if broken.Verdict != e2e.Failed {
		return errors.New("the replay did not catch the bug")
	}
	fmt.Fprintln(a.stdout, "\n"+progress.StyleOf(a.stdout).Good("✓ The replay passed on the sound shop, and caught the broken one."))
	return exitOK
}
