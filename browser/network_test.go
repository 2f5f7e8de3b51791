package browser_test

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

func TestTheAppNextDoor(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"app", "web", "shop.default.svc"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
				fmt.Fprint(w, r.Header.Get("Origin"))
			}))
			defer api.Close()
			r := serve(t, pages{
				"/": func(w http.ResponseWriter, r *http.Request) {
					http.SetCookie(w, &http.Cookie{Name: "id", Value: "7", Domain: name})
					http.Redirect(w, r, "http://"+r.Host+"/home", http.StatusFound)
				},
				"/home": `<script>(async () => {
					log(isSecureContext && crypto.randomUUID().length);
					await navigator.serviceWorker.register("/sw.js");
					log(await (await fetch("http://" + location.host + "/seen", {method: "POST"})).text());
					log(await (await fetch("` + strings.Replace(api.URL, "127.0.0.1", "api", 1) + `")).text());
					const socket = new WebSocket("ws://" + location.host + "/echo");
					socket.onopen = () => socket.send(1);
					socket.onmessage = (e) => log(e.data);
				})().catch(log)</script>`,
				"/seen": func(w http.ResponseWriter, r *http.Request) {
					fmt.Fprintln(w, r.Host, r.Header.Get("Origin"), r.Header.Get("Cookie"))
				},
				"/sw.js": typed("text/javascript", ""), "/echo": echo,
			}).open(browser.Settings{Hosts: map[string]string{name: "127.0.0.1", "api": "127.0.0.1"}})
			origin := strings.Replace(r.url, "127.0.0.1", name, 1)
			host := strings.TrimPrefix(origin, "http://")

			view := r.do(goTo(origin))
			r.expect("36", host+" "+origin+" id=7\n", origin, host+" "+origin)
			if focus := must(r.Focus(t.Context()))(t); view.URL != origin+"/home" || focus.Origin != origin {
				t.Errorf("the URL is %s and the origin %s", view.URL, focus.Origin)
			}
			for _, request := range eventsOf[browser.Request](r) {
				if !strings.HasPrefix(request.URL, "http://") || request.Status == http.StatusTemporaryRedirect {
					t.Errorf("the app never saw %+v", request)
				}
			}
		})
	}
}

func TestAnAppThatIsDownOrLate(t *testing.T) {
	t.Parallel()
	var attempts atomic.Int32
	r := serve(t, pages{"/": func(w http.ResponseWriter, _ *http.Request) {
		if attempts.Add(1) < 4 {
			panic(http.ErrAbortHandler) // as a port forwarder does before its container is up
		}
		fmt.Fprint(w, head, "<body><script>done()</script>")
	}}).open(browser.Settings{AppWait: time.Minute})
	if !isDone(t, r.do(goTo(r.url))) {
		t.Error("the app was not waited for")
	}
	down := httptest.NewServer(nil)
	down.Close()
	_, err := r.Do(t.Context(), goTo(down.URL), browser.Settled)
	if wantError(t, err, "nothing is listening"); !errors.Is(err, browser.ErrUnreachable) {
		t.Errorf("got %v", err)
	}
}

func TestCertificates(t *testing.T) {
	t.Parallel()
	app := &rig{t: t}
	server := httptest.NewUnstartedServer(app.handler(pages{"/": "<body><script>done()</script>"}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	ca := filepath.Join(t.TempDir(), "ca.pem")
	must(0, os.WriteFile(ca, append([]byte("\ufeff"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})...), 0o600))(t)
	misnamed := strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	for name, test := range map[string]struct {
		settings  browser.Settings
		url, want string
	}{
		"unknown CA": {browser.Settings{}, server.URL, "certificate"},
		"private CA": {browser.Settings{CAFiles: []string{ca}}, server.URL, ""},
		"wrong name": {browser.Settings{CAFiles: []string{ca}}, misnamed, "not localhost"},
		"ignored":    {browser.Settings{IgnoreCertErrors: true}, misnamed, ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := (&rig{t: t}).open(test.settings)
			_, err := r.Do(t.Context(), goTo(test.url), browser.Settled)
			if test.want != "" {
				wantError(t, err, test.want)
			} else if err != nil || !isDone(t, r.do()) {
				t.Errorf("the page did not load: %v", err)
			}
		})
	}
}

func TestHeadersGoToTheirOriginOnly(t *testing.T) {
	t.Parallel()
	seen := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		fmt.Fprint(w, "key=", r.Header.Get("X-Key"))
	}
	r := serve(t, pages{"/": `<script>(async () => { for (const url of ["/seen", "OTHER/seen", "/away"]) log(await (await fetch(url)).text()) })()</script>`, "/seen": seen,
		"/away": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "http://"+strings.Replace(r.Host, "127.0.0.1", "localhost", 1)+"/seen", http.StatusFound)
		}})
	r.open(browser.Settings{Headers: map[string]map[string]string{r.url: {"X-Key": "42"}}}).do(goTo(r.url))
	r.expect("key=42", "key=", "key=")
}

