package browser

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/layout"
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

func (k *keyboard) event(kind input.DispatchKeyEventType, key layout.Key) input.DispatchKeyEventParams {
	e := input.DispatchKeyEventParams{Type: kind, Key: string(key.Name), Code: key.Code, WindowsVirtualKeyCode: key.KeyCode, Modifiers: k.modifiers()}
	if key.Shifted {
		e.Modifiers |= modifierBits[actions.Shift]
	}
	if key.Name.Modifier() {
		e.Location = 1 // the left one
	}
	return e
}

func (k *keyboard) press(t *tab, name actions.Key) *wire.Reply {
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
	return wire.Send(t.Session, input.DispatchKeyEvent, e).Reply
}

func (k *keyboard) release(t *tab, name actions.Key) *wire.Reply {
	k.held = slices.DeleteFunc(k.held, func(held actions.Key) bool { return held == name })
	return wire.Send(t.Session, input.DispatchKeyEvent, k.event("keyUp", layout.Find(name, k.holds(actions.Shift)))).Reply
}

func (k *keyboard) stroke(t *tab, name actions.Key) *wire.Reply {
	k.press(t, name)
	return k.release(t, name)
}

// releaseAll lets go of those keys that are held, last first, and returns the last event's reply if there was one.
func (k *keyboard) releaseAll(t *tab, keys []actions.Key) (last *wire.Reply) {
	for _, key := range slices.Backward(keys) {
		if k.holds(key) {
			last = k.release(t, key)
		}
	}
	return last
}

// holding holds keys down while do runs, and lets go of them whatever happens.
func (w *Window) holding(ctx context.Context, t *tab, keys []actions.Key, do func() error) (err error) {
	keys = slices.DeleteFunc(slices.Clone(keys), w.keyboard.holds)
	for _, key := range keys {
		w.keyboard.press(t, key)
	}
	defer func() { err = cmp.Or(err, w.awaitInput(ctx, t, w.keyboard.releaseAll(t, keys))) }()
	return do()
}

// keypress presses a chord: its modifiers are held while each other key is struck in turn.
func (w *Window) keypress(ctx context.Context, t *tab, keys []actions.Key) error {
	keys = forThisSystem(keys)
	shortcut := findShortcut(slices.Concat(w.keyboard.held, keys))
	if shortcut != nil && shortcut.reserved && !t.hidden {
		return shortcut.run(ctx, w, t)
	}
	split := slices.IndexFunc(keys, func(key actions.Key) bool { return !key.Modifier() })
	if split < 0 {
		split = len(keys)
	}
	err := w.holding(ctx, t, keys[:split], func() error {
		for _, key := range keys[split:] {
			if err := w.strike(ctx, t, key); err != nil {
				return err
			}
		}
		return nil
	})
	return w.afterKeys(ctx, t, shortcut, err)
}

// strike presses and releases one key. Enter stays down for a frame, as under a finger: a form that
// sees the key come up before its submission has begun may take itself for edited, and ask before leaving.
func (w *Window) strike(ctx context.Context, t *tab, key actions.Key) error {
	if key != "Enter" || t.hidden {
		return w.awaitInput(ctx, t, w.keyboard.stroke(t, key))
	}
	err := w.awaitInput(ctx, t, w.keyboard.press(t, key))
	if err == nil {
		_, err = evalAll[struct{}](ctx, w, t, "drawn")
	}
	return cmp.Or(err, w.awaitInput(ctx, t, w.keyboard.release(t, key)))
}

func (w *Window) keysDown(ctx context.Context, t *tab, keys []actions.Key) error {
	var last *wire.Reply
	for _, key := range keys {
		last = w.keyboard.press(t, key)
	}
	return w.afterKeys(ctx, t, findShortcut(w.keyboard.held), w.awaitInput(ctx, t, last))
}

// afterKeys runs the browser's shortcut for keys that the page has had, unless the page took them.
func (w *Window) afterKeys(ctx context.Context, t *tab, s *shortcut, sent error) error {
	if err := unlessInterrupted(sent); err != nil || s == nil || t.hidden {
		return err
	}
	// A page that answered the keys by navigating or with a dialog has taken them. One that was loading already has not.
	if read(w, func() bool { return w.held() || t.root.navigation.since.After(w.activity.since) }) {
		return nil
	}
	taken, err := evalAll[bool](ctx, w, t, "keyTaken")
	if err != nil || slices.ContainsFunc(taken, func(a answer[bool]) bool { return a.value }) {
		return err
	}
	return s.run(ctx, w, t)
}

func (w *Window) repeatKey(ctx context.Context, t *tab, key actions.Key, duration time.Duration) error {
	end := time.Now().Add(duration)
	for next := repeatDelay; ; next = repeatInterval {
		if err := w.pause(ctx, min(next, time.Until(end)), nil); err != nil || time.Until(end) <= 0 {
			return err
		}
		if !key.Modifier() {
			if err := w.awaitInput(ctx, t, w.keyboard.press(t, key)); err != nil {
				return err
			}
		}
	}
}
