package browser_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/browsertest"
)

// startRemote starts a Chrome as somebody else would, with a port and a tab, and returns its http address.
func startRemote(t *testing.T, firstTab string) string {
	profile := must(os.MkdirTemp("", "remote"))(t)
	args := []string{
		"--headless", "--remote-debugging-port=0", "--user-data-dir=" + profile, "--no-first-run", "--no-sandbox",
		"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP public.invalid 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", firstTab,
	}
	cmd := exec.CommandContext(context.Background(), must(browser.Find(browsertest.Options().Path))(t), args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output := bufio.NewScanner(must(cmd.StderrPipe())(t))
	must(0, cmd.Start())(t)
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		eventually(func() bool { return os.RemoveAll(profile) == nil })
	})
	for output.Scan() {
		if _, socket, found := strings.Cut(output.Text(), "listening on ws://"); found {
			go func() {
				for output.Scan() { // or Chrome would block on a full pipe
					continue
				}
			}()
			host, _, _ := strings.Cut(socket, "/")
			return "http://" + host
		}
	}
	t.Fatal("Chrome named no port")
	return ""
}

func connect(t *testing.T, address string) *browser.Browser {
	b := must(browser.Launch(t.Context(), browser.Options{URL: address}))(t)
	t.Cleanup(func() { must(0, b.Close())(t) })
	return b
}

func visitIn(t *testing.T, b *browser.Browser, site pages, settings browser.Settings) *rig {
	r := serve(t, site)
	r.Window = must(b.Open(t.Context(), settings))(t)
	r.do(goTo(r.url))
	return r
}

func TestARemoteChrome(t *testing.T) {
	t.Parallel()
	theirs := serve(t, pages{"/": `<title>Theirs</title><script>log("loaded")</script>`})
	address := startRemote(t, theirs.url)
	theirs.expect("loaded")
	b := connect(t, address)

	t.Run("acts, in dialogs and new tabs too", func(t *testing.T) {
		r := visitIn(t, b, pages{"/": button("confirm('Sure?') && window.open('/next')"), "/next": button("done()")}, browser.Settings{})
		r.click("Go")
		wantNote(t, r.click("OK"), "tab", "new tab")
		if !isDone(t, r.click("Go")) {
			t.Error("the new tab did not get the click")
		}
	})
	t.Run("refuses uploads and downloads in words", func(t *testing.T) {
		site := pages{"/": `<a href="/api" download="a.txt">Save</a> <label>Attach<input type=file hidden></label>`}
		r := visitIn(t, b, site, browser.Settings{Files: t.TempDir(), Downloads: t.TempDir()})
		wantNote(t, r.click("Save"), "download", "--cdp-url")
		wantNote(t, r.click("Attach"), "dialog", "--cdp-url")
	})
	t.Run("keeps a model from another local server", func(t *testing.T) {
		r := serve(t, pages{"/": "Home"})
		r.Window = must(b.Open(t.Context(), browser.Settings{AppHosts: []string{strings.TrimPrefix(r.url, "http://")}}))(t)
		must(r.DoForModel(t.Context(), goTo(r.url), browser.Settled))(t)
		nextDoor := serve(t, pages{"/": func(http.ResponseWriter, *http.Request) { t.Error("it got there") }})
		redirect := serve(t, pages{"/": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, nextDoor.url, http.StatusFound) }})
		for _, address := range []string{nextDoor.url, strings.Replace(redirect.url, "127.0.0.1", "public.invalid", 1)} {
			_, err := r.DoForModel(t.Context(), goTo(address), browser.Settled)
			wantError(t, err, "private address")
		}
	})
	t.Run("refuses the settings that it would drop", func(t *testing.T) {
		for name, settings := range map[string]browser.Settings{
			"--allow-host": {AllowHosts: []string{"example.test"}},
			"--header":     {Headers: map[string]map[string]string{"http://example.test": {"A": "b"}}},
			"hosts":        {Hosts: map[string]string{"app": "127.0.0.1"}},
		} {
			_, err := b.Open(t.Context(), settings)
			wantError(t, err, name+" cannot be used with --cdp-url")
		}
		wantError(t, browser.Options{URL: address}.Validate(browser.Settings{Files: "."}), "--files")
		wantError(t, browser.Options{URL: address}.Validate(browser.Settings{CAFiles: []string{"ca.pem"}}), "--ca-file")
	})
	t.Run("ignores certificate errors when told to", func(t *testing.T) {
		r := serve(t, nil)
		secure := httptest.NewTLSServer(r.handler(pages{"/": "<body><script>done()</script>"}))
		defer secure.Close()
		r.Window = must(b.Open(t.Context(), browser.Settings{}))(t)
		_, err := r.Do(t.Context(), goTo(secure.URL), browser.Settled)
		wantError(t, err, "certificate")
		r.Window = must(b.Open(t.Context(), browser.Settings{IgnoreCertErrors: true}))(t)
		if !isDone(t, r.do(goTo(secure.URL))) {
			t.Error("the page did not load")
		}
	})
	t.Run("is reached by a name that it refuses, and through a grid", func(t *testing.T) {
		chrome := must(url.Parse(address))(t)
		grid := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); strings.HasPrefix(r.Host, "localhost") || password != "p@ss" || r.FormValue("token") != "t" {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			r.Host, r.URL.RawQuery = chrome.Host, "" // so Chrome names an address that is not the grid's
			httputil.NewSingleHostReverseProxy(chrome).ServeHTTP(w, r)
		}))
		t.Cleanup(grid.Close)
		must(0, connect(t, strings.Replace(grid.URL, "127.0.0.1", "me:p%40ss@localhost", 1)+"?token=t").Ping(t.Context()))(t)
	})
	t.Run("leaves other clients alone", func(t *testing.T) {
		other := visitIn(t, connect(t, strings.Replace(address, "http", "ws", 1)), pages{"/": button("done()")}, browser.Settings{})
		must(0, b.Close())(t)
		if !isDone(t, other.click("Go")) {
			t.Error("the other client's window does not work")
		}
		var listed string
		tidy := eventually(func() bool {
			response := must(http.Get(address + "/json/list"))(t) //nolint:bodyclose // closed below
			defer response.Body.Close()
			listed = string(must(io.ReadAll(response.Body))(t))
			return strings.Count(listed, `"type": "page"`) == 2
		})
		if !tidy || !strings.Contains(listed, "Theirs") {
			t.Errorf("want the first tab and the other client's, got %s", listed)
		}
	})
}

func TestWhatIsNoChromeIsNamedWithoutItsToken(t *testing.T) {
	t.Parallel()
	for scheme, words := range map[string]string{"http": "/json/version answered 404", "ws": "/json/version answered 404", "ftp": "expected an http"} {
		_, err := browser.Launch(t.Context(), browser.Options{URL: strings.Replace(serve(t, nil).url, "http", scheme, 1) + "?token=hush"})
		if wantError(t, err, words); strings.Contains(err.Error(), "hush") {
			t.Errorf("the token is in %q", err)
		}
	}
}
