package spec

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/encoding/unicode"

	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// load reads a.test.yaml from among the files.
func load(t *testing.T, files map[string]string) (*Test, error) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return first(new(Loader).Load("a.test.yaml"))
}

func first(tests []*Test, err error) (*Test, error) {
	if err != nil {
		return nil, err
	}
	return tests[0], nil
}

func TestFilesOfVersion1AreRead(t *testing.T) {
	test, err := first(new(Loader).Load("testdata/v1/all.test.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	counts := []int{len(test.Before), len(test.Steps), len(test.After), len(test.Users["ada"].Steps), len(test.Secrets), len(test.Writes.Ignore)}
	if diff := cmp.Diff([]int{1, 36, 1, 2, 2, 1}, counts); diff != "" || test.StepTimeout != 5*time.Second || test.Display.Width != 390 {
		t.Errorf("%s in %+v", diff, test)
	}
}

func TestFaultsAreNamedWithTheirPlace(t *testing.T) {
	for source, want := range map[string]string{
		"":                                                       "1:1: a test is keys with values",
		"stages: []\nversion: 2":                                 "2:10: this file has format 2, and this pillion reads up to 1: upgrade pillion",
		"version: 1.4.0":                                         "write 1, or leave it out",
		"step: []":                                               `1:1: unknown key "step": did you mean "steps"?`,
		"steps:\n  - click: Go":                                  "checks nothing",
		"after: [{expect: x}]":                                   "checks nothing",
		"steps:\n  - clik: Go":                                   `2:5: unknown step "clik": did you mean "click"?`,
		"steps:\n  - wait: 3s":                                   "steps wait by themselves",
		"steps:\n  - reload":                                     "write press: F5",
		"steps:\n  - fill:\n    Email: x":                        `3:5: indent "Email" further than fill`,
		"steps:\n  - click Go":                                   "2:5: a step is a verb",
		"steps:\n  - click: Go\n    expect: x":                   "3:5: click and expect are two steps",
		"steps:\n  - click: {txt: Go}":                           `2:13: click has no key "txt": did you mean "text"?`,
		"steps:\n  - click: {role: buton}":                       `2:19: click: unknown role "buton": did you mean "button"?`,
		"steps:\n  - click: #go":                                 "name the element",
		"steps:\n  - expect: #1001":                              "put quotes around text that starts with #",
		"steps:\n  - expect: ''":                                 "checks nothing",
		"steps:\n  - expect: {status: 200}":                      "only be given with request",
		"steps:\n  - expect: {request: PSOT /x}":                 `did you mean "POST"?`,
		"steps:\n  - {expect: x, optional: yes}":                 "cannot be optional",
		"steps:\n  - {expect: x, timeout: 5}":                    "with its unit",
		"steps:\n  - expect: ${uniqe}":                           "2:13: unknown name ${uniqe}: did you mean ${unique}?",
		"steps:\n  - expect: ${today+3}":                         "is not a date",
		"steps:\n  - expect: ${totp:KEY}":                        "add it to secrets",
		"steps:\n  - expect: {url: /a/${x}}":                     "quotes",
		"steps:\n  - expect: ${x}\n  - {save: x, from: y}":       "unknown name ${x}",
		"steps:\n  - press: Entr":                                "Entr",
		"steps:\n  - fill: Email":                                "each field's label",
		"steps:\n  - fill: {Colour: }":                           "has no value",
		"steps:\n  - {save: x, pattern: '('}":                    "not a regular expression",
		"steps:\n  - expect: {field: x, value: }":                "2:24: value has no value",
		"steps:\n  - expect: {no_text: '/(?=x)/'}":               "is a pattern",
		"steps:\n  - expect: {element: x, count: {at_least: 0}}": "checks nothing",
		"steps:\n  - expect: {table: x}":                         "table takes rows",
		"steps:\n  - expect: {table: x, rows: {A: }}":            "has no text",
		"steps:\n  - {mock: /x, status: 99}":                     "2:24: mock: the status must be",
		"steps:\n  - {mock: /x, abort: yes, body: x}":            "gets no answer",
		"steps:\n  - {mock: /x, file: x.json}":                   "there is no file x.json",
		"steps:\n  - clock: +30m":                                "2:12: clock:",
		"clock: ${x}":                                            "1:8: the clock is set before ${x}",
		"name: x\ndevice: watch":                                 `2:9: unknown device "watch"`,
		"time_zone: Mars":                                        "1:12: unknown time zone",
		"geolocation: {latitude: 1}":                             "needs both",
		"cookies: {a b: c}":                                      "1:11:",
		"each: []":                                               "1:7: each has no rows",
		"each: [{a: 1}, {b: 2}]":                                 `this row has no "a"`,
		"each: [{a: 1}]\nvars: {a: 2}":                           "a is a variable already",
		"each: [{n: 1}, {n: x}]\nsteps:\n  - {expect: x, timeout: '${n}s'}": "with the row at a.test.yaml:1:20",
		"steps:\n  - as: bob":                           "nobody under users",
		"steps:\n  - use: circel.yaml":                  "did you mean circle.yaml?",
		"steps:\n  - use: circle.yaml":                  "circle.yaml → circle.yaml",
		"steps:\n  - use: greet.yaml":                   "needs a value for name",
		"steps:\n  - {use: greet.yaml, with: {nam: x}}": `did you mean "name"?`,
		"steps:\n  - use: bomb0.yaml":                   "more than 10000 steps",
		strings.Repeat("#", yamlfile.MaxSize+1):         "MB",
	} {
		files := map[string]string{"a.test.yaml": source, "circle.yaml": "- use: circle.yaml", "greet.yaml": "params: [name]\nsteps:\n  - expect: ${name}", "bomb9.yaml": "- expect: x"}
		for i := range 9 {
			files[fmt.Sprintf("bomb%d.yaml", i)] = strings.Repeat(fmt.Sprintf("- use: bomb%d.yaml\n", i+1), 10)
		}
		if _, err := load(t, files); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.80q: got %v, want %s", source, err, want)
		}
	}
}

func TestValuesStayAsTypedHoweverTheFileWasSaved(t *testing.T) {
	const clean = "name: Café\nsteps:\n  - fill: {A: 007, B: 1.10, C: no, D: 2027-01-31}\n  - expect: é\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, source := range []string{
		clean, utf16, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "é", "e\u0301"), strings.ReplaceAll(clean, "fill", "Fill"),
	} {
		test, err := load(t, map[string]string{"a.test.yaml": source})
		if err != nil {
			t.Fatal(err)
		}
		got := []string{test.Name}
		for _, entry := range test.Steps[0].Args.(Fill).Entries() {
			got = append(got, entry.Values...)
		}
		if diff := cmp.Diff([]string{"Café", "007", "1.10", "no", "2027-01-31"}, got); diff != "" {
			t.Errorf("%q: %s", source, diff)
		}
	}
}

