package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/session"
)

// How a run's flags are kept for a resume. The others are kept as they are.
var (
	forgottenFlags  = []string{"config", "out", "json", "watch", "addr", "public-url", "log-level", "log-format"}
	credentialFlags = []string{"header", "http-credentials", "cdp-url"}
	pathFlags       = []string{"env-file", "files", "ca-file", "storage-state", "save-storage-state"}
)

// remembered is how a run was started.
type remembered struct {
	Config string `json:"config,omitempty"`
	// Flags holds each flag's values. A flag with credentials has none.
	Flags map[string][]string `json:"flags"`
}

func newResumeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   `resume DIR ["message"]`,
		Short: "Go on with a run that was interrupted",
		Long: `Go on with the run whose trace is in DIR, after Ctrl-C, a kill, an outage or a budget.

It keeps the run's config file and flags; flags given now win. A message is a new task in the same conversation.`,
		Example: `  pillion resume pillion-out/ID --max-turns 200`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 {
				return errors.New("give the folder of a trace, and at most one message in quotes")
			}
			return nil
		},
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			a.began = true
			if err := a.recall(cmd.Flags(), args[0]); err != nil {
				return session.Mark(pillion.ErrInvalid, err)
			}
			return a.configure(cmd)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			a.config.Remember = a.remember(cmd)
			return a.runTask(cmd.Context(), func(ctx context.Context, p *pillion.Pillion) (*pillion.Task, error) {
				return p.Resume(ctx, args[0], append(args, "")[1])
			})
		},
	}
	a.addRunFlags(cmd.Flags())
	a.addSharedFlags(cmd)
	a.addListenFlags(cmd.Flags())
	return cmd
}

// remember returns what a run keeps for its resume: its config file's place, and the flags that were set.
func (a *app) remember(cmd *cobra.Command) json.RawMessage {
	r := remembered{Flags: map[string][]string{}}
	if a.configFile != "" {
		r.Config = absolute(a.configFile)
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if f.Changed && !slices.Contains(forgottenFlags, f.Name) {
			r.Flags[f.Name] = a.valuesOf(f)
		}
	})
	data, _ := json.Marshal(r) // strings always encode
	return data
}

func (a *app) valuesOf(f *pflag.Flag) (values []string) {
	switch list, isList := f.Value.(pflag.SliceValue); {
	case slices.Contains(credentialFlags, f.Name):
	case f.Name == "secret":
		for _, s := range a.config.Secrets {
			values = append(values, s.Name)
		}
	case isList:
		values = slices.Clone(list.GetSlice())
	default:
		values = []string{f.Value.String()}
	}
	for i, value := range values {
		if slices.Contains(pathFlags, f.Name) && value != "" || f.Name == "chrome" && filepath.Base(value) != value {
			values[i] = absolute(value)
		}
	}
	return values
}

func absolute(path string) string {
	whole, _ := filepath.Abs(path) // without a working folder, the path is the best there is
	return cmp.Or(whole, path)
}

// recall gives the flags that are not set now the values that they had in the run.
func (a *app) recall(flags *pflag.FlagSet, dir string) error {
	from, err := session.ReadResume(dir)
	if err != nil {
		return err
	}
	r := remembered{Flags: map[string][]string{"model": {from.Summary.Model}}}
	if from.Remembered != nil {
		if err := json.Unmarshal(from.Remembered, &r); err != nil {
			return fmt.Errorf("the settings stored in %s are damaged: %w", dir, err)
		}
	}
	a.configFile = cmp.Or(a.configFile, os.Getenv(variableOf("config")), r.Config)
	for name, values := range r.Flags {
		if flags.Lookup(name) == nil || flags.Changed(name) || os.Getenv(variableOf(name)) != "" {
			continue
		}
		if slices.Contains(credentialFlags, name) {
			fmt.Fprintln(a.stderr, progress.StyleOf(a.stderr).Warn("The run had --"+name+", which is never stored. Give it again if the app needs it."))
		}
		for _, value := range values {
			err = cmp.Or(err, flags.Set(name, value))
		}
	}
	return err
}
