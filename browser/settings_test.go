package browser_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/browsertest"
)

func TestSettingsReachEveryFrameAndTab(t *testing.T) {
	t.Parallel()
	const report = `<script>navigator.permissions.query({name: "geolocation"}).then(async ({state}) => log([navigator.language, (1.5).toLocaleString(),
		new Date(0).getHours(), matchMedia("(prefers-color-scheme: dark)").matches, self != top || devicePixelRatio == 2, navigator.userAgent, state, await (await fetch("/language")).text()].join(" ")))</script>`
	r := visit(t, pages{
		"/": report + `<iframe src=OTHER/f allow=geolocation></iframe><a href=/f target=_blank style="position:fixed;right:0;bottom:0">Go</a>`, "/f": report,
		"/language": func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("Accept-Language")) },
	}, browser.Settings{
		Display: actions.Size{Width: 640, Height: 480}, Scale: 2, Locale: "de_de", TimeZone: "Asia/Tokyo", ColorScheme: "Dark", UserAgent: "Robot", Permissions: browser.Permissions,
	})
	if view := r.click("Go"); view.Frame.Size() != (actions.Size{Width: 640, Height: 480}) {
		t.Errorf("the screenshot is %v", view.Frame.Size())
	}
	const want = "de-DE 1,5 9 true true Robot granted de-DE"
	r.expect(want, want, want)
}

func TestBadSettingsAreNamed(t *testing.T) {
	t.Parallel()
	for want, settings := range map[string]browser.Settings{
		"10x10": {Display: actions.Size{Width: 10, Height: 10}}, "scale 9": {Scale: 9}, "sepia": {ColorScheme: "sepia"}, "not a locale": {Locale: "not a locale"},
		"time zone": {TimeZone: "Mars/Olympus"}, "telepathy": {Permissions: []string{"telepathy"}}, "--files": {Files: "/nowhere"}, "no PEM": {CAFiles: []string{"testdata/head.html"}},
		"a b": {AllowHosts: []string{"a b"}}, "X-Key": {Headers: map[string]map[string]string{"http://app": {"X-Key": "1\r\nHost: other"}}},
	} {
		_, err := browsertest.Browser(t).Open(t.Context(), settings)
		wantError(t, err, want)
	}
}

func TestASignInIsSavedAndRestored(t *testing.T) {
	t.Parallel()
	site := pages{
		"/in": func(w http.ResponseWriter, _ *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: "1", HttpOnly: true})
			fmt.Fprint(w, "<script>localStorage.user = location.hostname</script>")
		},
		"/": func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, "%s<script>log(%q + localStorage.user)</script>", head, r.Header.Get("Cookie")+" ")
		},
	}
	r := serve(t, site).open(browser.Settings{})
	r.do(goTo(r.other()+"/in"), goTo(r.url+"/in"))
	saved, path := must(r.State(t.Context()))(t), filepath.Join(t.TempDir(), "auth", "state.json")
	must(0, saved.Save(path))(t)
	if info := must(os.Stat(path))(t); info.Mode().Perm() != 0o600 {
		t.Errorf("the file has the mode %v", info.Mode())
	}

	r.open(browser.Settings{}).do(goTo(r.url))
	r.open(browser.Settings{State: must(browser.LoadState(path))(t)}).do(goTo(r.url), goTo(r.other()))
	r.expect(" undefined", "sid=1 127.0.0.1", "sid=1 localhost")
	if diff := cmp.Diff(saved.Origins, must(r.State(t.Context()))(t).Origins); diff != "" {
		t.Error(diff)
	}
}

func TestLoadState(t *testing.T) {
	sample := must(os.ReadFile("testdata/state.json"))(t)
	want := &browser.StorageState{
		Cookies: []browser.Cookie{{Name: "sid", Value: "abc", Domain: "app", Path: "/", Expires: -1, HTTPOnly: true, SameSite: "Lax"}},
		Origins: []browser.OriginStorage{{Origin: "http://app:3000", LocalStorage: []browser.StorageItem{{Name: "theme", Value: "dark"}}}},
	}
	wide := []byte{0xff, 0xfe}
	for _, b := range sample {
		wide = append(wide, b, 0)
	}
	load := func(data []byte) (*browser.StorageState, error) {
		path := filepath.Join(t.TempDir(), "state.json")
		must(0, os.WriteFile(path, data, 0o600))(t)
		return browser.LoadState(path)
	}
	for _, data := range [][]byte{sample, append([]byte("\ufeff"), sample...), wide} {
		if diff := cmp.Diff(want, must(load(data))(t)); diff != "" {
			t.Error(diff)
		}
	}
	for _, text := range []string{"", "[]", `{"name": "package"}`} {
		_, err := load([]byte(text))
		wantError(t, err, "not a storage state")
	}
}
