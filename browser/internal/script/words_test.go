package script_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"
)

// checkRule calls a function of the module words with all but the last of each row, and expects the last.
func checkRule(t *testing.T, s *stage, function string, rows [][]any) {
	t.Helper()
	bundle, err := os.ReadFile("dist/words.js")
	if err != nil {
		t.Fatal(err)
	}
	cases, err := json.Marshal(rows)
	if err != nil {
		t.Fatal(err)
	}
	s.show(t, fmt.Sprintf(`<pre></pre><script>%s</script><script>
		const rule = (({ fold, hasPhrase, fitOf, Fit }) => %s)(script);
		document.querySelector("pre").textContent = JSON.stringify(%s.map((row) => rule(...row.slice(0, -1))));
	</script>`, bundle, function, cases))
	var got []any
	if err := json.Unmarshal([]byte(s.text(t)), &got); err != nil || len(got) != len(rows) || len(rows) == 0 {
		t.Fatalf("%d answers to %d rows: %v", len(got), len(rows), err)
	}
	for i, row := range rows {
		if last := len(row) - 1; got[i] != row[last] {
			t.Errorf("%+q gives %v, want %v", row[:last], got[i], row[last])
		}
	}
}

func TestTextIsMatchedAsInGo(t *testing.T) {
	t.Parallel()
	var table struct{ Fold, Phrase [][]any }
	data, err := os.ReadFile("../../../internal/steps/words/testdata/matching.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &table); err != nil {
		t.Fatal(err)
	}
	s := newStage(t)
	checkRule(t, s, "(a, b) => fold(a) === fold(b)", table.Fold)
	checkRule(t, s, "hasPhrase", table.Phrase)
}

func TestHowANameFitsSomeWords(t *testing.T) {
	t.Parallel()
	checkRule(t, newStage(t), "(name, words) => Object.keys(Fit)[fitOf(name, words)]", [][]any{
		{"Save", "save", "same"},
		{"Email *", "Email", "marked"},
		{"Name:", "Name", "marked"},
		{"+ Add", "Add", "marked"},
		{"Save as…", "Save as", "marked"},
		{"Next »", "Next", "marked"},
		{"Next", "Next →", "marked"},
		{"Inbox (3)", "Inbox", "decorated"},
		{"2 × Mug", "Mug", "decorated"},
		{"Mug 2", "Mug", "part"},
		{"Save and close", "Save", "part"},
		{"Unsaved", "Saved", "none"},
		{"-1", "+1", "none"},
		{"-1", "1", "none"},
		{"+1", "1", "part"},
		{"1", "+1", "none"},
		{"1 / 5", "1", "part"},
		{"+", "+", "same"},
		{"-", "+", "none"},
		{"C++", "C", "part"},
		{"C#", "C", "part"},
		{"A-", "A", "part"},
		{"✗ Paid", "✓ Paid", "none"},
		{"", "Save", "none"},
	})
}
