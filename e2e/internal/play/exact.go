package play

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

const (
	// wheelStep is how far to scroll between two looks for a target. A list that draws only what is in view is taller.
	wheelStep = 250
	wheelEnd  = 100_000
)

// exact carries out a step that acts and needs no model.
func (t *turn) exact(ctx context.Context, args spec.Args) error {
	switch args := args.(type) {
	case spec.Goto:
		return t.goTo(ctx, args.URL)
	case spec.Click:
		return t.click(ctx, args)
	case spec.Pointing:
		if t.step.Verb == "hover" {
			return t.hover(ctx, t.search(args.Target, false))
		}
		return t.check(ctx, args.Target, t.step.Verb == "check")
	case spec.Fill:
		return t.fillAll(ctx, args)
	case spec.Type:
		t.note(effect.Input{Text: args.Text})
		return t.act(ctx, typing(args.Text))
	case spec.Press:
		return t.press(ctx, args)
	case spec.Scroll:
		return t.scroll(ctx, args)
	case spec.Drag:
		return t.drag(ctx, t.search(args.Target, false), t.search(*args.To, false), nil, nil)
	case spec.Upload:
		return t.upload(ctx, args)
	case spec.Dialog:
		return t.answer(ctx, args)
	case spec.SwitchTo:
		return t.switchTo(ctx, args.Tab)
	case spec.CloseTab:
		if err := t.switchTo(ctx, args.Tab); err != nil {
			return err
		}
		return t.act(ctx, press("Control+w"))
	}
	return fmt.Errorf("%s cannot be carried out here", t.step.Verb)
}

// note remembers what was typed or chosen, since a later do step's write may carry it.
func (p *player) note(inputs ...effect.Input) {
	for _, in := range inputs {
		if in.Text, in.Old = p.Secrets().Redact(in.Text), true; !in.Label {
			p.inputs = append(p.inputs, in)
		}
	}
}

func (t *turn) goTo(ctx context.Context, address string) error {
	address, err := t.resolve(address)
	if err != nil {
		return err
	}
	if err := t.act(ctx, actions.Action{Kind: actions.Goto, URL: address}); err != nil {
		return err
	}
	for _, r := range t.recent() {
		if r.Type == "Document" && r.URL == address && r.Status >= http.StatusInternalServerError {
			t.warn("the page was answered with status %d", r.Status)
		}
	}
	return nil
}

func (t *turn) click(ctx context.Context, args spec.Click) error {
	e, err := t.await(ctx, t.search(args.Target, false))
	if err != nil {
		return err
	}
	button := actions.Button(strings.Replace(strings.ToLower(args.Button), "middle", string(actions.Wheel), 1))
	return t.act(ctx, actions.Action{Kind: actions.Kind(t.step.Verb), At: e.Point, Button: button, Keys: args.Hold})
}

func (t *turn) hover(ctx context.Context, s search) error {
	s.anyState = true
	e, err := t.await(ctx, s)
	if err != nil {
		return err
	}
	return t.act(ctx, move(*e.Point))
}

func (t *turn) press(ctx context.Context, args spec.Press) error {
	if args.Into != nil {
		if err := t.clickOn(ctx, t.search(*args.Into, true)); err != nil {
			return err
		}
	}
	for _, chord := range args.Keys {
		if err := t.act(ctx, press(chord)); err != nil {
			return err
		}
	}
	return nil
}

func wheel(at actions.Point, x, y int) actions.Action {
	return actions.Action{Kind: actions.Scroll, At: &at, ScrollX: x, ScrollY: y}
}

func (t *turn) scroll(ctx context.Context, args spec.Scroll) error {
	display := t.Display()
	at := actions.Point{X: display.Width / 2, Y: display.Height / 2}
	if args.Over != nil {
		over, err := t.await(ctx, t.search(*args.Over, false))
		if err != nil {
			return err
		}
		at = *over.Point
	}
	direction := cmp.Or(strings.ToLower(args.Direction), "down")
	way := map[string][2]int{"down": {0, 1}, "bottom": {0, 1}, "up": {0, -1}, "top": {0, -1}, "right": {1, 0}, "left": {-1, 0}}[direction]
	turn := func(pixels int) error { return t.act(ctx, wheel(at, way[0]*pixels, way[1]*pixels)) }
	switch {
	case args.To != nil:
		s := t.search(*args.To, false)
		s.anyState, s.meanwhile = true, func(context.Context) error { return turn(cmp.Or(args.By, wheelStep)) }
		_, err := t.await(ctx, s)
		t.pictured = false
		return err
	case direction == "top" || direction == "bottom":
		return turn(wheelEnd)
	}
	return turn(cmp.Or(args.By, display.Height*4/5))
}

