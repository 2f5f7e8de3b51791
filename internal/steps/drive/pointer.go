package drive

import (
	"cmp"
	"context"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

const (
	// WheelStep is how far to scroll between two looks for a target. A list that draws only what is in view is taller.
	WheelStep = 250
	wheelEnd  = 100_000
)

func (d Driver) click(ctx context.Context, kind actions.Kind, args spec.Click) error {
	e, err := d.Await(ctx, d.Search(args.Target))
	if err != nil {
		return err
	}
	button := actions.Button(strings.Replace(strings.ToLower(args.Button), "middle", string(actions.Wheel), 1))
	return d.Page.ActOn(ctx, e, actions.Action{Kind: kind, At: e.Point, Button: button, Keys: args.Hold})
}

func (d Driver) hover(ctx context.Context, s Search) error {
	s.AnyState = true
	e, err := d.Await(ctx, s)
	if err != nil {
		return err
	}
	return d.Page.Act(ctx, page.Move(*e.Point))
}

func (d Driver) press(ctx context.Context, args spec.Press) error {
	if args.Into != nil {
		if err := d.clickOn(ctx, d.SearchField(*args.Into)); err != nil {
			return err
		}
	}
	for _, chord := range args.Keys {
		if err := d.Page.Act(ctx, page.Press(chord)); err != nil {
			return err
		}
	}
	return nil
}

func (d Driver) scroll(ctx context.Context, args spec.Scroll) error {
	display := d.Page.Session.Display()
	at := actions.Point{X: display.Width / 2, Y: display.Height / 2}
	if args.Over != nil {
		over, err := d.Await(ctx, d.Search(*args.Over))
		if err != nil {
			return err
		}
		at = *over.Point
	}
	direction := cmp.Or(strings.ToLower(args.Direction), "down")
	way := map[string][2]int{"down": {0, 1}, "bottom": {0, 1}, "up": {0, -1}, "top": {0, -1}, "right": {1, 0}, "left": {-1, 0}}[direction]
	turn := func(pixels int) error { return d.Page.Act(ctx, page.Wheel(at, way[0]*pixels, way[1]*pixels)) }
	switch {
	case args.To != nil:
		s := d.Search(*args.To)
		s.AnyState, s.Meanwhile = true, func(context.Context) error { return turn(cmp.Or(args.By, WheelStep)) }
		_, err := d.Await(ctx, s)
		d.Page.Changed()
		return err
	case direction == "top" || direction == "bottom":
		return turn(wheelEnd)
	}
	return turn(cmp.Or(args.By, display.Height*4/5))
}

// A Grip picks the point of an element at which a drag starts or ends. A nil one picks the point that a click would.
type Grip func(context.Context, browser.Element) (actions.Point, error)

func (g Grip) on(ctx context.Context, e browser.Element) (actions.Point, error) {
	if g == nil {
		return *e.Point, nil
	}
	return g(ctx, e)
}

// Drag drags one match onto another.
func (d Driver) Drag(ctx context.Context, from, to Search, grip, drop Grip) error {
	to.AnyState = true
	if _, err := d.Await(ctx, to); err != nil {
		return err
	}
	source, err := d.Await(ctx, from)
	if err != nil {
		return err
	}
	start, err := grip.on(ctx, source)
	if err != nil {
		return err
	}
	// Reaching the source may have scrolled the page.
	if goal, err := to.One(ctx); err == nil && goal.Point != nil && goal.CoveredBy == "" {
		end, err := drop.on(ctx, goal)
		if err != nil {
			end = *goal.Point // a drop on what the target holds is a drop on it
		}
		return d.Page.ActOn(ctx, source, actions.Action{Kind: actions.Drag, Path: []actions.Point{start, end}})
	}
	const nudge = 8 // pixels that start a drag
	err = d.Page.Act(ctx, actions.Action{Kind: actions.MouseDown, At: &start}, page.Move(actions.Point{X: start.X, Y: max(0, start.Y-nudge)}))
	if err != nil {
		return err
	}
	goal, err := d.Await(ctx, to)
	if err != nil {
		return cmp.Or(err, d.Page.Act(ctx, page.Press("Escape"), actions.Action{Kind: actions.MouseUp, AtPointer: true}))
	}
	return d.Page.Act(ctx, page.Move(*goal.Point), page.Move(*goal.Point), actions.Action{Kind: actions.MouseUp, AtPointer: true})
}
