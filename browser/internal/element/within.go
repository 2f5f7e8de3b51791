package element

import (
	"context"
	"errors"

	"github.com/pillion-dev/pillion/browser/internal/geometry"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// framesWithin returns the documents that lie wholly within what a query's In names, which may be their own frame.
// The screen lists a frame after the one around it.
func framesWithin(ctx context.Context, screen []geometry.Placed, query Query) (map[*targets.Document]bool, error) {
	within := map[*targets.Document]bool{}
	for _, in := range screen {
		if query.In == nil || in.Outer == nil {
			continue
		}
		if within[in.Outer.Document] {
			within[in.Document] = true
			continue
		}
		holds, err := targets.Eval[bool](ctx, in.Outer.Document, script.Elements, "holdsFrame", query.In, in.Frame.ID)
		if err != nil {
			return nil, err
		}
		within[in.Document] = holds
	}
	return within, nil
}

// search asks each document for the elements that fit a query. A row or a card includes the frames in it.
func (f *Finder) search(ctx context.Context, screen []geometry.Placed, query Query) ([]Element, error) {
	within, err := framesWithin(ctx, screen, query)
	if err != nil {
		return nil, err
	}
	anywhere := query
	anywhere.In = nil
	meansRow := anywhere == Query{}
	found, err := f.collect(ctx, screen, "find", func(in geometry.Placed) any {
		if within[in.Document] && !meansRow {
			return anywhere
		}
		return query
	})
	if err != nil || !meansRow || len(found) != 1 {
		return found, err
	}
	for _, in := range screen {
		if !within[in.Document] {
			continue
		}
		text, err := targets.Eval[string](ctx, in.Document, script.Elements, "text")
		if err != nil && !errors.Is(err, targets.ErrInterrupted) {
			return nil, err
		}
		found[0].Text += "\n" + text
	}
	return found, nil
}