// drag drags one match onto another, from and to a share of each if that is given.
func (t *turn) drag(ctx context.Context, from, to search, grip, drop *recording.Share) error {
	to.anyState = true
	if _, err := t.await(ctx, to); err != nil {
		return err
	}
	source, err := t.await(ctx, from)
	if err != nil {
		return err
	}
	start, err := t.pointOn(ctx, source, grip)
	if err != nil {
		return err
	}
	// Reaching the source may have scrolled the page.
	if goal, err := to.one(ctx); err == nil && goal.Point != nil && goal.CoveredBy == "" {
		end, err := t.pointOn(ctx, goal, drop)
		if err != nil {
			end = *goal.Point // a drop on what the target holds is a drop on it
		}
		return t.act(ctx, actions.Action{Kind: actions.Drag, Path: []actions.Point{start, end}})
	}
	const nudge = 8 // pixels that start a drag
	err = t.act(ctx, actions.Action{Kind: actions.MouseDown, At: &start}, move(actions.Point{X: start.X, Y: max(0, start.Y-nudge)}))
	if err != nil {
		return err
	}
	goal, err := t.await(ctx, to)
	if err != nil {
		return cmp.Or(err, t.act(ctx, press("Escape"), actions.Action{Kind: actions.MouseUp, AtPointer: true}))
	}
	return t.act(ctx, move(*goal.Point), move(*goal.Point), actions.Action{Kind: actions.MouseUp, AtPointer: true})
}

func (t *turn) upload(ctx context.Context, args spec.Upload) error {
	if err := t.clickOn(ctx, t.search(*cmp.Or(args.To, &spec.Target{CSS: "input[type=file]"}), false)); err != nil {
		return err
	}
	chooser := t.search(spec.Target{Text: "File name"}, true).inPopup()
	chooser.name, chooser.words = "a file chooser with files to offer", ""
	for _, name := range args.Files {
		name = path.Clean(filepath.ToSlash(name))
		if err := t.fill(ctx, chooser, name); err != nil {
			return err
		}
		file := t.search(spec.Target{Role: "option"}, false).inPopup().where(func(e browser.Element) bool { return words.Fold(e.Name) == words.Fold(name) })
		if found, err := file.all(ctx); err != nil || len(found) == 0 {
			return cmp.Or(err, error(missf("the file %q is not on offer", name).hint("its path starts from --files, or else from the test's folder")))
		}
		if err := t.clickOn(ctx, file); err != nil {
			return err
		}
		t.note(effect.Input{Text: path.Base(name)})
	}
	return t.clickOn(ctx, t.search(spec.Target{Role: "button", Text: "Open"}, false).inPopup())
}

// dialogMessage is the part of a drawn dialog that holds the page's words.
var dialogMessage = browser.Query{CSS: "[role=dialog] > p.message"}

func messageOf(found []browser.Element) string {
	if len(found) == 0 || !found[0].Popup {
		return ""
	}
	return found[0].Text
}

func (t *turn) answer(ctx context.Context, args spec.Dialog) error {
	buttons := t.search(spec.Target{CSS: "[role=dialog] .buttons > button:first-child"}, false).inPopup()
	if strings.EqualFold(args.Answer, "accept") {
		buttons = t.search(spec.Target{CSS: "[role=dialog] .buttons > button:last-child"}, false).inPopup()
	}
	buttons.name = "an alert, confirm or prompt"
	button, err := t.await(ctx, buttons)
	if err != nil {
		return err
	}
	found, err := t.query(ctx, dialogMessage)
	if err != nil {
		return err
	}
	if message := messageOf(found); !words.Contains(message, t.scope.Reveal(args.Says)) {
		return missf("the dialog says something else, and was not answered").versus(args.Says, message)
	}
	if args.Reply != nil {
		field := t.search(spec.Target{Role: "textbox"}, true).inPopup()
		field.name = "the field of a prompt"
		if err := t.fill(ctx, field, *args.Reply); err != nil {
			return err
		}
	}
	return t.act(ctx, click(*button.Point))
}

// switchTo waits for a tab, and brings it forward.
func (t *turn) switchTo(ctx context.Context, name string) error {
	var tabs []browser.Tab
	var fitting []int
	err := t.retry(ctx, func() (err error) {
		if tabs, err = t.tabs(ctx); err != nil {
			return err
		}
		fitting = fitting[:0]
		for i, tab := range tabs {
			if name == strconv.Itoa(i+1) || name == "popup" && i > 0 && i == len(tabs)-1 || words.Glob(name, tab.Title) || addressFits(name, tab.URL) {
				fitting = append(fitting, i)
			}
		}
		if len(fitting) == 1 {
			return nil
		}
		m := lostf("%q fits %d of the open tabs", name, len(fitting))
		for i, tab := range tabs {
			m.Candidates = append(m.Candidates, fmt.Sprintf("%d: %q at %s", i+1, tab.Title, tab.URL))
		}
		return m
	})
	if err != nil {
		return err
	}
	steps := (fitting[0] - frontOf(tabs) + len(tabs)) % len(tabs)
	return t.act(ctx, slices.Repeat([]actions.Action{press("Control+Tab")}, steps)...)
}
