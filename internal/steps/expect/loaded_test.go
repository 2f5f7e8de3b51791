package expect_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/steps/steptest"
)

func rigWithErrorPages(t *testing.T) *steptest.Rig {
	t.Helper()
	r := steptest.NewRig(t)
	for path, markup := range map[string]string{
		"/admin":   "<h1>Forbidden</h1><button>Ask</button>",
		"/moved":   "<script>location.replace('/restores')</script>",
		"/renamed": "<script>history.replaceState(0, '', '/')</script>No",
		"/faked":   "<script>performance = {}</script>No",
		"/empty":   "",
	} {
		r.App.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprint(w, markup)
		})
	}
	elsewhere := strings.Replace(r.App.URL, "127.0.0.1", "localhost", 1)
	r.App.Show("/", `<a href=/orders#new>Orders</a> <a href=/orders target=_blank>Popup</a> <button onclick="window.open()">Print</button>
		<script src=/tracker.js></script><iframe src="`+elsewhere+`/advert"></iframe><iframe hidden src=/admin></iframe>`)
	r.App.Show("/restores", `<script>history.replaceState(0, "", "/moved")</script>Orders`)
	r.App.Show("/framed", `Basket <iframe src=/basket></iframe>`)
	r.App.Show("/white", `<div id=root></div><script src=/app.js></script>`)
	r.App.Show("/stale", `<div id=root></div><script type=module src=/framed></script>`)
	r.App.Show("/lazy", `<button onclick="import('/chunk.js').catch(() => this.remove())">Reports</button>`)
	r.App.Show("/drawn", `<canvas></canvas><script src=/tracker.js></script>`)
	r.App.Show("/hidden", `<p hidden>Secret`)
	return r
}

func TestNothingIsAbsentFromAPageThatDidNotLoad(t *testing.T) {
	t.Parallel()
	r := rigWithErrorPages(t)
	absences := []string{`{no_text: Secret}`, `{element: Delete, visible: false}`, `{element: {role: row}, count: {at_most: 3}}`, `{element: {role: row}, texts: []}`}
	for _, c := range []struct{ steps, why string }{
		{"{goto: /}", ""},
		{"{goto: /drawn}", ""},
		{"{goto: /hidden}", ""},
		{"{goto: /moved}", ""},
		{"{goto: /admin}, {expect: Forbidden}, {press: Escape}", ""},
		{"{goto: /admin}, {expect: {request: GET /admin, status: 403}}", ""},
		{"{goto: /admin}, {click: Ask}", ""},
		{"{goto: /admin}, {press: Escape}", "ignore: [GET /admin]"},
		{"{goto: /renamed}", "the page was loaded with status 403"},
		{"{goto: /faked}", "the page was loaded with status 403"},
		{"{goto: /empty}", "the page was loaded with status 403"},
		{"{goto: /}, {click: Orders}", "404 from " + r.App.URL + "/orders"},
		{"{goto: /framed}", "a frame was loaded with status 404"},
		{"{goto: /white}, {press: Escape}", "could not load " + r.App.URL + "/app.js"},
		{"{goto: /lazy}, {click: Reports}", "the page is blank"},
		{"{goto: /stale}", "could not load " + r.App.URL + "/framed"},
		{"{goto: /}, {click: Popup}, {switch_to: popup}", "the page was loaded with status 404"},
		{"{goto: /}, {click: Print}", "a tab with no page"},
	} {
		t.Run(c.steps, func(t *testing.T) {
			r.Pass(t, c.steps)
			for _, absence := range absences {
				if c.why == "" {
					r.Pass(t, "{expect: "+absence+"}")
				} else {
					r.Fail(t, "expect: "+absence, c.why)
				}
			}
		})
	}
}

func TestAnErrorPageHasNoRightAddress(t *testing.T) {
	t.Parallel()
	r := rigWithErrorPages(t)
	r.Pass(t, "{goto: /framed}, {expect: {url: /framed}}")
	r.Pass(t, "{goto: /admin}, {expect: {url: /admin, no_text: Secret}}, {expect: {element: {role: heading}}}")
	r.Pass(t, "{goto: /orders}")
	r.Fail(t, "expect: {url: /orders}", "the page was loaded with status 404")
}
