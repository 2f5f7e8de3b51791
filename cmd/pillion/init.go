package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

var (
	//go:embed starter/pillion.yaml
	starterConfig string
	//go:embed starter/home.yaml
	starterTest string
)

func newInitCommand(a *app) *cobra.Command {
	var address, start string
	var agent bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a config and a first test here",
		Long:  "Writes pillion.yaml, tests/home.test.yaml and its schema, and has git ignore the output folder. It replaces no file.",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return a.initialize(address, start, agent) },
	}
	cmd.Flags().StringVar(&address, "url", "http://localhost:3000", "the app's `URL`")
	cmd.Flags().StringVar(&start, "start", "", "the `COMMAND` that starts the app")
	cmd.Flags().BoolVar(&agent, "agent", false, "also write a skill file and MCP settings for coding agents")
	return cmd
}

func (a *app) initialize(address, start string, agent bool) error {
	u, err := actions.ParseURL(address)
	if err != nil {
		return usagef("--url: %w", err)
	}
	home := strings.NewReplacer("APP_PATH", strconv.Quote(u.RequestURI()), "APP_REQUEST", strconv.Quote("GET "+cmp.Or(u.Path, "/")))
	config := "pillion.yaml"
	if _, err := os.Stat("pillion.yml"); err == nil {
		config = "pillion.yml"
	}
	settings, next := strings.Replace(starterConfig, "APP_URL", strconv.Quote(u.String()), 1), "Start your app, or set app.start in "+config+". Then run"
	if start != "" {
		settings, next = strings.Replace(settings, "# app:\n#   start: npm run dev", "app:\n  start: "+strconv.Quote(start), 1), "Now run"
	}
	type starter struct{ path, content string }
	starters := []starter{
		{config, settings},
		{"tests/home.test.yaml", home.Replace(starterTest)},
		{"tests/pillion.schema.json", string(spec.Schema())},
	}
	if agent {
		starters = append(starters, starter{skillPath, starterSkill})
	}
	for _, file := range starters {
		switch err := create(file.path, file.content); {
		case errors.Is(err, fs.ErrExist):
			fmt.Fprintln(a.stdout, "Kept ", file.path)
		case err != nil:
			return err
		default:
			fmt.Fprintln(a.stdout, "Wrote", file.path)
		}
	}
	for _, pattern := range []string{a.config.Out + "/", ".env"} { // the settings suggest that file for secrets
		if err := a.ignore(pattern); err != nil {
			return err
		}
	}
	if agent {
		if err := a.addMCPServers(); err != nil {
			return err
		}
	}
	fmt.Fprintln(a.stderr, "\n"+next+": pillion test\nTo write a test by using the app: pillion record tests/first.test.yaml")
	return nil
}

func create(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return writeWith(os.O_EXCL, path, content)
}

func writeWith(flag int, path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return cmp.Or(err, file.Close())
}

// ignore adds a line to .gitignore, with the line ends that the file has.
func (a *app) ignore(pattern string) error {
	old, err := os.ReadFile(".gitignore")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, end := string(old), "\n"
	if slices.ContainsFunc(strings.Fields(text), func(line string) bool { return strings.Trim(line, "/") == strings.Trim(pattern, "/") }) {
		return nil
	}
	if strings.Contains(text, "\r\n") {
		end = "\r\n"
	}
	line := pattern + end
	if text != "" && !strings.HasSuffix(text, "\n") {
		line = end + line
	}
	if err := writeWith(os.O_APPEND, ".gitignore", line); err != nil {
		return err
	}
	fmt.Fprintln(a.stdout, "Added", pattern, "to .gitignore")
	return nil
}
