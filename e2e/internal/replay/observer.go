package replay

import (
	"cmp"
	"context"
	"hash/crc32"
	"net/http"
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
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/drive"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/traffic"
	"github.com/pillion-dev/pillion/loop"
)

// observeTimeout bounds the questions before one action. Without their answers the step is not recorded, but goes on.
const observeTimeout = 10 * time.Second

// maxTwinPictures bounds the screenshots that a step holds on to. Only the first press that counts is reported.
const maxTwinPictures = 5

var digits = regexp.MustCompile(`\d+([.,:]\d+)*`)

// An observer notes what each action of a model or a person is aimed at. It is a [session.Recorder].
type observer struct {
	run  *steps.Run
	goal string

	mu      sync.Mutex
	did     attempt
	context recording.Context // of the action that is under way
	pointer actions.Point
	// field is the one that was worked last, and scroller the box that was scrolled last.
	field, scroller *followed
	// read is how far requests and writes have been counted in the page log.
	read             browser.Cursor
	requests, writes int
}

// followed is an element that is read again before each action.
type followed struct {
	element browser.Element
	target  browser.Target
}

// BeforeAction implements [session.Recorder].
func (o *observer) BeforeAction(ctx context.Context, p session.Page, a session.Action) {
	ctx, cancel := context.WithTimeout(ctx, observeTimeout)
	defer cancel()
	o.mu.Lock()
	defer o.mu.Unlock()
	c := o.survey(ctx, p, a.By == trace.ByPerson)
	if a.At != nil {
		o.pointer = *a.At
	}
	at := func(subject browser.Subject, point actions.Point, works bool) *recording.Element {
		return o.identify(ctx, p, subject, point, works)
	}
	switch c.Point = o.pointer; {
	case a.Kind == actions.Drag:
		o.pointer = a.Path[len(a.Path)-1]
		c.Under, c.FirstWords = at(browser.AtPoint, a.Path[0], true), at(browser.NearestWords, a.Path[0], false)
		c.Drop, c.LastWords = at(browser.AtPoint, o.pointer, false), at(browser.NearestWords, o.pointer, false)
	case a.Kind == actions.MouseDown || a.Kind == actions.MouseUp:
		c.Under, c.FirstWords = at(browser.AtPoint, c.Point, a.Kind == actions.MouseDown), at(browser.NearestWords, c.Point, false)
	case a.Kind == actions.Scroll:
		c.Under, c.Scroller = at(browser.AtPoint, c.Point, false), at(browser.Scroller, c.Point, false)
	case a.Kind.Pointed():
		c.Under = at(browser.AtPoint, c.Point, recording.Clicks(a.Kind))
	case a.Kind.Keyed():
		c.Under = at(browser.Focused, c.Point, true)
	}
	o.context = c
}

