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

const typedPassword = "TYPED_PASSWORD"

// A passwordGuard keeps what a person types into a password field out of the trace.
type passwordGuard struct {
	secrets *secret.Set
	typed   []rune
}

// before reports whether an action types into a password field. The whole password
// is hidden before the action that may send it, since the page can repeat it anywhere.
func (g *passwordGuard) before(ctx context.Context, window *browser.Window, action actions.Action) (hidden bool) {
	text, types := typedText(action)
	switch {
	case types:
		if focus, err := window.Focus(ctx); err == nil && !focus.Password {
			g.leaveField()
			return false
		}
		if _, named := g.secrets.Fill(text, nil); len(named) == 1 && text == placeholder.Of(named[0].Name) {
			return false
		}
		g.typed = append(g.typed, []rune(strings.TrimRight(text, "\r\n\t"))...)
		if utf8.RuneCountInString(text) > 1 || strings.ContainsAny(text, "\r\n\t") {
			g.secrets.Hide(typedPassword, string(g.typed))
		}
		return true
	case action.Kind == actions.Keypress && strings.EqualFold(strings.Join(action.Keys, "+"), "Backspace"):
		g.typed = g.typed[:max(0, len(g.typed)-1)]
	case action.Kind.Keyed() && !slices.ContainsFunc(action.Keys, leavesField), action.Kind == actions.Move:
	default:
		g.leaveField()
	}
	return false
}

// after returns the placeholder of the secret that the field holds, if it holds one.
func (g *passwordGuard) after(context.Context, *browser.Window) string {
	return g.secrets.PlaceholderOf(string(g.typed))
}

func (g *passwordGuard) leaveField() {
	g.secrets.Hide(typedPassword, string(g.typed))
	g.typed = nil
}

func leavesField(key string) bool {
	return slices.Contains([]string{"enter", "return", "tab"}, strings.ToLower(key))
}

// typedText returns the characters that an action would put into a field.
func typedText(action actions.Action) (text string, types bool) {
	if action.Kind == actions.Type {
		return action.Text, true
	}
	if !action.Kind.Keyed() {
		return "", false
	}
	for _, key := range action.Keys {
		if slices.Contains([]string{"control", "ctrl", "meta", "cmd"}, strings.ToLower(key)) {
			return "", false
		}
		if utf8.RuneCountInString(key) == 1 {
			types = true
			if action.Kind != actions.KeyUp {
				text += key
			}
		}
	}
	return text, types
}
