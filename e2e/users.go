package e2e

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// signIns are the sign-ins that one worker has done.
type signIns map[signInKey]*signIn

type signInKey struct{ user, file, origin, steps, setup string }

// users are the browsers of one attempt, one for each user.
type users struct {
	attempt *attempt
	signIns signIns
	setup   *browserSetup
	pages   map[string]*page.Page
	opened  []*page.Page // in that order
}

// switchTo makes a user's browser the present one, and opens it if need be. It returns the steps of a sign-in, if it took one.
func (u *users) switchTo(ctx context.Context, name string) ([]verdict.Step, error) {
	a := u.attempt
	if name == spec.Guest {
		name = ""
	}
	if p := u.pages[name]; p != nil {
		a.runner.Page = p
		return nil, nil
	}
	user := a.test.Users[name]
	if user == nil {
		return nil, u.open(ctx, name, nil)
	}
	key := u.keyOf(user)
	if saved := u.signIns[key]; saved.reusable(time.Now()) {
		if err := u.open(ctx, name, saved.state); err != nil {
			return nil, err
		}
		if saved.stillHolds(a.app.Start, readLandingPage(ctx, a.runner.Page)) {
			return nil, nil
		}
		u.discardLast()
	}
	delete(u.signIns, key)
	if err := u.open(ctx, name, nil); err != nil {
		return nil, err
	}
	done := &signIn{start: a.app.Start}
	results, err := u.signIn(ctx, user, done)
	if err == nil {
		u.signIns[key] = done
	}
	return results, err
}

// discardLast closes the browser in which a saved sign-in no longer held. What is left of that could disturb the next.
func (u *users) discardLast() {
	last := len(u.opened) - 1
	s := u.opened[last].Session
	u.opened = u.opened[:last]
	s.Record(trace.Note{Kind: "signin", Text: "The saved sign-in no longer holds, so the test signs in again in a new browser."})
	_ = s.Close(trace.SessionEnded{}) // no report points to its trace
	u.attempt.suite.meter.close(s)
}

// reopenIfEnded gives the present user a new browser if theirs has ended, as when Chrome has died.
// It returns the steps of a sign-in, if it took one. If it fails, so will the step that needs the browser.
func (u *users) reopenIfEnded(ctx context.Context) []verdict.Step {
	present := u.attempt.runner.Page
	if _, err := present.Tabs(ctx); !errors.Is(err, session.ErrEnded) {
		return nil
	}
	name := ""
	for user, p := range u.pages {
		if p == present {
			name = user
		}
	}
	delete(u.pages, name)
	results, _ := u.switchTo(ctx, name)
	return results
}

// keyOf tells sign-ins apart by the values in their steps too, since tests may give a shared one different variables.
func (u *users) keyOf(user *spec.User) signInKey {
	isCode := func(name string) bool { return strings.HasPrefix(name, "totp:") }
	var texts []string
	for _, step := range user.Steps {
		text, err := u.attempt.runner.Scope.Expand(step.Text)
		if err == nil && !slices.ContainsFunc(placeholder.Names(step.Text), isCode) {
			texts = append(texts, text)
		}
	}
	return signInKey{user.Name, user.File, origin.Of(u.attempt.app.Start), strings.Join(texts, "\n"), u.setup.key()}
}

func routeOf(ctx context.Context, p *page.Page) string {
	tab, _ := p.Front(ctx) // a page that cannot say is on no known route
	return effect.Pattern(traffic.RouteOf(tab.URL), nil)
}

func (u *users) signIn(ctx context.Context, user *spec.User, into *signIn) (results []verdict.Step, err error) {
	runner := u.attempt.runner
	p := runner.Page
	into.signedOut = readLandingPage(ctx, p)
	unchecked := !slices.ContainsFunc(user.Steps, (*spec.Step).Checks)
	for i, step := range user.Steps {
		if into.loginRoute == "" && (step.Verb == "fill" || step.Verb == "do") {
			into.loginRoute = routeOf(ctx, p)
		}
		run := runner.Start(ctx, step)
		if run.Result.Note == "" {
			run.Result.Note = "signing in as " + user.Name
		}
		if unchecked && i == len(user.Steps)-1 {
			run.CheckLast(func(ctx context.Context) error { return u.checkAdmitted(ctx, run) })
		}
		results = append(results, run.End(ctx))
		if results[i].Status.Bad() {
			return results, fmt.Errorf("%s could not sign in", user.Name)
		}
	}
	// The test begins on the same page whether or not the sign-in was reused.
	p.Inputs = nil
	if err := p.GoToStart(ctx); err != nil {
		return results, err
	}
	// The state is read only now, since an app may replace its token at each load.
	into.state, err = p.State(ctx)
	if err == nil {
		into.signedIn, into.renewAt = readLandingPage(ctx, p), halfLife(into.state, time.Now())
	}
	return results, err
}

// checkAdmitted looks for signs of a refusal after sign-in steps that check nothing themselves.
func (u *users) checkAdmitted(ctx context.Context, run *steps.Run) error {
	const advice = "end the sign-in with an expect of something that only this user sees"
	writes, err := u.attempt.doer.AwaitWrites(ctx, run)
	if err != nil {
		return err
	}
	accepted := func(w effect.Write) bool { return !w.Refused() }
	if len(writes) > 0 && !slices.ContainsFunc(writes, accepted) {
		return verdict.Errorf("the app refused the sign-in").Versus("", writes[0].String()).
			WithHint("check the credentials; if they are right, " + advice)
	}
	return run.Driver.Retry(ctx, func() error {
		fields, err := run.Page.Find(ctx, browser.Query{CSS: "input[type=password]"})
		if len(fields) > 0 {
			return verdict.Errorf("a password field is still shown, so the sign-in seems to have failed").WithHint("check the credentials; if they are right, " + advice)
		}
		return err
	})
}

func (u *users) open(ctx context.Context, user string, state *browser.StorageState) error {
	a := u.attempt
	options := session.Options{Name: a.test.Name, Source: "test", RedactDownloads: true, URL: a.app.Start, Display: a.test.Display, State: state}
	options.Adjust = u.setup.apply
	if user != "" && len(u.opened) > 0 {
		options.Name += " (" + user + ")"
	}
	if a.suite.options.edits() || slices.ContainsFunc(a.test.AllSteps(), func(s *spec.Step) bool { return s.Verb == "upload" }) {
		options.Files = filepath.Dir(a.test.File)
	}
	s, err := a.suite.sessions.Create(ctx, options)
	if err != nil {
		return verdict.Unavailable(err)
	}
	_, err = s.Occupy(func() { a.stop(session.ErrStopped) }) // until it ends
	p := page.New(s, a.app)
	p.ClockAhead = a.runner.Scope.ClockAhead()
	a.runner.Page, u.pages[user] = p, p
	u.opened = append(u.opened, p)
	a.suite.meter.open(s)
	a.suite.board.start(a.job, s.ID())
	for _, name := range a.secrets.Names() {
		if !slices.Contains(s.Secrets().Names(), name) {
			_, own := a.secrets.Fill(placeholder.Of(name), nil)
			err = errors.Join(err, s.Secrets().Add(own[0]))
		}
	}
	if err == nil {
		err = s.OpenApp(ctx)
	}
	if errors.Is(err, browser.ErrUnreachable) {
		err = errors.Join(verdict.Errorf("%v", err).WithHint(session.StartHint), err)
	}
	if err != nil {
		return verdict.Unavailable(err)
	}
	return nil
}
