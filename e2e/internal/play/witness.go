package play

import (
	"cmp"
	"context"
	"encoding/json"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	witnessTimeout = 10 * time.Second
	// backdropShare is the part of the screen from which an area without a name is the page's background.
	backdropShare = 16
)

// wholeRoles are the controls that work the same wherever they are pressed.
var wholeRoles = strings.Fields("button link checkbox radio switch tab option menuitem menuitemcheckbox menuitemradio textbox searchbox combobox spinbutton")

// A witness notes what each action of a model or a person is aimed at. The session calls it for one action at a time.
type witness struct {
	*turn
	goal    string
	pointer actions.Point
	last    time.Time
	// field is the one that was worked last, and password what a person has typed into such a field.
	field    *browser.Target
	password string
}

func (w *witness) see(ctx context.Context, window *browser.Window, a actions.Action, by trace.Actor) json.RawMessage {
	ctx, cancel := context.WithTimeout(ctx, witnessTimeout)
	defer cancel()
	aim := w.survey(ctx, window, by == trace.ByPerson)
	w.last = time.Now()
	switch {
	case a.Kind == actions.Drag:
		aim.Under, aim.Drop = w.spotAt(ctx, window, a.Path[0], true), w.spotAt(ctx, window, a.Path[len(a.Path)-1], false)
		w.pointer = a.Path[len(a.Path)-1]
	case a.Kind.Pointed():
		if a.At != nil {
			w.pointer = *a.At
		}
		aim.Point, aim.Under = w.pointer, w.spotAt(ctx, window, w.pointer, recording.Clicks(a.Kind) || a.Kind == actions.MouseDown)
	case a.Kind.Keyed():
		if e, err := window.Focused(ctx); err == nil {
			aim.Under = w.spot(ctx, window, e, true)
			if by == trace.ByPerson && e.InputType == "password" {
				aim.Secret = w.secretTyped(a)
			}
		}
	}
	if recording.Clicks(a.Kind) {
		w.password = ""
	}
	data, _ := json.Marshal(aim) // plain data always encodes
	return data
}

// survey notes what is the same for every kind of action.
func (w *witness) survey(ctx context.Context, window *browser.Window, byPerson bool) (aim recording.Aim) {
	w.read(func() {}) // before the session forgets any request of a long step
	if tabs, err := window.Tabs(ctx); err == nil {
		aim.Tab = frontOf(tabs) + 1
	}
	if w.field != nil {
		if found, err := window.Locate(ctx, *w.field); err == nil && len(found) == 1 && found[0].InputType != "password" {
			aim.Last = &recording.Reading{Target: w.hostless(*w.field), Value: found[0].Value, Sends: found[0].Sends}
		}
	}
	if byPerson {
		outline, _ := window.Outline(ctx) // without it, a move just counts as idle
		aim.Shown = crc32.ChecksumIEEE([]byte(digits.ReplaceAllString(outline, "")))
	}
	return aim
}

// secretTyped follows a person's typing of a password, and names it once it is one of the secrets.
func (w *witness) secretTyped(a actions.Action) string {
	if runes := []rune(w.password); a.Kind == actions.Keypress && strings.EqualFold(a.Keys[0], "Backspace") {
		w.password = string(runes[:max(0, len(runes)-1)])
	}
	w.password += a.Text
	for _, name := range w.secrets.Names() {
		if placeholder := secret.Placeholder(name); w.password == placeholder || w.password == w.scope.Reveal(placeholder) {
			return placeholder
		}
	}
	return ""
}

func (w *witness) spotAt(ctx context.Context, window *browser.Window, at actions.Point, works bool) *recording.Spot {
	e, err := window.Describe(ctx, at)
	if err != nil {
		return nil
	}
	return w.spot(ctx, window, e, works)
}

var digits = regexp.MustCompile(`\d+([.,:]\d+)*`)

// spot describes an element, and proves that its target finds it again. Works is false if it is only passed over.
func (w *witness) spot(ctx context.Context, window *browser.Window, e browser.Element, works bool) *recording.Spot {
	finds := func(target browser.Target) bool {
		found, err := window.Locate(ctx, target)
		found = slices.DeleteFunc(found, func(other browser.Element) bool { return other.Popup != e.Popup })
		return err == nil && len(found) == 1 && sameElement(found[0], e)
	}
	target := w.sharpen(e, finds)
	s := &recording.Spot{Box: e.Box, Popup: e.Popup, Unique: finds(target), Widget: isWidget(e)}
	s.Whole = slices.Contains(wholeRoles, e.Role) || e.Tag == "label"
	display := w.Display()
	large := e.Box.Dx()*e.Box.Dy()*backdropShare >= display.Width*display.Height
	s.Backdrop = e.Tag == "html" || e.Tag == "body" || large && !s.Unique && target.Name == "" && !s.Whole && e.Tag != "canvas"
	if isToggle(e) {
		s.Checked = &e.Checked
	}
	if e.InputType == "checkbox" || e.InputType == "radio" {
		s.Sends = e.Sends
	}
	if e.Popup {
		message, _ := window.Find(ctx, dialogMessage) // a picker has none
		s.Dialog = messageOf(message)
	} else if works && (e.Editable || s.Widget || e.Role == "slider" || e.InputType == "file") {
		w.field = &target
	}
	s.Target = w.hostless(target)
	return s
}

// sharpen adds the lines of the element's row that the goal names. They are what the step is about, whatever else tells the row apart today.
func (w *witness) sharpen(e browser.Element, finds func(browser.Target) bool) browser.Target {
	target := e.Target
	if e.Popup {
		target.Row, target.Region, target.Hint = nil, "", ""
		return target
	}
	named := slices.DeleteFunc(slices.Clone(e.Around), func(line string) bool {
		return len(line) < 3 || !words.HasPhrase(w.goal, line) || words.Fold(line) == words.Fold(e.Name)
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
func (p *player) hostless(target browser.Target) browser.Target {
	target.Frames = slices.Clone(target.Frames)
	for i, frame := range target.Frames {
		target.Frames[i].Origin = p.frameName(frame.Origin)
	}
	return target
}

func (p *player) frameName(origin string) string {
	if session.OriginOf(origin) == "" || !strings.Contains(origin, "://") {
		return origin
	}
	name, _ := p.app.Place(origin)
	return cmp.Or(name, "app")
}