// AfterAction implements [session.Recorder].
func (o *observer) AfterAction(ctx context.Context, p session.Page, a session.Action, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if err != nil {
		return
	}
	if passesOver := a.Kind == actions.Move && a.By == trace.ByPerson; !passesOver {
		ctx, cancel := context.WithTimeout(ctx, observeTimeout)
		defer cancel()
		o.run.NoteWhatShows(ctx, p, a.Kind == actions.Wait)
	}
	o.context.Secret = a.Secret
	event := recording.Event{Action: a.Action, Context: o.context, ByPerson: a.By == trace.ByPerson, Hidden: a.Hidden}
	o.did.actions = append(o.did.actions, event)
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

// survey notes what is the same for every kind of action. What cannot be read counts as changed.
func (o *observer) survey(ctx context.Context, p session.Page, byPerson bool) (c recording.Context) {
	if tabs, err := p.Tabs(ctx); err == nil {
		c.Tab = page.FrontOf(tabs) + 1
	}
	c.Activity, _ = p.Activity(ctx)
	c.Last, c.Scrolled = o.reread(ctx, p, o.field), o.reread(ctx, p, o.scroller)
	o.count(p.Since(ctx, cmp.Or(o.read, p.Cursor())))
	c.Requests, c.Writes = o.requests, o.writes
	if byPerson {
		outline, _ := p.Outline(ctx) // without it, a move just counts as idle
		c.Shown = crc32.ChecksumIEEE([]byte(digits.ReplaceAllString(outline, "")))
	}
	return c
}

func (o *observer) count(events browser.Events) {
	writes := len(events.SocketFrames) + len(events.StorageWrites) + len(events.Downloads)
	o.requests += writes
	for _, request := range events.Requests {
		if request.Method != http.MethodGet {
			writes++
		}
		if !request.Background {
			o.requests++
		}
	}
	o.read, o.writes = events.Next, o.writes+writes
}

// reread says what an element holds now. If the page has drawn it anew, its target finds the new one.
func (o *observer) reread(ctx context.Context, p session.Page, f *followed) *recording.Reading {
	if f == nil {
		return nil
	}
	reading, _ := p.Read(ctx, f.element)
	if reading == nil {
		if found, _ := p.Locate(ctx, f.target); len(found) == 1 {
			reading, _ = p.Read(ctx, found[0])
		}
	}
	if reading == nil {
		return nil
	}
	return &recording.Reading{Reading: *reading, Handle: f.element.Handle, Target: o.hostless(f.target)}
}

// identify describes a subject, and proves that its target finds it again. Works is false if it is only passed over.
func (o *observer) identify(ctx context.Context, p session.Page, subject browser.Subject, at actions.Point, works bool) *recording.Element {
	id, err := p.Identify(ctx, subject, at)
	if id == nil || err != nil {
		return nil
	}
	e := id.Element
	target, _ := recording.Choose(id.Likeness, o.goal)
	if e.Popup { // its parts are the browser's, and go by their names
		target = browser.Target{Role: e.Role, Name: e.Name, Frames: target.Frames}
	}
	found, _ := p.Locate(ctx, target)
	found = slices.DeleteFunc(found, func(other browser.Element) bool { return other.Popup != e.Popup })
	described := &recording.Element{
		Target: o.hostless(target), Handle: e.Handle, Kind: id.Kind, Box: e.Box, Popup: e.Popup,
		Unique: len(found) == 1 && found[0].Handle == e.Handle,
		Whole:  id.Whole, Widget: drive.IsWidget(e), Editor: editorOf(e), Caret: o.caret(id.Caret),
	}
	if len(found) > 1 && works && id.Kind != browser.Background {
		o.pictureTwins(ctx, p, e.Handle, found)
	}
	if drive.IsToggle(e) {
		described.Checked = &e.Checked
	}
	if e.InputType == "checkbox" || e.InputType == "radio" {
		described.Sends = e.Sends
	}
	if described.Editor != recording.NoEditor {
		described.Value = e.Value
	}
	switch {
	case subject == browser.Scroller:
		o.scroller = &followed{e, target}
		if reading := o.reread(ctx, p, o.scroller); reading != nil {
			described.Scrolled = reading.Scrolled
		}
	case e.Popup:
		message, _ := p.Find(ctx, drive.DialogMessage) // a picker has none
		described.Dialog = drive.MessageOf(message)
	case works && (e.Editable || described.Widget || e.Role == "slider" || e.InputType == "file"):
		o.field = &followed{e, target}
	}
	return described
}

// pictureTwins keeps a screenshot with a ring on each of the elements that cannot be told apart.
func (o *observer) pictureTwins(ctx context.Context, p session.Page, pressed browser.Handle, twins []browser.Element) {
	if _, has := o.did.twins[pressed]; has || len(o.did.twins) >= maxTwinPictures {
		return
	}
	frame, err := p.Screenshot(ctx)
	for _, twin := range twins {
		if err == nil && twin.Point != nil {
			frame, err = frame.Mark(*twin.Point)
		}
	}
	if err == nil { // the warning is of use without it
		o.did.twins[pressed] = frame
	}
}

func editorOf(e browser.Element) recording.Editor {
	switch {
	case !e.Editable || e.Popup || drive.IsWidget(e) || e.InputType == "password":
		return recording.NoEditor
	case e.Tag == "input":
		return recording.OneLine
	case e.Tag == "textarea":
		return recording.ManyLines
	}
	return recording.RichText
}

// caret keeps the few words that tell a place in a text. A place within a secret has none that can be kept.
func (o *observer) caret(whole *browser.Caret) *browser.Caret {
	if whole == nil {
		return nil
	}
	redact := o.run.Page.Named
	named := browser.Caret{Before: redact(whole.Before), After: redact(whole.After)}
	if named.Before+named.After != redact(whole.Before+whole.After) {
		return nil
	}
	return recording.ShortCaret(named)
}

// hostless names the origins of a target's frames.
func (o *observer) hostless(target browser.Target) browser.Target {
	target.Frames = slices.Clone(target.Frames)
	for i, frame := range target.Frames {
		target.Frames[i].Origin = frameName(o.run.Page.App, frame.Origin)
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
