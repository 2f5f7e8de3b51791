package replay

import (
	"cmp"
	"context"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/drive"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/traffic"
	"github.com/pillion-dev/pillion/loop"
)

const (
	observeTimeout = 10 * time.Second
	// backdropShare is the part of the screen from which an area without a name is the page's background.
	backdropShare = 16
)

// wholeRoles are the controls that work the same wherever they are pressed.
var wholeRoles = strings.Fields("button link checkbox radio switch tab option menuitem menuitemcheckbox menuitemradio textbox searchbox combobox spinbutton")

// An observer notes what each action of a model or a person is aimed at. It is a [session.Recorder].
type observer struct {
	page *page.Page
	goal string

	mu      sync.Mutex
	did     attempt
	aim     recording.Context // of the action that is under way
	pointer actions.Point
	// field is the one that was worked last.
	field *browser.Target
}

// BeforeAction implements [session.Recorder].
func (o *observer) BeforeAction(ctx context.Context, p session.Page, a session.Action) {
	ctx, cancel := context.WithTimeout(ctx, observeTimeout)
	defer cancel()
	o.mu.Lock()
	defer o.mu.Unlock()
	aim := o.survey(ctx, p, a.By == trace.ByPerson)
	o.did.last = time.Now()
	switch {
	case a.Kind == actions.Drag:
		o.pointer = a.Path[len(a.Path)-1]
		aim.Under, aim.Drop = o.spotAt(ctx, p, a.Path[0], true), o.spotAt(ctx, p, o.pointer, false)
	case a.Kind.Pointed():
		if a.At != nil {
			o.pointer = *a.At
		}
		presses := recording.Clicks(a.Kind) || a.Kind == actions.MouseDown
		aim.Point, aim.Under = o.pointer, o.spotAt(ctx, p, o.pointer, presses)
	case a.Kind.Keyed():
		if e, err := p.Focused(ctx); err == nil {
			aim.Under = o.spot(ctx, p, e, true)
		}
	}
	o.aim = aim
}

// AfterAction implements [session.Recorder].
func (o *observer) AfterAction(_ context.Context, _ session.Page, a session.Action, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if err == nil {
		o.aim.Secret = a.Secret
		o.did.actions = append(o.did.actions, recording.Event{Action: a.Action, Context: o.aim, ByPerson: a.By == trace.ByPerson, Hidden: a.Hidden})
	}
}

// AfterTool implements [session.Recorder].
func (o *observer) AfterTool(name string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if name != loop.GiveUpTool && !slices.Contains(o.did.tools, name) {
		o.did.tools = append(o.did.tools, name)
	}
}

func (o *observer) take() attempt {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.did
}

// survey notes what is the same for every kind of action.
func (o *observer) survey(ctx context.Context, p session.Page, byPerson bool) (aim recording.Context) {
	if tabs, err := p.Tabs(ctx); err == nil {
		aim.Tab = page.FrontOf(tabs) + 1
	}
	if o.field != nil {
		if found, err := p.Locate(ctx, *o.field); err == nil && len(found) == 1 && found[0].InputType != "password" {
			aim.Last = &recording.Reading{Target: o.hostless(*o.field), Value: found[0].Value, Sends: found[0].Sends}
		}
	}
	if byPerson {
		outline, _ := p.Outline(ctx) // without it, a move just counts as idle
		aim.Shown = crc32.ChecksumIEEE([]byte(digits.ReplaceAllString(outline, "")))
	}
	return aim
}

func (o *observer) spotAt(ctx context.Context, p session.Page, at actions.Point, works bool) *recording.Element {
	e, err := p.Describe(ctx, at)
	if err != nil {
		return nil
	}
	return o.spot(ctx, p, e, works)
}

var digits = regexp.MustCompile(`\d+([.,:]\d+)*`)

// spot describes an element, and proves that its target finds it again. Works is false if it is only passed over.
func (o *observer) spot(ctx context.Context, p session.Page, e browser.Element, works bool) *recording.Element {
	finds := func(target browser.Target) bool {
		found, err := p.Locate(ctx, target)
		found = slices.DeleteFunc(found, func(other browser.Element) bool { return other.Popup != e.Popup })
		return err == nil && len(found) == 1 && drive.SameElement(found[0], e)
	}
	target := o.sharpen(e, finds)
	s := &recording.Element{Box: e.Box, Popup: e.Popup, Unique: finds(target), Widget: drive.IsWidget(e)}
	s.Whole = slices.Contains(wholeRoles, e.Role) || e.Tag == "label"
	display := o.page.Session.Display()
	large := e.Box.Dx()*e.Box.Dy()*backdropShare >= display.Width*display.Height
	s.Backdrop = e.Tag == "html" || e.Tag == "body" || large && !s.Unique && target.Name == "" && !s.Whole && e.Tag != "canvas"
	if drive.IsToggle(e) {
		s.Checked = &e.Checked
	}
	if e.InputType == "checkbox" || e.InputType == "radio" {
		s.Sends = e.Sends
	}
	if e.Popup {
		message, _ := p.Find(ctx, drive.DialogMessage) // a picker has none
		s.Dialog = drive.MessageOf(message)
	} else if works && (e.Editable || s.Widget || e.Role == "slider" || e.InputType == "file") {
		o.field = &target
	}
	s.Target = o.hostless(target)
	return s
}

// sharpen adds the lines of the element's row that the goal names. They are what the step is about, whatever else tells the row apart today.
func (o *observer) sharpen(e browser.Element, finds func(browser.Target) bool) browser.Target {
	target := e.Target
	if e.Popup {
		target.Row, target.Region, target.Hint = nil, "", ""
		return target
	}
	named := slices.DeleteFunc(slices.Clone(e.Around), func(line string) bool {
		return len(line) < 3 || !words.HasPhrase(o.goal, line) || words.Fold(line) == words.Fold(e.Name)
	})
	if len(target.Row) == 0 || len(named) == 0 {
		return target
	}
	for _, keepsNumbers := range []bool{false, true} {
		sharper := target
		sharper.Row = slices.DeleteFunc(slices.Clone(target.Row), func(line string) bool {
			return slices.Contains(named, line) || !keepsNumbers && strings.ContainsAny(line, "0123456789*")
		})
		if sharper.Row = append(sharper.Row, named...); finds(sharper) {
			return sharper
		}
	}
	return target
}

// hostless names the origins of a target's frames.
func (o *observer) hostless(target browser.Target) browser.Target {
	target.Frames = slices.Clone(target.Frames)
	for i, frame := range target.Frames {
		target.Frames[i].Origin = frameName(o.page.App, frame.Origin)
	}
	return target
}

func frameName(app traffic.App, address string) string {
	if origin.Of(address) == "" || !strings.Contains(address, "://") {
		return address
	}
	name, _ := app.Place(address)
	return cmp.Or(name, "app")
}
