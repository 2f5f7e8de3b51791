package input

import (
	"cmp"
	"context"
	"slices"
	"time"

	cdpinput "github.com/chromedp/cdproto/input"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/layout"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// A held key repeats as on a desktop.
const (
	repeatDelay    = 500 * time.Millisecond
	repeatInterval = 33 * time.Millisecond
)

var modifierBits = map[actions.Key]int64{actions.Alt: 1, actions.Control: 2, actions.Meta: 4, actions.Shift: 8}

// keyboard remembers which keys are held.
type keyboard struct{ held []actions.Key }

func (k *keyboard) holds(key actions.Key) bool { return slices.Contains(k.held, key) }

func (k *keyboard) modifiers() (bits int64) {
	for _, key := range k.held {
		bits |= modifierBits[key]
	}
	return bits
}

func (k *keyboard) event(kind cdpinput.DispatchKeyEventType, key layout.Key) cdpinput.DispatchKeyEventParams {
	e := cdpinput.DispatchKeyEventParams{
		Type: kind, Key: string(key.Name), Code: key.Code, WindowsVirtualKeyCode: key.KeyCode, Modifiers: k.modifiers(),
	}
	if key.Shifted {
		e.Modifiers |= modifierBits[actions.Shift]
	}
	if key.Name.Modifier() {
		e.Location = 1 // the left one
	}
	return e
}

func (k *keyboard) press(tab *targets.Tab, name actions.Key) *wire.Reply {
	repeats := k.holds(name)
	if !repeats {
		k.held = append(k.held, name)
	}
	key := layout.Find(name, k.holds(actions.Shift))
	e := k.event("rawKeyDown", key)
	e.AutoRepeat, e.Commands = &repeats, editingCommands(k.held)
	if key.Text != "" && k.modifiers()&^modifierBits[actions.Shift] == 0 {
		e.Type, e.Text, e.UnmodifiedText = "keyDown", key.Text, key.Text
	}
	return wire.Send(tab.Host.Session, cdpinput.DispatchKeyEvent, e).Reply
}

func (k *keyboard) release(tab *targets.Tab, name actions.Key) *wire.Reply {
	k.held = slices.DeleteFunc(k.held, func(held actions.Key) bool { return held == name })
	return wire.Send(tab.Host.Session, cdpinput.DispatchKeyEvent, k.event("keyUp", layout.Find(name, k.holds(actions.Shift)))).Reply
}

func (k *keyboard) stroke(tab *targets.Tab, name actions.Key) *wire.Reply {
	k.press(tab, name)
	return k.release(tab, name)
}

// releaseAll lets go of those keys that are held, last first, and returns the last event's reply if there was one.
func (k *keyboard) releaseAll(tab *targets.Tab, keys []actions.Key) (last *wire.Reply) {
	for _, key := range slices.Backward(keys) {
		if k.holds(key) {
			last = k.release(tab, key)
		}
	}
	return last
}

// holding holds keys down while do runs, and lets go of them whatever happens.
func (d *Driver) holding(ctx context.Context, tab *targets.Tab, keys []actions.Key, do func() error) (err error) {
	keys = slices.DeleteFunc(slices.Clone(keys), d.keyboard.holds)
	for _, key := range keys {
		d.keyboard.press(tab, key)
	}
	defer func() { err = cmp.Or(err, tab.Host.Await(ctx, d.keyboard.releaseAll(tab, keys))) }()
	return do()
}

// pressChord holds a chord's modifiers while each other key is pressed in turn.
func (d *Driver) pressChord(ctx context.Context, tab *targets.Tab, keys []actions.Key) error {
	keys = forThisSystem(keys)
	shortcut := findShortcut(slices.Concat(d.keyboard.held, keys))
	if shortcut != nil && shortcut.reserved && !tab.Hidden {
		return shortcut.run(ctx, d, tab)
	}
	split := slices.IndexFunc(keys, func(key actions.Key) bool { return !key.Modifier() })
	if split < 0 {
		split = len(keys)
	}
	pressOthers := func() error {
		for _, key := range keys[split:] {
			if err := d.pressKey(ctx, tab, key); err != nil {
				return err
			}
		}
		return nil
	}
	err := d.withClipboard(ctx, tab, keys, func() error { return d.holding(ctx, tab, keys[:split], pressOthers) })
	return d.afterKeys(ctx, tab, shortcut, err)
}

// pressKey presses and releases one key. Enter stays down for a frame, as under a finger: a form that
// sees the key come up before its submission has begun may take itself for edited, and ask before leaving.
func (d *Driver) pressKey(ctx context.Context, tab *targets.Tab, key actions.Key) error {
	if key != "Enter" || tab.Hidden {
		return tab.Host.Await(ctx, d.keyboard.stroke(tab, key))
	}
	err := tab.Host.Await(ctx, d.keyboard.press(tab, key))
	if err == nil {
		err = tab.RunAll(ctx, "drawn")
	}
	return cmp.Or(err, tab.Host.Await(ctx, d.keyboard.release(tab, key)))
}

func (d *Driver) keysDown(ctx context.Context, tab *targets.Tab, keys []actions.Key) error {
	err := d.withClipboard(ctx, tab, keys, func() error {
		var last *wire.Reply
		for _, key := range keys {
			last = d.keyboard.press(tab, key)
		}
		return tab.Host.Await(ctx, last)
	})
	return d.afterKeys(ctx, tab, findShortcut(d.keyboard.held), err)
}

// afterKeys runs the browser's shortcut for keys that the page has had, unless the page took them.
func (d *Driver) afterKeys(ctx context.Context, tab *targets.Tab, s *shortcut, sent error) error {
	if err := targets.UnlessInterrupted(sent); err != nil || s == nil || tab.Hidden {
		return err
	}
	// A page that answered the keys by navigating or with a dialog has taken them. One that was loading already has not.
	if d.Tree.Held() || tab.State().Asked.After(d.Settler.Began()) {
		return nil
	}
	taken, err := targets.EvalAll[bool](ctx, tab.Documents(), "keyTaken")
	if err != nil || slices.ContainsFunc(taken, func(a targets.Answer[bool]) bool { return a.Value }) {
		return err
	}
	return s.run(ctx, d, tab)
}

func (d *Driver) repeatKey(ctx context.Context, tab *targets.Tab, key actions.Key, duration time.Duration) error {
	end := time.Now().Add(duration)
	for next := repeatDelay; ; next = repeatInterval {
		if err := d.Tree.Waiter.Pause(ctx, min(next, time.Until(end)), nil); err != nil || time.Until(end) <= 0 {
			return err
		}
		if !key.Modifier() {
			if err := tab.Host.Await(ctx, d.keyboard.press(tab, key)); err != nil {
				return err
			}
		}
	}
}
