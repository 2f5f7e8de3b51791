package session_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

const token = "Zq7Lm2Vx9Rb4Kd8Ts3Wn6Hc5"

var clickField = fakemodel.Click(30, 18)

// serve returns the address of a page. Every other path gives the answer, as JSON.
func serve(t *testing.T, page, answer string) string {
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>", page) })
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, answer)
	})
	app := httptest.NewServer(mux)
	t.Cleanup(app.Close)
	return app.URL
}

func awaitConsole(t *testing.T, s *session.Session, start string) string {
	return st.Await(t, s.Dir(), func(c trace.Console) bool { return strings.HasPrefix(c.Text, start) }).Text
}

func TestNotEvenTheFirstLettersOfAnEchoedSecretAreTraced(t *testing.T) {
	page := `<input oninput="console.log('typed ' + value); fetch('/check?q=' + encodeURIComponent(value))">`
	s, _ := open(t, nil, session.Options{URL: serve(t, page, "{}")})
	act(t, s, clickField, fakemodel.Type("${PASSWORD}"))
	st.Await(t, s.Dir(), func(r trace.Request) bool { return strings.HasSuffix(r.URL, "q=${PASSWORD}") })
	st.Check(t, s.Close(trace.SessionEnded{}))
	st.NoFileHolds(t, s.Dir(), "typed t")
	st.NoFileHolds(t, s.Dir(), "q=t")
}

func TestAPasswordIsReadFromItsFieldHoweverItWasTyped(t *testing.T) {
	page := `<form onsubmit="console.log('sent ' + f.value + '.'); return false"><input id=f type=password oninput="console.log('now ' + value)"></form>`
	s, _ := open(t, nil, session.Options{URL: serve(t, page, "")})
	control := st.Must(s.TakeOver(""))
	input := []actions.Action{clickField, fakemodel.Type("oops"), fakemodel.Press("CTRL", "A")}
	for _, key := range "unter22" {
		input = append(input, fakemodel.Type(string(key)))
	}
	for _, action := range append(input, fakemodel.Press("HOME"), fakemodel.Type("h"), fakemodel.Press("ENTER")) {
		st.Check(t, control.Do(t.Context(), action))
	}
	if got := awaitConsole(t, s, "sent "); got != "sent ${TYPED_PASSWORD}." {
		t.Errorf("the page's words are traced as %q", got)
	}
	st.Check(t, s.Close(trace.SessionEnded{}))
	st.NoFileHolds(t, s.Dir(), "now u")
	st.NoFileHolds(t, s.Dir(), "unter")
}

func TestTheTokensOfAStorageStateAreHidden(t *testing.T) {
	other := strings.ToUpper(token)
	address := serve(t, `<script>console.log('has ' + localStorage.t + ' ' + JSON.parse(localStorage.user).accessToken + ' ' + localStorage.theme)</script>`, "")
	state := &browser.StorageState{Origins: []browser.OriginStorage{{Origin: address, LocalStorage: []browser.StorageItem{
		{Name: "t", Value: token}, {Name: "user", Value: `{"accessToken":"` + other + `"}`}, {Name: "theme", Value: "solarized-dark-high-contrast"},
	}}}}
	s, _ := open(t, nil, session.Options{URL: address, State: state})
	if got := awaitConsole(t, s, "has "); got != "has ${HIDDEN} ${HIDDEN} solarized-dark-high-contrast" {
		t.Errorf("traced as %q", got)
	}
}

func TestAWriteRefusedInsideA200KeepsBothBodies(t *testing.T) {
	page := `<script>fetch('/graphql', {method: 'POST', headers: {'content-type': 'application/json'},
		body: JSON.stringify({query: 'mutation In { signIn }', variables: {user: 'ada', password: 'pw'}})})</script>`
	s, _ := open(t, nil, session.Options{URL: serve(t, page, `{"errors":[{"message":"Locked out"}]}`)})
	r := st.Await(t, s.Dir(), func(r trace.Request) bool { return r.Method == http.MethodPost })
	if !r.Failed || r.Refusal != "Locked out" || !strings.Contains(r.RequestBody, `"ada","password":"${HIDDEN}"`) || !strings.Contains(r.ResponseBody, "errors") {
		t.Errorf("traced as %+v", r)
	}
}

func TestAModelIsToldATokenInItsTaskAndNoneFromThePage(t *testing.T) {
	address := serve(t, `<script>history.replaceState(0, '', '/?page=2#access_token=`+token+`')</script>`, "")
	s, _ := open(t, func(r *fakemodel.Request) fakemodel.Reply { return fakemodel.Say(r.Told()) }, session.Options{URL: address})
	if told := st.Must(s.Run(t.Context(), session.Task{Text: "Open /reset?token=abc"})).Text; !strings.Contains(told, "/reset?token=abc") {
		t.Errorf("the model was told %q", told)
	}
	if got := act(t, s).URL; got != address+"/?page=2#access_token=${HIDDEN}" {
		t.Errorf("the page is said to be at %s", got)
	}
	if tabs := st.Must(s.Env().Computer.(loop.Page).Tabs(t.Context())); strings.Contains(tabs[0].URL, token) {
		t.Errorf("the model may read the tabs as %+v", tabs)
	}
	st.NoFileHolds(t, s.Dir(), "token=abc")
}

func TestATestsDownloadsHoldNoSecret(t *testing.T) {
	page := `<input oninput="a.download = value + '.txt'; a.href = window.URL.createObjectURL(new Blob(['key: ' + value]))"><br><a id=a>Export the key</a>`
	s, _ := open(t, nil, session.Options{URL: serve(t, page, ""), RedactDownloads: true})
	st.Check(t, s.Secrets().Add(secret.Secret{Name: "KEY", Value: token}))
	act(t, s, clickField, fakemodel.Type("${KEY}"), fakemodel.Click(30, 40))
	name := st.Await(t, s.Dir(), func(trace.Download) bool { return true }).Name
	st.Check(t, s.Close(trace.SessionEnded{}))
	if content := st.Must(os.ReadFile(filepath.Join(s.Dir(), trace.DownloadsDir, "${KEY}.txt"))); name != "${KEY}.txt" || string(content) != "key: ${KEY}" {
		t.Errorf("%s holds %q", name, content)
	}
}

func TestAPasswordIsHiddenThoughItIsShownOrWasNeverDeclared(t *testing.T) {
	s, _ := open(t, nil, session.Options{URL: serve(t, `<input name="user[password]" onchange="console.log('got ' + value)">`, "")})
	act(t, s, clickField, fakemodel.Type("from-a-client-1"), fakemodel.Press("CTRL", "A"))
	control := st.Must(s.TakeOver(""))
	st.Check(t, control.Do(t.Context(), fakemodel.Type("from a person")))
	st.Check(t, control.Do(t.Context(), fakemodel.Press("ENTER")))
	awaitConsole(t, s, "got ")
	st.NoFileHolds(t, s.Dir(), "from-a-client")
	st.NoFileHolds(t, s.Dir(), "from a person")
}
