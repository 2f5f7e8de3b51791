package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/openai"
)

// addSharedFlags adds the flags of every command that drives a browser.
func (a *app) addSharedFlags(cmd *cobra.Command) {
	flags, c := cmd.Flags(), &a.config
	flags.StringVar(&c.URL, "url", "", "the app's `URL`; http is assumed")
	flags.StringVar(&c.App.Start, "start", "", "the `COMMAND` that starts the app, if it does not answer already")
	flags.Func("secret", "a secret `NAME` that may be typed as ${NAME}; its value is in that environment variable (repeatable)", a.secretFlag())
	flags.StringVar(&c.Approvals, "approvals", "", "`ask|deny|allow` calls that need consent (default ask where a person can answer, else deny)")
	inGroup(flags, "Model", func(flags *pflag.FlagSet) { addAgentFlags(flags, &c.AgentConfig) })
	inGroup(flags, "Browser", a.addBrowserFlags)
	a.addConfigFlags(flags)
}

func (a *app) addConfigFlags(flags *pflag.FlagSet) {
	flags.StringVar(&a.config.Out, "out", a.config.Out, "the `DIR` for traces, downloads and reports")
	flags.StringVar(&a.configFile, "config", "", "the config `FILE` (default pillion.yaml, if there is one)")
	flags.StringVar(&a.config.EnvFile, "env-file", "", "a .env `FILE`, for the variables that the environment lacks")
	flags.StringVar(&a.logLevel, "log-level", "", "log from this `LEVEL` up: debug, info, warn or error")
	flags.StringVar(&a.logFormat, "log-format", "", "log as `text|json`")
}

func addAgentFlags(flags *pflag.FlagSet, c *pillion.AgentConfig) {
	flags.StringVar(&c.Model, "model", "", "the model's `name`, from which its vendor follows (default "+openai.DefaultModel+")")
	flags.StringVar(&c.Vendor, "vendor", "", "the `name` of the model's service: openai, azure, anthropic, gemini, bedrock, vertex or chat")
	flags.StringVar(&c.Instructions, "instructions", "", "`text` to add to the model's instructions")
	flags.StringVar(&c.ReasoningEffort, "reasoning-effort", "", "the `level` at which the model thinks, such as low or high")
	flags.BoolVar(&c.Stateless, "stateless", false, "have OpenAI store nothing, and send the history with each request")
	flags.IntVar(&c.MaxTurns, "max-turns", 0, fmt.Sprintf("stop after `N` model responses (default %d)", loop.DefaultMaxTurns))
	flags.IntVar(&c.MaxToolCalls, "max-tool-calls", 0, "stop after `N` tool calls")
	flags.IntVar(&c.MaxTokens, "max-tokens", 0, "stop after `N` tokens, input and output together")
	flags.Float64Var(&c.MaxCost, "max-cost", 0, "stop once the model has cost this many US `dollars`")
	flags.DurationVar(&c.Timeout, "timeout", 0, "stop a task after this long, such as 10m")
	flags.BoolVar(&c.Simulate, "simulate", false, "run the model against placeholder tools, with no browser and no effects")
}

