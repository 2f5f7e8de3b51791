package editor

import (
	"cmp"
	"context"
	"image"
	"net/url"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/transcribe"
)

const percent = 100

// An observer looks at the page around each of a person's actions, and says what the action came to.
type observer struct {
	runner    *steps.Runner
	passwords *passwords
	// field is the one that is being worked, if any.
	field *field
	// grabbed is what the mouse button went down on, and picked are the files chosen so far.
	grabbed *seen
	picked  []string
	// entered are the values that were typed and chosen.
	entered []string
}

// seen is an element with the name that finds it.
type seen struct {
	browser.Element
	named transcribe.Element
}

func newObserver(runner *steps.Runner, secrets *secret.Set) *observer {
	return &observer{runner: runner, passwords: &passwords{sets: []*secret.Set{secrets, runner.Page.Session.Secrets()}}}
}

// reveals reports whether a text holds the value of a secret.
func (o *observer) reveals(text string) bool { return o.passwords.redact(text) != text }

// A reading is called once its action has been delivered.
type reading func(context.Context) []transcribe.Event

func just(events ...transcribe.Event) reading {
	return func(context.Context) []transcribe.Event { return events }
}

// watch delivers an action, and returns what it came to.
func (o *observer) watch(ctx context.Context, action actions.Action, deliver func(context.Context, actions.Action) error) ([]transcribe.Event, error) {
	read := just()
	switch action.Kind {
	case actions.Click, actions.DoubleClick, actions.TripleClick:
		read = o.click(ctx, action)
	case actions.MouseDown:
		o.grab(ctx, action)
	case actions.MouseUp:
		read = o.drop(ctx, action)
	case actions.Type, actions.Keypress:
		read = o.key(ctx, action)
	case actions.Goto:
		o.leaveField()
		read = just(transcribe.Opened{Address: o.address(action.URL)})
	default:
	}
	if err := deliver(ctx, action); err != nil {
		return nil, err
	}
	return read(ctx), nil
}

// address is a path where it can be, so that the test runs against any host.
func (o *observer) address(typed string) string {
	u, err := actions.ParseURL(typed)
	if err == nil && origin.Of(u.String()) == origin.Of(o.runner.Page.App.Start) {
		typed = (&url.URL{Path: cmp.Or(u.Path, "/"), RawPath: u.RawPath, RawQuery: u.RawQuery, Fragment: u.Fragment}).String()
	} else if err == nil && !strings.Contains(typed, "://") {
		typed = u.String()
	}
	return o.passwords.redact(typed)
}

// at describes what is under the pointer. An element that cannot be described still gives a step, marked as unproven.
func (o *observer) at(ctx context.Context, point *actions.Point) seen {
	var e browser.Element
	if point != nil {
		e, _ = o.describe(ctx, func() (browser.Element, error) { return o.runner.Page.Describe(ctx, *point) })
	}
	if e.Popup {
		return seen{Element: e}
	}
	return seen{e, o.prove(ctx, e)}
}

func (o *observer) click(ctx context.Context, action actions.Action) reading {
	if chord, ok := map[actions.Button]string{actions.Back: "Alt+Left", actions.Forward: "Alt+Right"}[action.Button]; ok {
		o.leaveField()
		return just(transcribe.Pressed{Chord: chord})
	}
	on := o.at(ctx, action.At)
	if on.Popup {
		return o.clickInPopup(ctx, on.Element, action.Kind != actions.Click)
	}
	o.enter(on)
	clicked := transcribe.Clicked{On: on.named, Hold: action.Keys, Double: action.Kind != actions.Click}
	clicked.Button = map[actions.Button]string{actions.Right: "right", actions.Wheel: "middle"}[action.Button]
	if on.Tag == "canvas" && !on.Box.Empty() {
		within := image.Pt(action.At.X, action.At.Y).Sub(on.Box.Min).Mul(percent).Add(on.Box.Size().Div(2)) // to round
		clicked.At = &image.Point{X: within.X / on.Box.Dx(), Y: within.Y / on.Box.Dy()}
	}
	if on.named.Kind == transcribe.Option {
		o.entered = append(o.entered, on.Name)
	}
	return func(ctx context.Context) []transcribe.Event {
		return append([]transcribe.Event{clicked}, o.readPicker(ctx)...)
	}
}

func (o *observer) grab(ctx context.Context, action actions.Action) {
	on := o.at(ctx, action.At)
	o.grabbed = &on
	if !on.Popup {
		o.enter(on)
	}
}

