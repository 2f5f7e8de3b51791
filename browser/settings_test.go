package browser_test

import (
	"fmt"
	"net/http"
	"testing"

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