func TestTheSchemaTakesTheExamplesAndRefusesATypo(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(Schema(), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(node *yamlfile.Node, err error) error {
		var value any
		if err != nil {
			return err
		}
		data, _ := json.Marshal(node.Value())
		if err := json.Unmarshal(data, &value); err != nil {
			return err
		}
		return resolved.Validate(value)
	}
	files, _ := filepath.Glob("../../../examples/shop/*.yaml")
	for _, file := range files {
		if err := validate(yamlfile.Read(file)); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
	if len(files) == 0 || validate(yamlfile.Parse("", []byte("steps: [{click: {txt: Go}}]"))) == nil {
		t.Error("the schema checked nothing")
	}
}

func FuzzSteps(f *testing.F) {
	for _, seed := range []string{
		`{click: {text: "${unique}", in: a}, optional: true}`, `{fill: [a], into: b}`, `{select: {a: [b, c]}}`, `{scroll: {to: x}}`,
		`{expect: {request: POST /x, body: {a: [1]}, times: 1}}`, `{http: /x, save: {a: {pattern: "(x)"}}}`, `{judge: "${today+1d:D}", mask: [a]}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		steps, err := ReadSteps([]json.RawMessage{data}, World{})
		if err != nil {
			return
		}
		if _, err := steps[0].Bind(func(text string) (string, error) { return text, nil }); err != nil {
			t.Errorf("a step that was read cannot be bound: %v", err)
		}
	})
}
