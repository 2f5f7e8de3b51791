package session

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/trace"
)

// deliver fills in secrets at the last moment, and only for the origins that may have them.
func (a *actor) deliver(ctx context.Context, action actions.Action, by trace.Actor, until browser.Until) (browser.Settling, error) {
	s := a.session
	switch action.Kind {
	case actions.Type:
		if text, used := s.secrets.Fill(action.Text, nil); len(used) > 0 {
			return a.typeSecrets(ctx, text, used, until)
		}
	case actions.Goto:
		address, _ := s.secrets.Fill(action.URL, escapeForURL) // a secret may be part of the host
		var err error
		if action.URL, err = s.FillFor(origin.Of(address), action.URL, escapeForURL); err != nil {
			return browser.Settling{}, err
		}
	default:
	}
	if by == trace.ByModel {
		return s.window.DoForModel(ctx, action, until)
	}
	return s.window.Do(ctx, action, until)
}

func (a *actor) typeSecrets(ctx context.Context, text string, used []secret.Secret, until browser.Until) (browser.Settling, error) {
	s := a.session
	focus, err := s.window.Focus(ctx)
	if err == nil {
		err = checkDestination(s.app, used, focus.Origin)
	}
	if err != nil {
		return browser.Settling{}, err
	}
	defer s.watch.expectEchoes(used)()
	allowed := func(to string) bool { return checkDestination(s.app, used, to) == nil } // the focus can move between two keys
	return s.window.TypeSecret(ctx, text, allowed, until)
}

// FillFor fills in the secrets of a text that goes to an origin, or refuses if one of them may not go there.
func (s *Session) FillFor(to, text string, escape func(string) string) (string, error) {
	filled, used := s.secrets.Fill(text, escape)
	if err := checkDestination(s.app, used, to); err != nil {
		return "", s.secrets.RedactError(err)
	}
	return filled, nil
}

func escapeForURL(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }

// checkDestination refuses an origin that the operator has named neither as the app nor for the secret.
func checkDestination(app origin.App, secrets []secret.Secret, to string) error {
	for _, s := range secrets {
		if app.Trusts(to) || origin.Among(to, s.Origins) {
			continue
		}
		name, to := placeholder.Of(s.Name), cmp.Or(to, "this place")
		if app.Start == "" {
			return fmt.Errorf("%s was not filled in: a secret needs a configured origin. Start pillion with --url %s if that is the app, "+
				"or list it under the secret's origins in pillion.yaml", name, to)
		}
		return fmt.Errorf("%s was not filled in: %s is neither the app nor an origin named for that secret in pillion.yaml", name, to)
	}
	return nil
}
