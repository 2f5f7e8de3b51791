// Command pillion gives a computer-use model a real Chrome beside a web app.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/session"
)

// An exitCode is an error that has been reported already.
type exitCode int

const (
	exitOK           exitCode = 0
	exitNotCompleted exitCode = 1
	exitUsage        exitCode = 2
	exitCouldNotRun  exitCode = 3
	exitInterrupted  exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// usagef returns an error that exits with exitUsage.
func usagef(format string, args ...any) error {
	return session.Mark(pillion.ErrInvalid, fmt.Errorf(format, args...))
}

// errTerminated is the cause of a context that SIGTERM has ended.
var errTerminated = errors.New("terminated")

func main() {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		var cause error
		if <-signals == syscall.SIGTERM {
			cause = errTerminated
		}
		cancel(cause)
		signal.Reset(os.Interrupt) // a second Ctrl-C ends the process at once
	}()
	os.Exit(int(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)))
}

// app is what the commands share. Its config is complete by the time that a command runs.
type app struct {
	config         pillion.Config
	stdin          io.Reader
	stdout, stderr io.Writer

	configFile          string
	json, watch         bool
	logLevel, logFormat string
	began               bool // the command line has been accepted
	reported            bool // tests have run, and their reports are written
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) exitCode {
	a := &app{config: pillion.DefaultConfig(), stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.newRootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitOK
	}
	if code, reported := errors.AsType[exitCode](err); reported {
		return code
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	a.complain(err)
	if cmd.Name() == "test" && !a.reported {
		if err := a.abortTests(args, err); err != nil {
			a.complain(err)
		}
	}
	if !a.began {
		fmt.Fprintf(stderr, "See '%s --help'.\n", cmd.CommandPath())
	}
	if !a.began || errors.Is(err, pillion.ErrInvalid) {
		return exitUsage
	}
	return exitCouldNotRun
}

func (a *app) complain(err error) {
	fmt.Fprintln(a.stderr, progress.StyleOf(a.stderr).Bad("pillion:"), progress.Safe(err.Error()))
}

func (a *app) newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "pillion",
		Short: "A real Chrome for a computer-use model, beside your web app",
		Long: `Pillion gives a computer-use model a real Chrome beside your web app, and shows you what it does.

A flag beats the variable PILLION_<FLAG>, which beats pillion.yaml.`,
		Version:       pillion.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			a.began = true
			return a.configure(cmd)
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("pillion {{.Version}}\n")
	groupFlagsInHelp(root)
	root.SetFlagErrorFunc(suggestFlag)
	for _, newCommand := range commands {
		cmd := newCommand(a)
		deferFlags(cmd.Flags())
		root.AddCommand(cmd)
	}
	return root
}

var commands = []func(*app) *cobra.Command{
	newRunCommand, newResumeCommand, newTestCommand, newRecordCommand, newReportCommand, newInitCommand,
	newServeCommand, newViewCommand, newMCPCommand, newDoctorCommand, newHealthCommand, newDemoCommand, newVersionCommand,
}

func newVersionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { fmt.Fprintln(a.stdout, "pillion", pillion.Version()) },
	}
}
