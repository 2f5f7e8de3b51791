package main

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/trace"
)

var repository = st.Must(filepath.Abs("../.."))

// manual returns each page's text by its path.
func manual() map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		for _, path := range st.Must(filepath.Glob(filepath.Join(repository, pattern))) {
			pages[st.Must(filepath.Rel(repository, path))] = string(st.Must(os.ReadFile(path)))
		}
	}
	return pages
}

var fence = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")

// blocks returns a page's examples in some languages.
func blocks(text string, languages ...string) (found []string) {
	for _, match := range fence.FindAllStringSubmatch(text, -1) {
		if slices.Contains(languages, match[1]) {
			found = append(found, match[2])
		}
	}
	return found
}

func TestDocsHaveNoExampleThatNoTestReads(t *testing.T) {
	for page, text := range manual() {
		known := []string{"sh", "console", "yaml", "json", "go", "text"}
		if page == "docs/api.md" || page == "docs/playwright.md" {
			known = append(known, "python", "ts")
		}
		if len(blocks(text, known...)) != len(fence.FindAllString(text, -1)) {
			t.Errorf("%s has a block that is none of %v", page, known)
		}
	}
}

func TestDocsLinkToWhatExists(t *testing.T) {
	pages := manual()
	link, path := regexp.MustCompile(`\]\(([^):#]*)(?:#([\w-]+))?\)`), regexp.MustCompile("`((?:actions|browser|cmd|docs|e2e|examples|internal|loop|tools)/[\\w./-]+)`")
	for page, text := range pages {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(filepath.Join(repository, target)); err != nil || match[2] != "" && !hasHeading(pages[target], match[2]) {
				t.Errorf("%s links to %s#%s", page, target, match[2])
			}
		}
		for _, match := range path.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(repository, match[1])); err != nil {
				t.Errorf("%s names %s", page, match[1])
			}
		}
	}
}

func hasHeading(text, anchor string) bool {
	slug := strings.NewReplacer(" ", "-", "'", "", ",", "", ":", "", ".", "")
	return slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "#") && slug.Replace(strings.ToLower(strings.TrimLeft(line, "# "))) == anchor
	})
}

func TestDocsNameEveryFlagAndNoOther(t *testing.T) {
	flags := map[string]bool{"help": true}
	for _, cmd := range (&app{config: pillion.DefaultConfig()}).newRootCommand().Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { flags[flag.Name] = false })
	}
	for page, text := range manual() {
		for _, match := range regexp.MustCompile("`[^`]*`").FindAllString(fence.ReplaceAllString(text, ""), -1) {
			if !strings.HasPrefix(match, "`--") && !strings.HasPrefix(match, "`pillion ") || strings.Contains(match, "--security-opt") {
				continue
			}
			for _, flag := range regexp.MustCompile(`--([a-z-]+)`).FindAllStringSubmatch(match, -1) {
				if _, exists := flags[flag[1]]; !exists {
					t.Errorf("%s names %s, which no command has", page, flag[0])
				}
				flags[flag[1]] = true
			}
		}
	}
	if maps.DeleteFunc(flags, func(_ string, named bool) bool { return named }); len(flags) > 0 {
		t.Errorf("no page names %v", slices.Sorted(maps.Keys(flags)))
	}
}

func TestDocsYAMLIsAccepted(t *testing.T) {
	inScratch(t)
	for _, name := range []string{"API_URL", "PASSWORD", "SHOP_PASSWORD", "CARD_NUMBER", "BYPASS_TOKEN"} {
		t.Setenv(name, "app.example.test")
	}
	for page, text := range manual() {
		for _, block := range blocks(text, "yaml") {
			const check = "- expect: Done\n"
			switch {
			case slices.Contains([]string{"docs/cli.md", "docs/models.md", "docs/security.md", "docs/tools.md"}, page), strings.HasPrefix(block, "# pillion.yaml"):
				st.Check(t, os.WriteFile(".env", nil, 0o644))
				st.Check(t, os.WriteFile("config.yaml", []byte(block), 0o644))
				config := pillion.DefaultConfig()
				st.Check(t, config.Load("config.yaml"))
				st.Check(t, st.Must(pillion.New(config)).Close())
				continue
			case strings.HasPrefix(block, "# sign-in.steps.yaml"): // a later block uses it
				st.Check(t, os.WriteFile("sign-in.steps.yaml", []byte(block), 0o644))
				continue
			case strings.HasPrefix(block, "- "):
				block = "steps:\n" + block + check
			case !strings.Contains(block, "steps:"):
				block += "steps:\n" + check
			}
			st.Check(t, os.WriteFile("a.test.yaml", []byte(block), 0o644))
			if _, err := (&spec.Loader{World: spec.World{Names: []string{"mail", "note"}, Secrets: []string{"SHOP_PASSWORD"}}}).Load("a.test.yaml"); err != nil {
				t.Errorf("%s: %v in\n%s", page, err, block)
			}
		}
	}
}

func TestDocsJSONIsWhatPillionReadsAndWrites(t *testing.T) {
	readers := map[string]func(string) error{
		"docs/cli.md": func(text string) error {
			decoder := json.NewDecoder(strings.NewReader(text))
			decoder.DisallowUnknownFields()
			return decoder.Decode(new(pillion.Result))
		},
		"docs/tests.md": func(text string) error {
			var request struct{ Steps []json.RawMessage }
			st.Check(t, json.NewDecoder(strings.NewReader(text)).Decode(&request))
			_, err := spec.ReadSteps(request.Steps, spec.World{})
			return err
		},
		"docs/traces.md": func(text string) error {
			var event trace.Event
			st.Check(t, json.Unmarshal([]byte(text), &event))
			if again := st.Must(json.Marshal(event)); string(again) != strings.TrimSpace(text) {
				return errors.New("it is written as " + string(again))
			}
			return nil
		},
		"docs/api.md": func(text string) error {
			args := []string{"--help"}
			for _, arg := range gjson.Get(text, "mcpServers.pillion.args").Array() {
				args = slices.Insert(args, len(args)-1, arg.Str)
			}
			if code := execute(t.Context(), args, nil, io.Discard, io.Discard); code != exitOK || args[0] != "mcp" {
				return code
			}
			return nil
		},
	}
	pages := manual()
	delete(pages, "docs/replay.md") // the recording package's test reads these two
	delete(pages, "docs/recording.md")
	for page, text := range pages {
		for _, block := range blocks(text, "json") {
			if readers[page] == nil {
				t.Errorf("nothing reads the JSON in %s", page)
			} else if err := readers[page](block); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

func TestDocsGoIsFromCodeThatRuns(t *testing.T) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	var code string
	for _, path := range []string{"example_test.go", "e2e/e2etest/e2etest_test.go"} {
		code += squeeze(string(st.Must(os.ReadFile(filepath.Join(repository, path)))))
	}
	for page, text := range manual() {
		for _, block := range blocks(text, "go") {
			for part := range strings.SplitSeq(block, "\n\n") {
				if !strings.Contains(code, squeeze(part)) {
					t.Errorf("%s has code that no example has:\n%s", page, part)
				}
			}
		}
	}
}
