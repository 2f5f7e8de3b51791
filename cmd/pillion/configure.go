package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pillion-dev/pillion/internal/envfile"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// deferred keeps what was typed for a flag until the config file has been read, so that the flag is applied over it.
type deferred struct {
	pflag.Value
	typed []string
}

func (d *deferred) Set(text string) error {
	d.typed = append(d.typed, text)
	return nil
}

func deferFlags(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.VisitAll(func(f *pflag.Flag) {
		if f.DefValue == "[]" || f.DefValue == "0s" {
			f.DefValue = "" // which help leaves out
		}
		if f.Name != "config" {
			f.Value = &deferred{Value: f.Value}
		}
	})
}

func variableOf(flag string) string {
	return "PILLION_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// configure layers the config file, the environment and the flags.
func (a *app) configure(cmd *cobra.Command) (err error) {
	if cmd.Flags().Lookup("config") != nil {
		if err := a.loadConfigFile(); err != nil {
			return err
		}
		if err := a.loadEnvFile(cmd.Flags()); err != nil {
			return err
		}
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) { err = cmp.Or(err, apply(f)) })
	if err != nil {
		return err
	}
	a.config.Token = os.Getenv("PILLION_TOKEN")
	a.config.Logger, err = a.newLogger(cmd.Name() == "serve")
	return err
}

func (a *app) loadConfigFile() error {
	a.configFile = cmp.Or(a.configFile, os.Getenv(variableOf("config")))
	if a.configFile == "" {
		if a.configFile = nearestConfig(); a.configFile == "" {
			return nil
		}
		a.config.Out = filepath.Join(filepath.Dir(a.configFile), a.config.Out)
	}
	return a.config.Load(a.configFile)
}

// loadEnvFile comes before the other flags, since the file may have their variables.
func (a *app) loadEnvFile(flags *pflag.FlagSet) error {
	if err := apply(flags.Lookup("env-file")); err != nil {
		return err
	}
	if err := envfile.Load(a.config.EnvFile); err != nil {
		return usagef("%w", err)
	}
	return nil
}

// nearestConfig looks in the working folder, and above it only within its git repository, since a config can run commands.
func nearestConfig() (nearest string) {
	has := func(dir, name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	here, _ := os.Getwd() // without it, only the working folder is tried
	for dir := "."; ; dir, here = filepath.Join(dir, ".."), filepath.Dir(here) {
		for _, name := range []string{"pillion.yaml", "pillion.yml"} {
			if nearest == "" && has(dir, name) {
				nearest = filepath.Join(dir, name)
			}
		}
		if dir == "." && nearest != "" || has(dir, ".git") {
			return nearest
		}
		if here == filepath.Dir(here) {
			return ""
		}
	}
}

func apply(f *pflag.Flag) error {
	d, ok := f.Value.(*deferred)
	if !ok {
		return nil
	}
	f.Value = d.Value
	source, texts := "--"+f.Name, d.typed
	if text := strings.TrimSpace(os.Getenv(variableOf(f.Name))); len(texts) == 0 && text != "" {
		source, texts, f.Changed = variableOf(f.Name), []string{text}, true
	}
	for _, text := range texts {
		if err := set(f.Value, text); err != nil {
			if f.Annotations[holdsCredentials] != nil {
				return usagef("%s: %w", source, err)
			}
			return usagef("%s %.60q: %w", source, text, err)
		}
	}
	return nil
}

// holdsCredentials annotates a flag whose value must not be repeated in a message.
const holdsCredentials = "credentials"

// numberKinds word the types of flags, in the place of strconv's errors.
var numberKinds = map[string]string{"int": "a whole number", "int64": "a whole number", "float64": "a number"}

// set reads a value as pillion.yaml would, and words the fault in the same way.
func set(value pflag.Value, text string) error {
	switch value.Type() {
	case "duration":
		d, err := yamlfile.ParseDuration(text)
		if err != nil {
			return err
		}
		text = d.String()
	case "bool":
		b, err := yamlfile.ParseBool(text)
		if err != nil {
			return err
		}
		text = fmt.Sprint(b)
	}
	err := value.Set(text)
	if want := numberKinds[value.Type()]; err != nil && want != "" {
		return errors.New("expected " + want)
	}
	return err
}

func (a *app) newLogger(server bool) (*slog.Logger, error) {
	level := slog.LevelWarn
	if server {
		if a.json {
			a.logFormat = "json"
		}
		level = slog.LevelInfo
	}
	if a.logLevel != "" && level.UnmarshalText([]byte(a.logLevel)) != nil {
		return nil, usagef("--log-level %.40q: use debug, info, warn or error", a.logLevel)
	}
	options := &slog.HandlerOptions{Level: level}
	if a.logFormat == "" && !server {
		return slog.New(progress.Log(a.stderr, level)), nil
	}
	switch a.logFormat {
	case "", "text":
		return slog.New(slog.NewTextHandler(a.stderr, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(a.stderr, options)), nil
	}
	return nil, usagef("--log-format %.40q: use text or json", a.logFormat)
}

// playwrightFlags are the ones that newcomers type, with Pillion's for the same job.
var playwrightFlags = map[string]string{"headed": "watch", "ui": "watch", "grep": "name", "repeat-each": "repeat"}

func suggestFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	given := unknown.GetSpecifiedName()
	if nearest := yamlfile.Nearest(cmp.Or(playwrightFlags[given], given), names); nearest != "" && len(given) > 1 {
		return fmt.Errorf("%w: did you mean --%s?", err, nearest)
	}
	return err
}
