package spec_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

const commented = `# Checks the cart.
name: Cart # for reports
steps:
    # Start empty.
    - goto: /cart

    # The main part.
    - fill:
        # not the nickname
        Name: Ada # the owner
    - expect: Saved
    # The end.
after:
  - http: POST /reset
`

func TestWriteFileKeepsAllButTheSteps(t *testing.T) {
	same := func(steps []string) []string { return steps }
	add := func(steps []string) []string { return append(steps, "click: Buy\nin: Mug") }
	for name, c := range map[string]struct {
		old, want string
		change    func([]string) []string
		secrets   []string
	}{
		"a new file": {"", "name: \"A: b\"\nsecrets: [PIN]\nsteps:\n  - click: Buy\n    in: Mug\n", add, []string{"PIN"}},
		"no change":  {commented, commented, same, nil},
		"added":      {commented, strings.Replace(commented, "Saved\n", "Saved\n    - click: Buy\n      in: Mug\n", 1), add, nil},
		"edited": {commented, strings.Replace(commented, "/cart", "/bag", 1),
			func(steps []string) []string { return slices.Replace(steps, 0, 1, "goto: /bag") }, nil},
		"deleted": {commented, strings.Replace(commented, "    - goto: /cart\n", "", 1),
			func(steps []string) []string { return steps[1:] }, nil},
		"BOM and CRLF":      {"\ufeffsteps:\r\n- goto: /\r\n", "steps:\r\n- goto: /\r\n- click: Buy\r\n  in: Mug\r\n", add, nil},
		"in brackets":       {"steps: [{goto: /}] # all\ntags: [a]\n", "steps:\n  # all\n  - goto: /\n  - click: Buy\n    in: Mug\ntags: [a]\n", add, nil},
		"empty brackets":    {"steps: []", "steps:\n  - click: Buy\n    in: Mug\n", add, nil},
		"only a comment":    {"# Soon.", "# Soon.\nsteps:\n  - click: Buy\n    in: Mug\n", add, nil},
		"a dash by itself":  {"steps:\n  -\n    goto: /\n", "steps:\n  -\n    goto: /\n", same, nil},
		"a list in a step":  {"steps:\n  - expect:\n    - a\n    - b\n", "steps:\n  - expect:\n    - a\n    - b\n", same, nil},
		"one more secret":   {"secrets:\n  - A # old\nsteps:\n  - goto: /\n", "# old\nsecrets: [A, B]\nsteps:\n  - goto: /\n", same, []string{"A", "B"}},
		"a declared secret": {"secrets: A\nsteps:\n  - goto: /\n", "secrets: A\nsteps:\n  - goto: /\n", same, []string{"A"}},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "a.test.yaml")
			if c.old != "" {
				if err := os.WriteFile(path, []byte(c.old), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			written, err := spec.ReadWritten(path)
			if err != nil {
				t.Fatal(err)
			}
			var steps []string
			for _, step := range written {
				steps = append(steps, step.Text)
			}
			if err := spec.WriteFile(path, spec.Draft{Name: "A: b", Secrets: c.secrets, Steps: c.change(steps)}); err != nil {
				t.Fatal(err)
			}
			got, _ := os.ReadFile(path)
			if diff := cmp.Diff(c.want, string(got)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestWriteFileLeavesAFileThatItCannotCutUp(t *testing.T) {
	for _, old := range []string{`{"steps": []}`, "- goto: /", "steps: ["} {
		path := filepath.Join(t.TempDir(), "a.test.yaml")
		if err := os.WriteFile(path, []byte(old), 0o644); err != nil {
			t.Fatal(err)
		}
		err := spec.WriteFile(path, spec.Draft{Steps: []string{"goto: /"}})
		if now, _ := os.ReadFile(path); err == nil || string(now) != old {
			t.Errorf("%q became %q: %v", old, now, err)
		}
	}
}

func TestStepYAML(t *testing.T) {
	for given, want := range map[string]string{
		`{"in": "Blue mug", "click": "Add to cart"}`:                       "click: Add to cart\nin: Blue mug",
		`{"click": {"role": "link", "text": "Yes, go"}}`:                   `click: {role: link, text: "Yes, go"}`,
		`{"fill": {"Zip": "01234", "Pass": "${PASS}", "Note": "a #1"}}`:    "fill:\n  Zip: \"01234\"\n  Pass: ${PASS}\n  Note: \"a #1\"",
		`{"expect": {"request": "POST /a", "body": {"n": 1, "on": true}}}`: `expect: {request: POST /a, body: {n: 1, on: true}}`,
	} {
		if got, err := spec.StepYAML([]byte(given)); got != want || err != nil {
			t.Errorf("%s is written as %q, want %q: %v", given, got, want, err)
		}
	}
}

func TestAnyTextSurvivesBeingWritten(t *testing.T) {
	tricky := rapid.StringOf(rapid.RuneFrom([]rune("a1 :#-\"'\\{}[],&*!|>%@`?~$/.\n\té猫\u00a0\u200b")))
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(tricky, rapid.SampledFrom([]string{"null", "~", "true", "1e3", "<<", "007"})).Draw(t, "text")
		scalar := &yamlfile.Node{Kind: yamlfile.Scalar, Text: text, Quoted: true}
		pair := func(key string, value *yamlfile.Node) yamlfile.Pair {
			return yamlfile.Pair{Key: &yamlfile.Node{Kind: yamlfile.Scalar, Text: key}, Value: value}
		}
		inner := &yamlfile.Node{Kind: yamlfile.Map, Pairs: []yamlfile.Pair{{Key: scalar, Value: scalar}}}
		written := spec.FormatStep(&yamlfile.Node{Kind: yamlfile.Map, Pairs: []yamlfile.Pair{pair("fill", inner), pair("in", inner)}})
		read, err := yamlfile.Parse("step", []byte(written))
		if err != nil {
			t.Fatalf("%s: %v", written, err)
		}
		for _, outer := range read.Pairs {
			if got := outer.Value.Pairs; len(got) != 1 || got[0].Key.Text != text || got[0].Value.Text != text {
				shown, _ := json.Marshal(got)
				t.Fatalf("%s is read as %s", written, shown)
			}
		}
	})
}
