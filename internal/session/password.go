package session

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/secret"
)

// A passwordGuard keeps what a person enters into a password field out of the trace. It reads the field after each
// key, since selecting, deleting and pasting make the value something other than what was typed.
type passwordGuard struct {
	secrets *secret.Set
	watch   *secretWatch
	// draft is what the field held when it was last read. It is hidden until the next key replaces it, and for good
	// once the person does something else. Keeping every draft would hide the "pass" and "password" of "password1".
	draft string
}

// A passwordEdit says what a person's action does to a password field. The zero value is nothing.
type passwordEdit struct {
	hidden bool   // the action itself gives away some of the password
	read   bool   // the field must be read once the action is delivered
	secret string // the placeholder of the secret that the field holds after it, if that is one
}

// before looks at what a person's action is about to meet.
func (g *passwordGuard) before(ctx context.Context, window *browser.Window, action actions.Action) passwordEdit {
	if action.Kind == actions.Move {
		return passwordEdit{}
	}
	text, types := typedText(action)
	if !types && !presses(action, "Backspace", "Shift") {
		g.draft = ""
	}
	if !types && (!action.Kind.Keyed() || presses(action, "Enter", "Return", "Tab")) {
		return passwordEdit{}
	}
	if focus, err := window.Focus(ctx); err == nil && !focus.Password {
		g.draft = ""
		return passwordEdit{}
	}
	if _, named := g.secrets.Fill(text, nil); len(named) == 1 && text == placeholder.Of(named[0].Name) {
		return passwordEdit{}
	}
	end := strings.IndexAny(text, "\r\n\t")
	if end < 0 {
		return passwordEdit{hidden: types, read: true}
	}
	// The field may be gone before it can be read again. The text either replaces what it holds, or adds to that.
	g.draft = ""
	added := readPassword(ctx, window) + text[:end]
	g.secrets.HideTyped(text[:end], "")
	g.secrets.HideTyped(added, "")
	return passwordEdit{hidden: true, secret: g.secrets.PlaceholderOf(added)}
}

// read calls deliver, and hides what the field then holds before anything that the page made of it is traced.
// If that is one of the secrets, it returns its placeholder. Deliver must not wait for the page.
func (g *passwordGuard) read(ctx context.Context, window *browser.Window, deliver func()) (named string) {
	g.watch.holdEventsFor(func() string {
		deliver()
		password := readPassword(ctx, window)
		if password == "" || !strings.HasPrefix(password, g.draft) && !strings.HasPrefix(g.draft, password) {
			g.draft = "" // it may have been sent, or be half of the password
		}
		g.secrets.HideTyped(password, g.draft)
		g.draft, named = password, g.secrets.PlaceholderOf(password)
		return password
	})
	return named
}

// learn hides a password that a test, a client or a model types without having declared it.
func (g *passwordGuard) learn(ctx context.Context, window *browser.Window, action actions.Action) {
	text := strings.TrimRight(action.Text, "\r\n\t")
	if action.Kind != actions.Type || placeholder.In(text) || !secret.MayBePassword(text) {
		return
	}
	if focus, err := window.Focus(ctx); err == nil && focus.Password {
		g.secrets.LearnPassword(text)
	}
}

// readPassword returns what the focused field holds, if it is a password field that can be read.
func readPassword(ctx context.Context, window *browser.Window) string {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), catchUpTimeout)
	defer cancel()
	field, _ := window.Focused(ctx) // requests still hide it by its name
	return field.Password()
}

func presses(action actions.Action, names ...string) bool {
	return slices.ContainsFunc(action.Keys, func(key string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(key, name) })
	})
}

// typedText returns the characters that an action would put into a field.
func typedText(action actions.Action) (text string, types bool) {
	if action.Kind == actions.Type {
		return action.Text, true
	}
	if !action.Kind.Keyed() || presses(action, "Control", "Ctrl", "Meta", "Cmd") {
		return "", false
	}
	for _, key := range action.Keys {
		if utf8.RuneCountInString(key) == 1 {
			types = true
			if action.Kind != actions.KeyUp {
				text += key
			}
		}
	}
	return text, types
}
