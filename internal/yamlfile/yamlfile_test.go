package yamlfile_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/pillion-dev/pillion/internal/yamlfile"
)

type user struct {
	Name string `yaml:"name,short"`
	Age  *int   `yaml:"age"`
}

type Limits struct {
	MaxTurns int           `yaml:"max_turns"`
	Timeout  time.Duration `yaml:"timeout"`
}

type config struct {
	Limits `yaml:",inline"`
	Words  []string          `yaml:"words"`
	Users  []user            `yaml:"users"`
	Env    map[string]string `yaml:"env"`
	Schema json.RawMessage   `yaml:"schema"`
	On     bool              `yaml:"on"`
}

const sample = `# Zoë's settings
Max-Turns: 010
timeout: 2d
on: yes
words: [007, 1.10, no, 2026-03-01, "é"]
users:
  - Zoë
  - &ada {name: Ada, age: 36}
  - {<<: *ada, name: Eve}
env:
  Text: |
    two
    lines
schema: {a: [1.10, "1", 007, true, null]}
`

func decode(data string) (c config, err error) {
	node, err := yamlfile.Parse("f.yaml", []byte(data))
	if err == nil {
		err = node.Decode(&c)
	}
	return c, err
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := config{
		Limits: Limits{10, 48 * time.Hour}, On: true,
		Words:  []string{"007", "1.10", "no", "2026-03-01", "é"},
		Users:  []user{{Name: "Zoë"}, {"Ada", new(36)}, {"Eve", new(36)}},
		Env:    map[string]string{"Text": "two\nlines\n"},
		Schema: json.RawMessage(`{"a":[1.10,"1","007",true,null]}`),
	}
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, bom).NewEncoder().String(strings.ReplaceAll(sample, "\n", "\r\n"))
		return text
	}
	for name, data := range map[string]string{
		"clean":              sample,
		"BOM":                "\ufeff" + sample,
		"CRLF":               strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(sample, "\n", "\r"),
		"document marks":     "---\n" + sample + "...\n",
		"UTF-16":             utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16, big":        utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16 with no BOM": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
	} {
		got, err := decode(data)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestFaultsNamePlaceAndFix(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	for _, c := range []struct{ data, want string }{
		{"on: no\nmax_turn: 3", `f.yaml:2:1: unknown key "max_turn": did you mean "max_turns"?`},
		{"users:\n  - names: x", `f.yaml:2:5: unknown key "names": did you mean "name"?`},
		{"frobnicate: 1", "use one of env, max_turns"},
		{"timeout: 30", `f.yaml:1:10: "30": expected a time with its unit`},
		{"max_turns: [1]", "f.yaml:1:12: expected a single value here, not a list"},
		{"on: no\nON: yes", `f.yaml:2:1: "on" is already set on line 1`},
		{"on: no\non: yes", "f.yaml:2:1: "},
		{"steps:\n  - click: Go\n  in: Ada", "check the indentation"},
		{"steps:\n  - click: Go\n      in: Ada", "check the indentation"},
		{"env:\n\tA: b", "indent with spaces"},
		{"env:\n\u00a0\u00a0A: b", "f.yaml:2: the line is indented with a no-break space"},
		{"words: caf\xe9", "f.yaml:1: the line is not UTF-8"},
		{"```yaml\non: no\n```", "Markdown fence"},
		{"on:\u00a0no\nwords: a", "no-break space"},
		{"words: a: b", "put it in quotes"},
		{"words: Order #99", "f.yaml:1:14: YAML drops the text from this # on"},
		{"words: *x", "refers to no anchor"},
		{"words: &x [*x]", "refers to no anchor"},
		{"on: no\n---\non: yes", "f.yaml:3:"},
		{bomb, "more than 100000 values"},
		{strings.Repeat("[", 100_000), "nested more than"},
		{strings.Repeat("- ", 100_000), "nested more than"},
		{strings.Repeat("#", 2<<20), "larger than 1 MB"},
	} {
		if _, err := decode(c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %q", c.data, err, c.want)
		}
	}
}

func TestEmptyFilesSetNothing(t *testing.T) {
	for _, data := range []string{"", "# nothing\n", "---\n", "\ufeff", "words:\n"} {
		if got, err := decode(data); err != nil || !cmp.Equal(got, config{}) {
			t.Errorf("%q: got %+v, %v", data, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data string) {
		if _, err := decode(data); err != nil {
			if _, placed := errors.AsType[*yamlfile.Error](err); !placed {
				t.Errorf("an error without a position: %v", err)
			}
		}
	})
}