func (o *observer) drop(ctx context.Context, action actions.Action) reading {
	from := o.grabbed
	o.grabbed = nil
	switch {
	case from == nil || action.At == nil:
		return just()
	case image.Pt(action.At.X, action.At.Y).In(from.Box) && from.Popup:
		return o.clickInPopup(ctx, from.Element, false)
	case from.Popup || from.named.Kind == transcribe.Picker:
		return o.readPicker // a slider was moved
	case from.named.Kind == transcribe.Field || image.Pt(action.At.X, action.At.Y).In(from.Box) && from.Control:
		return just(transcribe.Clicked{On: from.named}) // the hand slipped, or selected some of the field's text
	case image.Pt(action.At.X, action.At.Y).In(from.Box):
		return just()
	}
	to := o.at(ctx, action.At).named
	to.Unproven = to.Unproven || to.Name == from.named.Name // what is dragged hides what it is dropped on
	return just(transcribe.Dragged{From: from.named, To: to})
}

func (o *observer) key(ctx context.Context, action actions.Action) reading {
	focus, _ := o.describe(ctx, func() (browser.Element, error) { return o.runner.Page.Focused(ctx) }) // without one, the key goes to the page
	chord, kind := strings.Join(action.Keys, "+"), transcribe.KindOf(focus)
	activates := chord == "Enter" && kind == transcribe.Plain || action.Text == " "
	switch {
	case focus.Popup:
		return o.keyInPopup(ctx, focus, chord, action.Text == " ")
	case isWorkedByValue(focus):
		if o.field == nil || !steps.IsSame(o.field.Element, focus) {
			o.enter(seen{focus, o.prove(ctx, focus)})
		}
		return o.keyInField(action, chord)
	case activates && focus.Control:
		o.leaveField()
		return just(transcribe.Clicked{On: o.prove(ctx, focus), ByKey: true})
	}
	o.leaveField()
	if action.Kind == actions.Type {
		return just(transcribe.Typed{Text: o.passwords.redact(action.Text)})
	}
	return just(transcribe.Pressed{Chord: chord})
}

// The parts of a dialog that Pillion draws.
var (
	dialogPanel   = browser.Query{CSS: "[role=dialog]"}
	dialogMessage = browser.Query{CSS: "[role=dialog] > p.message"}
	dialogInput   = browser.Query{CSS: "[role=dialog] input"}
)

// inPopup returns the first match if it is a part of one of the browser's own popups.
func (o *observer) inPopup(ctx context.Context, query browser.Query) (e browser.Element, there bool) {
	found, err := o.runner.Page.Find(ctx, query)
	if err != nil || len(found) == 0 || !found[0].Popup {
		return e, false
	}
	return found[0], true
}

func (o *observer) clickInPopup(ctx context.Context, on browser.Element, double bool) reading {
	switch picking := o.field != nil && o.field.named.Kind == transcribe.Picker; {
	case picking && o.field.named.Lists && on.Role == "option":
		// The list's own value is not read, since a page may reset it or go elsewhere.
		chosen := o.changed(on.Name)
		o.leaveField()
		return just(chosen...)
	case picking:
		return o.readPicker
	case on.Role == "option" && o.field == nil:
		o.picked = append(slices.DeleteFunc(o.picked, func(name string) bool { return name == on.Name }), on.Name)
		if double {
			return o.answer(ctx, true)
		}
	case on.Role == "option":
		return o.readField // a suggestion for a text field
	case on.Role == "button":
		return o.answer(ctx, on.Name != "Cancel")
	}
	return just()
}

func (o *observer) keyInPopup(ctx context.Context, focus browser.Element, chord string, space bool) reading {
	switch {
	case o.field != nil && o.field.named.Kind == transcribe.Picker:
		return o.readPicker
	case chord == "Escape":
		return o.answer(ctx, false)
	case chord == "Enter" || space && focus.Role == "button":
		return o.answer(ctx, focus.Name != "Cancel")
	}
	return just()
}

// answer reads a dialog that is about to close.
func (o *observer) answer(ctx context.Context, accept bool) reading {
	panel, _ := o.inPopup(ctx, dialogPanel)
	input, asks := o.inPopup(ctx, dialogInput)
	picked := o.picked
	o.picked = nil
	if strings.HasPrefix(panel.Name, "Open file") {
		switch {
		case !accept:
			picked = nil
		case len(picked) == 0 && input.Value != "":
			picked = []string{input.Value}
		case panel.Name == "Open file": // only one may be chosen
			picked = picked[max(0, len(picked)-1):]
		}
		return just(transcribe.Uploaded{Files: picked})
	}
	answered := transcribe.Answered{Accept: accept}
	if message, _ := o.inPopup(ctx, dialogMessage); !o.reveals(message.Text) {
		answered.Says = message.Text
	}
	if asks && !o.reveals(input.Value) {
		answered.Reply = &input.Value
	}
	return just(answered)
}
