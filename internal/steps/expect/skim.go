package expect

import (
	"context"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/steps/spec"
)

// skim decides an expectation of some text on the page, if it can, from the blocks that have its words.
// Reading a whole page takes its every element's style and place.
func (c Checker) skim(ctx context.Context, e spec.Expect) (holds, sure bool) {
	if _, hasSubject := c.subject(e); hasSubject || len(e.Text) == 0 || len(e.NoText)+len(e.Matches) > 0 {
		return false, false
	}
	for _, text := range e.Text {
		wanted := c.Scope.Reveal(text)
		// A number's sign may stand in the block before it.
		if first, _ := utf8.DecodeRuneInString(wanted); !unicode.IsLetter(first) {
			return false, false
		}
		blocks, err := c.Page.BlocksWith(ctx, wanted)
		if !slices.ContainsFunc(blocks, func(block string) bool { return TextRule{Partial: e.Partial}.Finds(block, wanted) }) {
			return false, err == nil && len(blocks) == 0
		}
	}
	return true, true
}
