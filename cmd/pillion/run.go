package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/loop"
)

func newRunCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   `run --url URL "task"`,
		Short: "Have a model do one task in the app",
		Example: `  pillion run --url localhost:3000 --watch "Buy a blue mug"
  PASSWORD=… pillion run --url localhost:3000 --secret PASSWORD "Sign in as ada@example.test"`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf(`give the task as one argument in quotes, such as "Buy a blue mug" (there are %d)`, len(args))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			a.config.Remember = a.remember(cmd)
			return a.runTask(cmd.Context(), func(ctx context.Context, p *pillion.Pillion) (*pillion.Task, error) {
				return p.Start(ctx, args[0])
			})
		},
	}
	a.addRunFlags(cmd.Flags())
	a.addSharedFlags(cmd)
	a.addListenFlags(cmd.Flags())
	return cmd
}

// withPillion runs a function with the configured pillion, and shuts that down afterwards.
func (a *app) withPillion(use func(*pillion.Pillion) error) (err error) {
	p, err := pillion.New(a.config)
	if err != nil {
		return err
	}
	defer func() {
		closeErr := p.Close()
		if closeErr != nil {
			a.complain(closeErr)
		}
		// Otherwise the work's own outcome decides the exit code.
		if errors.Is(closeErr, pillion.ErrTeardown) && (err == nil || errors.Is(err, exitOK)) {
			err = exitCouldNotRun
		}
	}()
	return use(p)
}

func (a *app) interactive() bool {
	return progress.IsTerminal(a.stdin) && progress.IsTerminal(a.stderr)
}

// runTask starts a task, shows its steps and its result, and returns its exit code.
func (a *app) runTask(ctx context.Context, start func(context.Context, *pillion.Pillion) (*pillion.Task, error)) error {
	if a.interactive() {
		a.config.Approver = newTerminalApprover(a.stdin, a.stderr)
	}
	if a.config.Approvals == "ask" && a.config.Approver == nil && !a.watch {
		return usagef("--approvals ask needs somebody to ask: run in a terminal, or add --watch")
	}
	a.config.Progress = a.stderr
	return a.withPillion(func(p *pillion.Pillion) error {
		if a.watch {
			if _, err := p.Watch(); err != nil {
				return err
			}
		}
		began := time.Now()
		task, err := start(ctx, p)
		if err != nil {
			return a.notStarted(ctx, err)
		}
		result, _ := task.Wait() // the result says the same
		code := a.printResult(result, time.Since(began))
		if a.watch && a.interactive() {
			a.linger(ctx)
		}
		return code
	})
}

// linger keeps the dashboard open until the user leaves.
func (a *app) linger(ctx context.Context) {
	if ctx.Err() == nil {
		fmt.Fprintln(a.stderr, "\nThe dashboard stays open. Press Ctrl-C to leave.")
		<-ctx.Done()
	}
}

// notStarted keeps the promise of --json for a run whose command line was right.
func (a *app) notStarted(ctx context.Context, err error) error {
	if !a.json || errors.Is(err, pillion.ErrInvalid) {
		return err
	}
	result, _ := loop.NotStarted(ctx, a.config.Simulate, err) // the result says the same
	return a.printResult(pillion.Result{Result: result}, 0)
}