func (a *app) addBrowserFlags(flags *pflag.FlagSet) {
	c := &a.config.BrowserConfig
	flags.StringVar(&c.Display, "display", c.Display, "the screen's size, `WxH`")
	flags.StringVar(&c.Chrome, "chrome", "", "the `PATH` of Chrome or its headless shell (default: search)")
	flags.StringVar(&c.CDPURL, "cdp-url", "", "use the running Chrome or the grid at this `URL`, such as http://chrome:9222")
	flags.TextVar(&c.MaxTabMemory, "max-tab-memory", c.MaxTabMemory, "stop a page that takes more than this `SIZE`; 0 is no limit")
	flags.TextVar(&c.MaxChromeMemory, "max-chrome-memory", c.MaxChromeMemory, "replace Chrome when, without its tabs, it takes this `SIZE`; 0 is never")
	flags.StringSliceVar(&c.AllowHosts, "allow-host", nil, "let the browser reach only the app and this `HOST`, such as *.example.com (repeatable)")
	flags.StringVar(&c.Files, "files", "", "the `DIR` whose files may be uploaded")
	flags.DurationVar(&c.AppWait, "app-wait", c.AppWait, "how long to wait for an app that is not up yet")
	flags.StringVar(&c.StorageState, "storage-state", "", "start signed in, from a `FILE` in Playwright's storage-state format")
	flags.Func("header", "send `'NAME: VALUE'` with every request to the app's origin (repeatable)", a.setHeader)
	flags.Func("http-credentials", "answer the app's HTTP sign-in with `USER:PASSWORD`", func(text string) error {
		put(&c.HTTPCredentials, "app", text)
		return nil
	})
	flags.Lookup("header").Annotations = map[string][]string{holdsCredentials: {}}
	flags.StringSliceVar(&c.CAFiles, "ca-file", nil, "trust the certificate authorities in this PEM `FILE` (repeatable)")
	flags.BoolVar(&c.IgnoreCertErrors, "ignore-cert-errors", false, "accept any certificate")
	flags.BoolVar(&c.KeepPlainHTTP, "keep-plain-http", false, "do not make a plain-http service name a secure context")
	flags.StringVar(&c.Locale, "locale", "", "the browser's language `TAG`, such as de-DE")
	flags.StringVar(&c.TimeZone, "time-zone", "", "the browser's time `ZONE`, such as Europe/Berlin")
	flags.StringVar(&c.ColorScheme, "color-scheme", "", "prefer `light|dark`")
	flags.Float64Var(&c.Scale, "scale", 0, "the device pixel `RATIO` that pages see")
	flags.StringVar(&c.UserAgent, "user-agent", "", "the browser's User-Agent `TEXT`")
	flags.StringSliceVar(&c.Permissions, "permission", nil, "grant pages the permission `NAME`, such as notifications (repeatable)")
}

// addListenFlags adds the flags of every command that can serve the dashboard.
func (a *app) addListenFlags(flags *pflag.FlagSet) {
	flags.StringVar(&a.config.Addr, "addr", "", "listen at `HOST:PORT` (default 127.0.0.1:7117)")
	flags.StringSliceVar(&a.config.PublicURLs, "public-url", nil, "the `URL` under which a proxy or a service name leads here (repeatable)")
}

// addRunFlags adds the flags that [app.runTask] obeys.
func (a *app) addRunFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&a.watch, "watch", false, "also serve the dashboard, and print its link")
	flags.BoolVar(&a.json, "json", false, "print the result as one JSON object")
	flags.StringVar(&a.config.SaveStorageState, "save-storage-state", "", "save the sign-in to this `FILE` when the task is completed")
}

// secretFlag replaces the file's list of secrets, but keeps the origins that the file names for each.
func (a *app) secretFlag() func(string) error {
	var inFile []pillion.Secret
	first := true
	return func(names string) error {
		if first {
			inFile, a.config.Secrets, first = a.config.Secrets, nil, false
		}
		if strings.Contains(names, "=") {
			names, _, _ = strings.Cut(names, ",") // what follows may be part of a value; the config's check explains
		}
		for name := range strings.SplitSeq(names, ",") {
			s := pillion.Secret{Name: strings.TrimSpace(name)}
			if i := slices.IndexFunc(inFile, func(f pillion.Secret) bool { return f.Name == s.Name }); i >= 0 {
				s = inFile[i]
			}
			a.config.Secrets = append(a.config.Secrets, s)
		}
		return nil
	}
}

func (a *app) setHeader(text string) error {
	name, value, found := strings.Cut(text, ":")
	if !found {
		return errors.New("write it as 'Name: value'")
	}
	headers := a.config.Headers["app"]
	put(&headers, strings.TrimSpace(name), strings.TrimSpace(value))
	put(&a.config.Headers, "app", headers)
	return nil
}

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}
