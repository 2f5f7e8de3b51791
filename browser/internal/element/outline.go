package element

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/geometry"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// maxOutline bounds an outline that is one text, in bytes.
const maxOutline = 40_000

// An OutlineLine is a piece of text, a control, a row or a group of those.
type OutlineLine struct {
	// Depth is the number of groups around it.
	Depth int
	// Text is such as: checkbox "Gift" checked. Whatever the page wrote stands in quotes.
	Text   string
	InView bool
	// Handle is set for a control, and Point if a click there would reach it.
	Handle Handle
	Point  *actions.Point
}

// Text returns the text that is drawn, in view or not, in every frame and popup, with a line for each block.
func (f *Finder) Text(ctx context.Context) (string, error) {
	texts, err := gather(ctx, f, func(in geometry.Placed) ([]string, error) {
		text, err := targets.Eval[string](ctx, in.Document, script.Elements, "text")
		if text == "" {
			return nil, err
		}
		return []string{text}, err
	})
	return strings.Join(texts, "\n"), err
}

// BlocksWith returns the text of some blocks whose markup has all of the words. With none, no frame shows the words.
func (f *Finder) BlocksWith(ctx context.Context, words string) ([]string, error) {
	return gather(ctx, f, func(in geometry.Placed) ([]string, error) {
		return targets.Eval[[]string](ctx, in.Document, script.Elements, "blocksWith", words)
	})
}

// OutlineLines lists the text and the controls of every frame and popup.
func (f *Finder) OutlineLines(ctx context.Context) ([]OutlineLine, error) {
	return gather(ctx, f, func(in geometry.Placed) ([]OutlineLine, error) {
		lines, err := targets.Eval[[]OutlineLine](ctx, in.Document, script.Elements, "outline", in.Place)
		if in.Outer == nil || len(lines) == 0 {
			return lines, err
		}
		frame := OutlineLine{Text: fmt.Sprintf("frame %q", cmp.Or(in.Title, in.Origin))}
		for i := range lines {
			lines[i].Depth++
			frame.InView = frame.InView || lines[i].InView
		}
		return append([]OutlineLine{frame}, lines...), err
	})
}

// Outline spells the lines as one text, with the point at which to click each control that is in view.
func (f *Finder) Outline(ctx context.Context) (string, error) {
	lines, err := f.OutlineLines(ctx)
	var text strings.Builder
	for i, line := range lines {
		if text.Len() > maxOutline {
			fmt.Fprintf(&text, "(cut: %d more lines)", len(lines)-i)
			break
		}
		text.WriteString(strings.Repeat("  ", line.Depth) + line.Text)
		if line.Point != nil {
			text.WriteString(" " + line.Point.String())
		} else if line.Handle != 0 {
			text.WriteString(" (out of view)")
		}
		text.WriteString("\n")
	}
	return strings.TrimSuffix(text.String(), "\n"), err
}

// gather joins what each visible document gives. A frame that is going away gives nothing.
func gather[T any](ctx context.Context, f *Finder, read func(geometry.Placed) ([]T, error)) ([]T, error) {
	return withScreen(ctx, f, func(screen []geometry.Placed) (all []T, _ error) {
		for _, in := range screen {
			part, err := read(in)
			if err != nil && (in.Outer == nil || !errors.Is(err, targets.ErrInterrupted)) {
				return nil, err
			}
			all = append(all, part...)
		}
		return all, nil
	})
}
