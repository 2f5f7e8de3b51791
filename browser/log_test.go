package browser_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/gorilla/websocket"

	"github.com/pillion-dev/pillion/browser"
)

// scripts returns a page with a button for each name, which runs the script and then logs the name.
func scripts(byName map[string]string) string {
	html := `<script>const post = (url, body, more) => fetch(url, {method: "POST", body, ...more}), run = {};</script>`
	for name, script := range byName {
		html += fmt.Sprintf(`<button onclick="run[this.textContent]().then(() => log(this.textContent), log)">%s</button>
			<script>run[%[1]q] = async () => { %s }</script>`, name, script)
	}
	return html
}

// run presses one of the buttons that scripts made, and returns the place in the log before that.
func (r *rig) run(name string) browser.Cursor {
	r.t.Helper()
	before := r.Cursor()
	must(r.Do(r.t.Context(), click(r.at(name)), browser.Settled))(r.t)
	if !eventually(func() bool { return slices.Contains(r.log(), name) }) {
		r.t.Fatalf("%s did not end: %q", name, r.log())
	}
	return before
}

// requestsTo returns those after a cursor whose path starts so.
func (r *rig) requestsTo(path string, since browser.Cursor) []browser.Request {
	return slices.DeleteFunc(r.Since(r.t.Context(), since).Requests, func(request browser.Request) bool {
		return !strings.HasPrefix(request.URL, r.url+path) && !strings.HasPrefix(request.URL, r.other()+path)
	})
}

// answered waits until the only request to a path has a status and no body that is still on its way.
func (r *rig) answered(path string, since browser.Cursor) browser.Request {
	r.t.Helper()
	var found []browser.Request
	known := eventually(func() bool {
		found = r.requestsTo(path, since)
		return len(found) == 1 && found[0].Status != 0 && found[0].RequestGap != browser.GapUnfinished && found[0].ResponseGap != browser.GapUnfinished
	})
	if !known {
		r.t.Fatalf("the requests to %s are %.2000s", path, fmt.Sprintf("%+v", found))
	}
	return found[0]
}

func sink(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }

func TestARequestsBodyIsWholeHoweverItIsSent(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		script, body string
		gap          browser.Gap
	}{
		"cloned":   {script: `await fetch(new Request("/sink", {method: "POST", body: "gift"}).clone())`, body: "gift"},
		"blob":     {script: `await post("/sink", new Blob(["gi", "ft"]))`, body: "gift"},
		"bytes":    {script: `await post("/sink", new Uint8Array([0, 200, 255]))`, body: "\x00\xc8\xff"},
		"beacon":   {script: `navigator.sendBeacon("/sink", new Blob(["gift"]))`, body: "gift"},
		"long":     {script: `await post("/sink", "é".repeat(400000))`, body: strings.Repeat("é", 400_000)},
		"too long": {script: `await post("/sink", "x".repeat(10e6))`, gap: browser.GapCut},
		"resent":   {script: `await post("/moved", new Blob(["gift"]))`, body: "gift"},
		"worker":   {script: `await new Promise((done) => { new Worker("/worker.js").onmessage = done })`, body: "gift"},
		"shared":   {script: `await new Promise((done) => { new SharedWorker("/shared.js").port.onmessage = done })`, body: "gift"},
	}
	buttons := map[string]string{}
	for name, c := range cases {
		buttons[name] = c.script
	}
	const send = `await fetch("/sink", {method: "POST", body: new Blob(["gift"])})`
	r := visit(t, pages{
		"/": scripts(buttons), "/sink": sink,
		"/moved": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/sink", http.StatusTemporaryRedirect)
		},
		"/worker.js": typed("text/javascript", `(async () => { `+send+`; postMessage(0) })()`),
		"/shared.js": typed("text/javascript", `onconnect = async (e) => { `+send+`; e.ports[0].postMessage(0) }`),
	})
	for name, c := range cases {
		got := r.answered("/sink", r.run(name))
		if got.RequestBody != c.body || got.RequestGap != c.gap {
			t.Errorf("%s: the body is %.40q, with the gap %q", name, got.RequestBody, got.RequestGap)
		}
		if inWorker := name == "worker" || name == "shared"; inWorker != (got.Source.Place == browser.InWorker) || got.Source.Origin != r.url {
			t.Errorf("%s: the source is %+v", name, got.Source)
		}
	}
}

func TestAFormHasItsFieldsAndFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "mug.txt"), []byte("a blue mug"), 0o600))(t)
	const form = `<form method=post enctype=multipart/form-data action=/sink><input name=note value=gift><input type=file name=photo><button>Submit</button></form>`
	r := visit(t, pages{"/sink": sink, "/": form + scripts(map[string]string{
		"by script": `const data = new FormData($("form"));
			data.append("meta", new Blob(['{"id":7}'], {type: "application/json"}));
			data.append("video", new File([new Uint8Array(10e6)], "long.mp4", {type: "video/mp4"}));
			await post("/sink", data)`,
	})}, browser.Settings{Files: dir})
	r.click("css:[type=file]")
	r.do(write("mug.txt\n"))
	fields := []browser.FormField{{Name: "note", Value: "gift"}, {Name: "photo", File: &browser.FormFile{Name: "mug.txt", Type: "text/plain", Size: 10}}}
	more := []browser.FormField{
		{Name: "meta", Value: `{"id":7}`, File: &browser.FormFile{Name: "blob", Type: "application/json", Size: 8}},
		{Name: "video", File: &browser.FormFile{Name: "long.mp4", Type: "video/mp4", Size: -1}}, // too long to be measured
	}
	if diff := cmp.Diff(slices.Concat(fields, more), r.answered("/sink", r.run("by script")).Form); diff != "" {
		t.Error(diff)
	}
	before := r.Cursor()
	r.click("Submit")
	if diff := cmp.Diff(fields, r.answered("/sink", before).Form); diff != "" {
		t.Error(diff)
	}
}

func TestAnAnswerIsWholeOrSaysWhyNot(t *testing.T) {
	t.Parallel()
	long := `{"pad":"` + strings.Repeat("x", 400_000) + `","errors":[1]}`
	cases := map[string]struct {
		script, body string
		gap          browser.Gap
	}{
		"long":    {script: `await post("/a/long")`, body: long},
		"zipped":  {script: `await (await fetch("/a/zipped")).json()`, body: `["é"]`},
		"unread":  {script: `await fetch("/a/unread")`, body: `{"n":1}`},
		"stream":  {script: `await (await fetch("/a/stream")).text()`, body: "[]"},
		"binary":  {script: `await post("/a/binary")`, body: "\x00\xc8\xff"},
		"events":  {script: `await (await fetch("/a/events", {method: "POST"})).text()`, body: "data: 1\n\n"},
		"feed":    {script: `await (await fetch("/a/feed")).text()`, gap: browser.GapSkipped},
		"bare":    {script: `await post("/a/bare")`},
		"picture": {script: `await (await fetch("/a/picture")).blob()`, gap: browser.GapSkipped},
		"huge":    {script: `await (await fetch("/a/huge")).text()`, gap: browser.GapCut},
	}
	buttons := map[string]string{"leave": `await post("/a/long"); log("leave"); location = "OTHER/next"`}
	for name, c := range cases {
		buttons[name] = c.script
	}
	r := visit(t, pages{
		"/": scripts(buttons), "/next": "Next", "/a/stream": slowly, "/a/long": typed("application/json", long),
		"/a/unread": typed("application/json", `{"n":1}`), "/a/binary": typed("application/grpc-web+proto", "\x00\xc8\xff"),
		"/a/picture": typed("image/png", "dots"), "/a/huge": typed("text/plain", strings.Repeat("x", 9<<20)),
		"/a/events": typed("text/event-stream", "data: 1\n\n"), "/a/feed": typed("text/event-stream", "data: 1\n\n"),
		"/a/bare": func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusCreated)
			_ = http.NewResponseController(w).Flush()
		},
		"/a/zipped": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Encoding", "gzip")
			zipper := gzip.NewWriter(w)
			defer zipper.Close()
			fmt.Fprint(zipper, `["é"]`)
		},
	})
	if front := r.Since(t.Context(), 0).Requests[0]; !strings.Contains(front.ResponseBody, "<button") || front.ResponseHeaders.Get("Cache-Control") != "no-store" {
		t.Errorf("the page's own request is %+v", front)
	}
	for name, c := range cases {
		if got := r.answered("/a/", r.run(name)); got.ResponseBody != c.body || got.ResponseGap != c.gap {
			t.Errorf("%s: the answer is %.40q, with the gap %q", name, got.ResponseBody, got.ResponseGap)
		}
	}
	// The page is gone before all of the answer need have come.
	got := r.requestsTo("/a/", r.run("leave"))[0]
	if got.ResponseBody != long && got.ResponseGap == "" {
		t.Errorf("after a navigation, the answer has %d bytes and no gap", len(got.ResponseBody))
	}
}