func TestHostRulesHoldForEveryKindOfRequest(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]func(app, forbidden string) browser.Settings{
		"allowed hosts":  func(app, _ string) browser.Settings { return browser.Settings{AllowHosts: []string{app}} },
		"denied address": func(_, forbidden string) browser.Settings { return browser.Settings{DenyAddrs: []string{forbidden}} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var connections atomic.Int32
			forbidden := httptest.NewUnstartedServer(nil)
			forbidden.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
			forbidden.Start()
			defer forbidden.Close()
			target := strings.Replace(forbidden.URL, "127.0.0.1", "localhost", 1)
			r := serve(t, pages{
				"/": `<body><script>const url = "` + target + `", failed = (target, type = "error") => new Promise((resolve) => target.addEventListener(type, resolve));
					const frame = Object.assign(document.createElement("iframe"), {src: url});
					Promise.all([
						fetch(url, {mode: "no-cors"}).catch(() => {}), fetch("/away", {mode: "no-cors"}).catch(() => {}), failed(Object.assign(new Image, {src: url})),
						failed(new WebSocket(url)), failed(new Worker("/worker.js"), "message"), failed(document.body.appendChild(frame), "load"),
					]).then(() => log("all failed"))</script><a href="` + target + `" target=_blank>Go</a>`,
				"/worker.js": typed("text/javascript", `fetch("`+target+`", {mode: "no-cors"}).catch(() => postMessage(1))`),
				"/away":      func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, target, http.StatusFound) },
			})
			r.open(settings(r.url, forbidden.Listener.Addr().String()))
			wantNote(t, r.do(goTo(r.url)), "blocked", strings.TrimPrefix(target, "http://"))
			r.expect("all failed")
			wantNote(t, r.click("Go"), "error", "blocked")
			if blocked := eventsOf[browser.Blocked](r); connections.Load() != 0 || len(blocked) != 1 {
				t.Errorf("%d connections got through, and the events are %v", connections.Load(), blocked)
			}
		})
	}
}

func TestRequestsAndConsoleAreObserved(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{
		"/": button(`console.warn('low', {stock: 2}); document.cookie = 'sid=abc123';
			fetch('/created', {method: 'POST', body: 'n=1'}).then(() => fetch('/broken', {method: 'PUT'})).then(() => { throw new RangeError('oops'); })`),
		"/created": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusCreated) },
		"/broken":  func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no stock", http.StatusConflict) },
	})
	r.click("Go")
	var got []string
	for _, e := range eventsOf[browser.Request](r) {
		if e.Type == "Fetch" {
			got = append(got, fmt.Sprintf("%s %s %d %q %q %q %v", e.Method, strings.TrimPrefix(e.URL, r.url), e.Status, e.Error, e.RequestBody, e.ResponseBody, e.Background))
		}
	}
	if want := []string{`POST /created 201 "" "n=1" "" false`, `PUT /broken 409 "" "" "no stock\n" false`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := eventsOf[browser.Console](r); len(got) != 1 || got[0].Level != "warning" || got[0].Text != "low {stock: 2}" {
		t.Errorf("the console has %+v", got)
	}
	if got := eventsOf[browser.Exception](r); len(got) != 1 || !strings.HasPrefix(got[0].Text, "RangeError: oops") {
		t.Errorf("the exceptions are %+v", got)
	}
	if !eventually(func() bool {
		return slices.Contains(eventsOf[browser.CredentialSeen](r), browser.CredentialSeen{Name: "sid", Value: "abc123"})
	}) {
		t.Error("the cookie was not reported")
	}
}

func TestTransportObeysTheSettings(t *testing.T) {
	t.Parallel()
	r := serve(t, pages{"/": guarded})
	origin := strings.Replace(r.url, "127.0.0.1", "app", 1)
	r.open(browser.Settings{
		Hosts: map[string]string{"app": "127.0.0.1"}, AllowHosts: []string{"app"},
		Credentials: map[string]browser.Credentials{origin: {Username: "ada", Password: "sesame"}},
	})
	status := func(url string) (int, error) {
		response, err := (&http.Client{Transport: r.Transport()}).Get(url)
		if err != nil {
			return 0, err
		}
		return response.StatusCode, response.Body.Close()
	}
	if got := must(status(origin))(t); got != http.StatusOK {
		t.Errorf("the status is %d", got)
	}
	_, err := status(r.url)
	wantError(t, err, "blocked")
}

func TestAModelCannotTypeItsWayToAnotherLocalServer(t *testing.T) {
	t.Parallel()
	var hits atomic.Int32
	neighbour := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { hits.Add(1) }))
	defer neighbour.Close()
	r := serve(t, pages{"/": "Home", "/sso": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, neighbour.URL, http.StatusFound) }})
	r.open(browser.Settings{AppHosts: []string{strings.TrimPrefix(r.url, "http://")}})
	do := func(a actions.Action) error {
		_, err := r.DoForModel(t.Context(), a, browser.Settled)
		return err
	}
	must(0, do(goTo(r.url)))(t)
	wantError(t, do(goTo(neighbour.URL)), "private address")
	wantError(t, do(goTo(strings.Replace(neighbour.URL, "127.0.0.1", "2130706433", 1))), "private address") // which Chrome reads as the same
	must(0, do(press("ctrl+l")))(t)
	wantError(t, do(write(neighbour.URL+"\n")), "private address")
	if hits.Load() != 0 {
		t.Fatal("it got there")
	}
	if must(0, do(goTo(r.url+"/sso")))(t); hits.Load() == 0 {
		t.Error("the app's own redirect was not followed")
	}
}

func TestAFormKeepsItsOriginToAndFromAServiceName(t *testing.T) {
	t.Parallel()
	r := serve(t, pages{"/": `<form method=post><button>Send</button></form><script>$("form").action = location.hash.slice(1) + "/seen"</script>`,
		"/seen": func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, "%s<script>log(%q)</script>", head, r.Method+" "+r.Header.Get("Origin"))
		},
	})
	service := strings.Replace(r.url, "127.0.0.1", "web", 1)
	r.open(browser.Settings{Hosts: map[string]string{"web": "127.0.0.1"}, AppHosts: []string{strings.TrimPrefix(service, "http://")}})
	for _, page := range []string{r.other() + "/#" + service, service + "/#" + r.other()} {
		r.do(goTo(page))
		r.click("Send")
	}
	r.expect("POST "+r.other(), "POST "+service)
}
