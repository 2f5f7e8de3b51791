package play

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

// SignIns are the sign-ins that one worker has done.
type SignIns map[signInKey]*signIn

type signInKey struct{ user, file, origin, steps string }

type signIn struct {
	state *browser.StorageState
	// door is the page on which the credentials were entered. Whoever is sent there has been signed out.
	door string
	// landing is where each start URL leads somebody who is signed in.
	landing map[string]string
}

// become makes a user's browser the present one, and opens it if need be.
func (p *player) become(ctx context.Context, name string) error {
	if name == spec.Guest {
		name = ""
	}
	if i := slices.IndexFunc(p.pages, func(page *page) bool { return page.user == name }); i >= 0 {
		p.page = p.pages[i]
		return nil
	}
	user := p.test.Users[name]
	if user == nil {
		return p.open(ctx, name, nil)
	}
	key := p.keyOf(user)
	saved := p.signIns[key]
	if saved == nil {
		saved = &signIn{landing: map[string]string{}}
	}
	if err := p.open(ctx, name, saved.state); err != nil {
		return err
	}
	route := p.route(ctx)
	if landing, known := saved.landing[p.app.Start]; saved.state != nil && (known && landing == route || !known && route != saved.door) {
		return nil
	}
	delete(p.signIns, key)
	if err := p.signIn(ctx, user, saved); err != nil {
		return err
	}
	p.signIns[key] = saved
	return nil
}

// keyOf tells sign-ins apart by the values in their steps too, since tests may give a shared one different variables.
func (p *player) keyOf(user *spec.User) signInKey {
	var texts []string
	for _, step := range user.Steps {
		if text, err := p.scope.Expand(step.Text); err == nil && !strings.Contains(step.Text, "${totp:") {
			texts = append(texts, text)
		}
	}
	return signInKey{user.Name, user.File, session.OriginOf(p.app.Start), strings.Join(texts, "\n")}
}

func (p *player) route(ctx context.Context) string {
	tab, _ := p.front(ctx) // a page that cannot say is on no known route
	return effect.Pattern(effect.RouteOf(tab.URL), nil)
}

func (p *player) signIn(ctx context.Context, user *spec.User, into *signIn) (err error) {
	into.door = ""
	unchecked := !slices.ContainsFunc(user.Steps, (*spec.Step).Checks)
	for i, step := range user.Steps {
		if into.door == "" && (step.Verb == "fill" || step.Verb == "do") {
			into.door = p.route(ctx)
		}
		verdict := verdictOf(step)
		verdict.Note = "signing in as " + user.Name
		p.run(ctx, step, verdict)
		if p.settleAudit(ctx); unchecked && i == len(user.Steps)-1 && !verdict.Status.Bad() {
			p.conclude(ctx, verdict, p.turnOf(step, verdict).admitted(ctx))
		}
		if verdict.Status.Bad() {
			return fmt.Errorf("%s could not sign in", user.Name)
		}
	}
	if into.state, err = ask(ctx, p.page, func(w *browser.Window) (*browser.StorageState, error) { return w.State(ctx) }); err != nil {
		return err
	}
	// The test begins on the same page whether or not the sign-in was reused.
	p.inputs = nil
	p.begin()
	err = p.act(ctx, actions.Action{Kind: actions.Goto, URL: p.URL()})
	into.landing[p.app.Start] = p.route(ctx)
	return err
}

// admitted looks for signs of a refusal after sign-in steps that check nothing themselves.
func (t *turn) admitted(ctx context.Context) error {
	const advice = "end the sign-in with an expect of something that only this user sees"
	traffic, err := t.awaitWrites(ctx)
	if err != nil {
		return err
	}
	if writes, _ := traffic.Record(nil, nil); len(writes) > 0 && !slices.ContainsFunc(writes, func(w effect.Write) bool { return !w.Refused() }) {
		return missf("the app refused the sign-in").versus("", writes[0].String()).hint("check the credentials; if they are right, " + advice)
	}
	if fields, _ := t.query(ctx, browser.Query{CSS: "input[type=password]"}); len(fields) > 0 {
		t.warn("a password field is still shown, so the sign-in may have failed: %s", advice)
	}
	return nil
}

func (p *player) open(ctx context.Context, user string, state *browser.StorageState) error {
	options := session.Options{Name: p.test.Name, Source: "test", URL: p.app.Start, Display: p.test.Display, State: state}
	if user != "" && len(p.pages) > 0 {
		options.Name += " (" + user + ")"
	}
	if slices.ContainsFunc(p.test.AllSteps(), func(s *spec.Step) bool { return s.Verb == "upload" }) {
		options.Files = filepath.Dir(p.test.File)
	}
	s, err := p.Sessions.Create(ctx, options)
	if err != nil {
		return unavailable(err)
	}
	s.Occupy() // until it ends
	p.page = &page{Session: s, user: user}
	p.pages = append(p.pages, p.page)
	p.Meter.open(s)
	if p.Opened != nil {
		p.Opened(s.ID())
	}
	for _, name := range p.secrets.Names() {
		if _, own := p.secrets.Fill("${"+name+"}", nil); !slices.Contains(s.Secrets().Names(), name) {
			err = errors.Join(err, s.Secrets().Add(own[0]))
		}
	}
	if err == nil {
		err = s.OpenApp(ctx)
	}
	if err != nil {
		return unavailable(err)
	}
	return nil
}

// resolve makes a whole address of a path, and keeps the secrets in it by name.
func (p *player) resolve(address string) (string, error) {
	address = strings.TrimSpace(address)
	if strings.Contains(strings.SplitN(address, "?", 2)[0], "://") || strings.HasPrefix(address, "about:") {
		return address, nil
	}
	base, err := url.Parse(p.app.Start)
	if err != nil || base.Host == "" {
		return "", fmt.Errorf("%.100q is a path, but there is no app to start it from: give --url", address)
	}
	ref, err := url.Parse(address)
	if err != nil || ref.Scheme != "" {
		return "", fmt.Errorf("%.100q is neither a path nor an address that starts with http:// or https://", address)
	}
	return strings.NewReplacer("$%7B", "${", "%7D", "}").Replace(base.ResolveReference(ref).String()), nil
}