func TestARequestThatOutlivesItsPageWasSent(t *testing.T) {
	t.Parallel()
	for _, next := range []string{"/next", "OTHER/next"} {
		r := visit(t, pages{"/next": "Next", "/": button(`fetch('/api?ms=700', {method: 'POST', body: 'gift', keepalive: true}); location = '` + next + `'`)})
		r.click("Go")
		if got := r.answered("/api", 0); got.Status != http.StatusOK || got.Error != "" || got.RequestBody != "gift" {
			t.Errorf("on the way to %s: %+v", next, got)
		}
	}
}

func TestWhatAServiceWorkerAnswersIsToldFromWhatItPassesOn(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{
		"/": scripts(map[string]string{
			"install": `navigator.serviceWorker.register("/sw.js"); await new Promise((done) => { navigator.serviceWorker.oncontrollerchange = done })`,
			"keep":    `await post("/notes?keep", new Blob(["gift"]))`,
			"pass":    `await post("/notes?pass", new Blob(["gift"]))`,
			"ignore":  `await post("/notes", new Blob(["gift"]))`,
		}),
		"/notes": typed("application/json", `{"by":"server"}`),
		"/sw.js": typed("text/javascript", `onactivate = (e) => e.waitUntil(clients.claim());
			onfetch = (e) => {
				if (e.request.url.endsWith("keep")) e.respondWith(Response.json({by: "worker"}));
				if (e.request.url.endsWith("pass")) e.respondWith(fetch(e.request));
			}`),
	})
	r.run("install")
	for name, want := range map[string]string{"keep": `service worker {"by":"worker"}`, "pass": ` {"by":"server"}`, "ignore": ` {"by":"server"}`} {
		got := r.answered("/notes", r.run(name))
		if fmt.Sprint(got.AnsweredBy, " ", got.ResponseBody) != want || got.RequestBody != "gift" || got.Source.Place != browser.InPage {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestWorkletsLoad(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{
		"/":     scripts(map[string]string{"load": `await new AudioContext().audioWorklet.addModule("/w.js"); await CSS.paintWorklet.addModule("/w.js")`}),
		"/w.js": typed("text/javascript", ""),
	})
	r.run("load")
}

func TestSocketMessagesAreLogged(t *testing.T) {
	t.Parallel()
	mirror := func(w http.ResponseWriter, r *http.Request) {
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		for err == nil {
			kind, data, failure := conn.ReadMessage()
			if err = failure; err == nil {
				err = conn.WriteMessage(kind, data)
			}
		}
		_ = conn.Close()
	}
	r := visit(t, pages{"/socket": mirror, "/": `<script>const socket = new WebSocket("/socket"), queued = [];
		const echo = (data) => new Promise((done) => { socket.onmessage = done; socket.send(data) });
		setInterval(() => queued.pop()?.(), 50)</script>` + scripts(map[string]string{
		"talk": `await echo("é"); await echo(new Uint8Array([0, 200]));
			await new Promise((done) => setTimeout(() => done(echo("later")), 150));
			await new Promise((done) => queued.push(() => done(echo("tick"))))`,
	})})
	var got []string
	for _, f := range r.Since(t.Context(), r.run("talk")).SocketFrames {
		got = append(got, fmt.Sprintf("%q%s", f.Data, flags(map[string]bool{"sent": f.Sent, "binary": f.Binary, "deferred": f.Deferred, "background": f.Background})))
		if f.URL != "ws"+strings.TrimPrefix(r.url, "http")+"/socket" {
			t.Errorf("the URL is %s", f.URL)
		}
	}
	want := []string{`"é" sent`, `"é"`, `"\x00\xc8" binary sent`, `"\x00\xc8" binary`, `"later" deferred sent`, `"later"`, `"tick" background sent`, `"tick"`}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// flags lists the names of those that are set.
func flags(all map[string]bool) string {
	var names []string
	for name, set := range all {
		if set {
			names = append(names, " "+name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, "")
}

func TestStorageWritesAreLogged(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{"/": `<script>const kept = localStorage, queued = []; kept.same = 1; setInterval(() => queued.pop()?.(), 50);
		const opening = indexedDB.open("shop");
		opening.onupgradeneeded = () => opening.result.createObjectStore("mugs", {autoIncrement: true});
		const change = (use) => new Promise((done) => {
			const t = opening.result.transaction("mugs", "readwrite");
			t.oncomplete = t.onabort = done;
			use(t.objectStore("mugs"), t);
		})</script>` + scripts(map[string]string{
		"write": `localStorage.cart = "mug"; sessionStorage.other = 1; await 0; await 0;
			kept.setItem("cart", "cup"); kept.setItem("same", 1); await 0; await 0;
			delete localStorage.cart;
			await change((s) => s.add({name: "Blue", tags: new Set(["new"])}));
			await change((s, t) => { s.put("never", 5); t.abort() });
			await change((s) => s.delete(1));
			await new Promise((done) => queued.push(() => done(kept.setItem("tick", 1))))`,
	})})
	var got []string
	for _, w := range r.Since(t.Context(), r.run("write")).StorageWrites {
		marks := flags(map[string]bool{"removed": w.Removed, "background": w.Background})
		got = append(got, fmt.Sprintf("%s %s/%s/%s: %s > %s%s", w.Area, w.Database, w.Store, w.Key, w.Old, w.Value, marks))
	}
	want := []string{
		"localStorage //cart:  > mug", "sessionStorage //other:  > 1", "localStorage //cart: mug > cup", "localStorage //cart: cup >  removed",
		`IndexedDB shop/mugs/1:  > {"name":"Blue","tags":["new"]}`, "IndexedDB shop/mugs/1:  >  removed", "localStorage //tick:  > 1 background",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnExceptionSaysWhoseItIs(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{
		"/": `<iframe src=/f?own></iframe><iframe src=OTHER/f?other></iframe><iframe sandbox=allow-scripts src=/f?sandboxed></iframe>
			<iframe srcdoc="<script>throw '?inline'</script>"></iframe><script>throw "?top"</script>`,
		"/f": `<script>throw location.search</script>`,
	})
	want := map[string]browser.Source{
		"?top": {Origin: r.url}, "?own": {Place: browser.InFrame, Origin: r.url}, "?inline": {Place: browser.InFrame, Origin: r.url},
		"?other": {Place: browser.InFrame, Origin: r.other()}, "?sandboxed": {Place: browser.InFrame, Sandboxed: true},
	}
	got := map[string]browser.Source{}
	eventually(func() bool {
		for _, e := range r.Since(t.Context(), 0).Exceptions {
			got[e.Text] = e.Source
		}
		return len(got) == len(want)
	})
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
