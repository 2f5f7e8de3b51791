package words_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/internal/steps/words"
)

func TestTheSharedTable(t *testing.T) {
	data, err := os.ReadFile("testdata/matching.json")
	if err != nil {
		t.Fatal(err)
	}
	rules := map[string]func(a, b string) bool{
		"fold":   func(a, b string) bool { return words.Fold(a) == words.Fold(b) },
		"phrase": words.HasPhrase,
	}
	for name, rule := range rules {
		rows := gjson.GetBytes(data, name).Array()
		if len(rows) == 0 {
			t.Errorf("the table has no %s", name)
		}
		for _, row := range rows {
			if rule(row.Get("0").Str, row.Get("1").Str) != row.Get("2").Bool() {
				t.Errorf("%s: %s", name, row.Raw)
			}
		}
	}
}

func TestACommaPartsValuesInData(t *testing.T) {
	for phrase, found := range map[string]bool{"42": true, "7": true, "4": false, "5": false, "3": false, "paid": false} {
		if words.DataHasPhrase("Ada,42,7,-5,3.5,unpaid", phrase) != found {
			t.Errorf("%q: found is not %v", phrase, found)
		}
	}
}

var pageText = rapid.StringOf(rapid.SampledFrom([]rune("aAßİıé1200 \n\u00a0\u200e-−$€.,'’…²支")))

func TestAPhraseIsFoundBetweenWordsHoweverItIsDrawn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		phrase := pageText.Filter(func(s string) bool { return words.Fold(s) != "" }).Draw(t, "phrase")
		drawn := "Before \u2068" + strings.ReplaceAll(strings.ToUpper(phrase), " ", " \n") + "\u2069 after"
		if !words.HasPhrase(drawn, phrase) {
			t.Fatalf("%q is not in %q", phrase, drawn)
		}
		if folded := words.Fold(phrase); words.Fold(folded) != folded {
			t.Fatalf("%q folds again to %q", folded, words.Fold(folded))
		}
	})
}

func TestAnAmountIsFoundOnlyInItself(t *testing.T) {
	amount := rapid.StringMatching(`-?\$([1-9]|[12]\d|[12],[12]00)(\.[05]0)?`)
	rapid.Check(t, func(t *rapid.T) {
		shown, expected := amount.Draw(t, "shown"), amount.Draw(t, "expected")
		if words.HasPhrase("You owe "+shown+".", expected) != (shown == expected) {
			t.Fatalf("%s in %s", expected, shown)
		}
	})
}
