package yamlfile

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
)

func longMapOf(indent string, keys int) string {
	values := []string{" plain # a comment", ` "quoted"`, " {a: x,\n_  b: [y]}", "\n_- a: x\n_  b: y\n_- z", " |\n_  k: v\n_  text", "\n_  inner: x", ""}
	var text strings.Builder
	for i := range keys {
		fmt.Fprintf(&text, "%sk%d:%s\n", indent, i, strings.ReplaceAll(values[i%len(values)], "_", indent))
	}
	return text.String()
}

func TestALongMapIsReadAsIfItWereParsedWhole(t *testing.T) {
	const keys = 2*partKeys + 50
	for _, text := range []string{
		longMapOf("", keys),
		"first: &x one\nvars:\n" + longMapOf("  ", keys) + "  nested:\n" + longMapOf("    ", keys) + "  alias: *x\nlast: two",
		"- head: x\n" + longMapOf("  ", keys) + "- other: y\n" + longMapOf("  ", keys),
	} {
		var whole any
		if err := yaml.Unmarshal([]byte(text), &whole); err != nil {
			t.Fatal(err)
		}
		node, err := Parse("long.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		want, _ := json.Marshal(whole)
		if got, _ := json.Marshal(node.Value()); string(got) != string(want) {
			t.Errorf("%.40q… is read otherwise", text)
		}
	}
	_, err := Parse("long.yaml", []byte(longMapOf("", keys)+"k0: again"))
	if !strings.Contains(fmt.Sprint(err), "already defined") {
		t.Errorf("a key in two parts gives %v", err)
	}
}
