package e2e

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/vars"
)

// A browserSetup says in what kind of browser each user of a test starts.
type browserSetup struct {
	test    *spec.Test
	scope   *vars.Scope
	cookies []browser.Cookie
	storage browser.OriginStorage
}

// startClock comes before a test's variables, whose dates count from it.
func startClock(test *spec.Test, scope *vars.Scope) error {
	if test.Clock == "" {
		return nil
	}
	text, err := scope.Expand(test.Clock)
	if err != nil {
		return fmt.Errorf("clock: %w", err)
	}
	start, err := spec.ReadClock(text, scope.Began())
	if err != nil {
		return fmt.Errorf("clock: %w", err)
	}
	scope.MoveClock(start.Sub(scope.Began()))
	return nil
}

// newBrowserSetup fills in the test's cookies and storage, which are for the app at start.
func newBrowserSetup(test *spec.Test, scope *vars.Scope, start string) (*browserSetup, error) {
	s := &browserSetup{test: test, scope: scope, storage: browser.OriginStorage{Origin: origin.Of(start)}}
	app, err := url.Parse(s.storage.Origin)
	if err != nil {
		return nil, err
	}
	reveal := func(template string) (string, error) {
		text, err := scope.Expand(template)
		return scope.Reveal(text), err
	}
	for _, cookie := range test.Cookies {
		value, err := cookie.Text(reveal)
		if err != nil {
			return nil, err
		}
		secure := strings.HasPrefix(cookie.Name, "__Secure-") || strings.HasPrefix(cookie.Name, "__Host-") // browsers take these no other way
		s.cookies = append(s.cookies, browser.Cookie{Name: cookie.Name, Value: value, Domain: app.Hostname(), Path: "/", Expires: -1, Secure: secure, SameSite: "Lax"})
	}
	for _, item := range test.LocalStorage {
		value, err := item.Text(reveal)
		if err != nil {
			return nil, err
		}
		s.storage.LocalStorage = append(s.storage.LocalStorage, browser.StorageItem{Name: item.Name, Value: value})
	}
	return s, nil
}

// key tells apart the setups whose sign-ins cannot stand for each other, since a sign-in keeps what it began with.
func (s *browserSetup) key() string {
	return fmt.Sprint(s.cookies, s.storage, s.test.Emulation.Device, s.test.Emulation.Locale, s.test.Clock)
}

// apply changes the settings of a window that is about to be opened.
func (s *browserSetup) apply(settings *browser.Settings) {
	s.test.Emulation.Apply(settings)
	movesClock := slices.ContainsFunc(s.test.AllSteps(), func(step *spec.Step) bool { return step.Verb == "clock" })
	if s.test.Clock != "" || movesClock {
		settings.ClockAhead = new(s.scope.ClockAhead())
	}
	if len(s.cookies)+len(s.storage.LocalStorage) > 0 {
		settings.State = s.addTo(*cmp.Or(settings.State, &browser.StorageState{}))
	}
}

// addTo puts the test's entries after those of a saved state, so that they win.
func (s *browserSetup) addTo(state browser.StorageState) *browser.StorageState {
	state.Cookies, state.Origins = slices.Concat(state.Cookies, s.cookies), slices.Clone(state.Origins)
	i := slices.IndexFunc(state.Origins, func(o browser.OriginStorage) bool { return o.Origin == s.storage.Origin })
	switch {
	case len(s.storage.LocalStorage) == 0:
	case i < 0:
		state.Origins = append(state.Origins, s.storage)
	default:
		state.Origins[i].LocalStorage = slices.Concat(state.Origins[i].LocalStorage, s.storage.LocalStorage)
	}
	return &state
}
