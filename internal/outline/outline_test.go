package outline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/outline"
)

func same(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestReferencesStayWithTheirElements(t *testing.T) {
	var refs outline.Refs
	add, pay := browser.OutlineLine{Text: "Add", Handle: 70}, browser.OutlineLine{Depth: 1, Text: "Pay", Handle: 90}
	same(t, refs.Lines([]browser.OutlineLine{{Text: "Cart"}, add}), []string{"Cart", "Add [e1]"})
	same(t, refs.Lines([]browser.OutlineLine{pay}), []string{" Pay [e2]"})
	same(t, refs.Lines([]browser.OutlineLine{pay, add}), []string{" Pay [e2]", "Add [e1]"})
	for ref, want := range map[string]browser.Handle{"e1": 70, "ref_2": 90, "[e2]": 90, "e3": 0, "Add": 0} {
		handle, err := refs.Handle(ref)
		same(t, []any{handle, err != nil}, []any{want, want == 0})
	}
}

var page = strings.Split(`main
 heading "Orders"
 table
  columns "Item" | "Total"
  row "Blue mug" | "$18"
   button "Cancel" [e1]
  row "Red cup" | "$9"
   button "Cancel" [e2]
"Blue skies"`, "\n")

func TestFind(t *testing.T) {
	pick := func(numbers ...int) (lines []string) {
		for _, n := range numbers {
			lines = append(lines, page[n])
		}
		return lines
	}
	same(t, outline.Find(page, "RED"), pick(0, 2, 3, 6, 7))
	same(t, outline.Find(page, "blue"), pick(0, 2, 3, 4, 5, 8))
	same(t, outline.Find(page, "e2]"), pick(0, 2, 3, 6, 7))
	same(t, outline.Find(page, "green"), pick())
}

func TestPiecesMissNothingAndSayWhereTheyEnd(t *testing.T) {
	var read []string
	for len(read) < len(page) {
		piece, rest, cut := strings.Cut(outline.Piece(page, len(read)+1, 40), "\n(cut ")
		read = append(read, strings.Split(piece, "\n")...)
		same(t, cut, len(read) < len(page))
		same(t, strings.Contains(rest, fmt.Sprint("from: ", len(read)+1)), cut)
	}
	same(t, read, page)
}

func TestChanges(t *testing.T) {
	same(t, outline.Changes(page, page), []string(nil))
	same(t, outline.Changes(page, slices.Replace(slices.Clone(page), 5, 6, `   button "Undo" [e1]`)), []string{`~   button "Undo" [e1]`})
	after := append(slices.Delete(slices.Clone(page), 4, 6), `status "Cancelled"`)
	same(t, outline.Changes(page, after), []string{"=" + page[3], "-" + page[4], "-" + page[5], "=" + page[8], `+status "Cancelled"`})
}
