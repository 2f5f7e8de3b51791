package steps_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/pillion-dev/pillion/internal/steps/steptest"
)

// echoHeaders answers with the credentials that a request carried.
func echoHeaders(w http.ResponseWriter, r *http.Request) {
	for _, name := range []string{"Authorization", "X-Own-CSRF", "X-XSRF-TOKEN", "X-CSRF-Token"} {
		if value := r.Header.Get(name); value != "" {
			fmt.Fprintf(w, "%s=%s ", name, value)
		}
	}
	fmt.Fprintf(w, "field=%s;", r.FormValue("authenticity_token"))
}

func TestAnHTTPStepActsAsTheUserAtTheirOriginOnly(t *testing.T) {
	t.Parallel()
	r, other := steptest.NewRig(t), steptest.NewApp(t)
	r.App.Handle("/echo", echoHeaders)
	other.Handle("/echo", echoHeaders)
	r.App.Handle("/away", http.RedirectHandler(other.URL+"/echo", http.StatusTemporaryRedirect).ServeHTTP)
	r.App.Show("/", `<input type=hidden name=authenticity_token value=hidden><script>document.cookie = "XSRF-TOKEN=a%3Db";
		fetch("/api/me", {headers: {authorization: "Bearer abc", "x-own-csrf": "own"}}).then(() => $("output").append("Hello"))</script>`)
	r.Pass(t, `{goto: /}, {expect: Hello},
		{http: POST /echo, form: {a: b}, contains: "Authorization=Bearer abc X-Own-CSRF=own X-XSRF-TOKEN=a=b X-CSRF-Token=hidden field=hidden;"},
		{http: POST /echo, headers: {Authorization: ""}, save: {first: {pattern: '^X-Own'}}},
		{http: "POST `+other.URL+`/echo", form: {a: b}, save: {first: {pattern: '^field=;'}}},
		{http: POST /away, status: 307}`)
}

func TestAnHTTPStepSeesARefusalBehindAGoodStatus(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	r.App.Handle("/seed", http.RedirectHandler("/login", http.StatusFound).ServeHTTP)
	r.App.Show("/login", "Who are you?")
	r.App.Show("/api/no", `{"ok": false, "note": "Not\nsaved", "order": {"gift": false}}`)
	r.Fail(t, "http: POST /seed", "go to /login")
	r.Fail(t, "http: GET /seed, status: 200", "go to /login")
	r.Fail(t, "http: POST /api/no", "ok: false")
	r.Fail(t, "http: /api/no, matches: {order: {gift: true}}", "order.gift: true", "order.gift: false")
	r.Fail(t, "http: /api/no, contains: save", "partial: true")
	r.Pass(t, "{http: POST /seed, status: 302}, {http: POST /api/no, matches: {ok: false}}, {http: /api/no, contains: Not saved}")
}
