package browser_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pillion-dev/pillion/browser"
)

// database defines use(name, do), which calls do with the only store of a database, and resolves to its request's result.
const database = `<script>const use = (name, act) => new Promise((done) => {
	const opening = indexedDB.open(name, 3);
	opening.onupgradeneeded = () => opening.result.createObjectStore("auth").createIndex("by user", "user");
	opening.onsuccess = () => {
		const t = opening.result.transaction("auth", "readwrite"), request = act(t.objectStore("auth"));
		t.oncomplete = () => done(request.result);
	};
})</script>`

func TestASignInIsSavedAndRestored(t *testing.T) {
	t.Parallel()
	site := pages{
		"/in": func(w http.ResponseWriter, _ *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: "1", HttpOnly: true})
			http.SetCookie(w, &http.Cookie{Name: "chip", Value: "2", Secure: true, Partitioned: true, SameSite: http.SameSiteNoneMode})
			fmt.Fprint(w, head, database, `<script>localStorage.user = location.hostname; sessionStorage.tab = "one";
				const token = {user: "ada", until: new Date(5), key: new Uint8Array([0, 200]), roles: new Map([["shop", new Set([7n])]])};
				token.self = token;
				use("app", (s) => s.put(token, ["token", 1])).then(() => use("cache", (s) => s.put(new Blob, 1))).then(() => log("in"))</script>`)
		},
		"/": func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, head, database, `<script>const seen = ["`+r.Header.Get("Cookie")+`", localStorage.user, sessionStorage.tab];
				sessionStorage.clear();
				use("app", (s) => s.index("by user").get("ada")).then((t) => log([...seen, t && [+t.until, t.key, ...t.self.roles.get("shop")]].join("|")))</script>`)
		},
	}
	r := serve(t, site).open(browser.Settings{})
	var want []string
	visit := func(url, logs string) {
		t.Helper()
		r.do(goTo(url))
		want = append(want, logs)
		r.expect(want...)
	}
	visit(r.other()+"/in", "in")
	visit(r.url+"/in", "in")
	saved, path := must(r.State(t.Context()))(t), filepath.Join(t.TempDir(), "auth", "state.json")
	must(0, saved.Save(path))(t)
	if info := must(os.Stat(path))(t); info.Mode().Perm() != 0o600 {
		t.Errorf("the file has the mode %v", info.Mode())
	}
	if len(saved.Omitted) != 2 || !strings.Contains(saved.Omitted[0], `"cache" holds a Blob`) {
		t.Errorf("omitted are %q", saved.Omitted)
	}

	r.open(browser.Settings{State: must(browser.LoadState(path))(t)})
	byName := cmpopts.SortSlices(func(a, b browser.Cookie) bool { return a.Domain+a.Name < b.Domain+b.Name })
	if diff := cmp.Diff(saved.Cookies, must(r.Cookies(t.Context()))(t), byName); diff != "" || !strings.Contains(fmt.Sprint(saved.Cookies), "http://localhost") {
		t.Errorf("the cookies are %v\n%s", saved.Cookies, diff)
	}
	cookies := func(got string) string { return strings.Replace(got, "chip=2; sid=1", "sid=1; chip=2", 1) }
	for i, url := range []string{r.url, r.url + "/?again", r.other()} {
		r.do(goTo(url))
		eventually(func() bool { return len(r.log()) == len(want)+i+1 })
	}
	restored := strings.Join([]string{
		"sid=1; chip=2|127.0.0.1|one|5,0,200,7", "sid=1; chip=2|127.0.0.1||5,0,200,7", "sid=1; chip=2|localhost||5,0,200,7",
	}, "\n")
	if got := cookies(cookies(cookies(strings.Join(r.log()[len(want):], "\n")))); got != restored {
		t.Errorf("the pages found\n%s", got)
	}
}

func loadState(t *testing.T, data string) (*browser.StorageState, error) {
	path := filepath.Join(t.TempDir(), "state.json")
	must(0, os.WriteFile(path, []byte(data), 0o600))(t)
	return browser.LoadState(path)
}

func TestAHandWrittenStateWithFilesIsRestored(t *testing.T) {
	t.Parallel()
	r := serve(t, pages{"/": `<script>navigator.storage.getDirectory().then((root) => root.getDirectoryHandle("auth"))
		.then((folder) => folder.getFileHandle("token")).then((file) => file.getFile()).then((file) => file.text())
		.then((text) => log(text + " " + document.cookie), log)</script>`})
	state := must(loadState(t, fmt.Sprintf(`{"cookies": [{"name": "a", "value": "b", "url": %q, "sameSite": "lax"}],
		"origins": [{"origin": "%[1]s/", "opfs": [{"path": "auth/token", "type": "file", "base64": "YWRh"}]}]}`, r.url)))(t)
	r.open(browser.Settings{State: state}).do(goTo(r.url))
	r.expect("ada a=b")
}

func TestAStateIsReadHoweverItWasSaved(t *testing.T) {
	sample := string(must(os.ReadFile("testdata/state.json"))(t))
	want := &browser.StorageState{
		Cookies: []browser.Cookie{{Name: "sid", Value: "abc", Domain: "app", Path: "/", Expires: -1, HTTPOnly: true, SameSite: "Lax"}},
		Origins: []browser.OriginStorage{{Origin: "http://app:3000", LocalStorage: []browser.StorageItem{{Name: "theme", Value: "dark"}}}},
	}
	wide := "\xff\xfe" + strings.Join(strings.Split(sample, ""), "\x00") + "\x00"
	for _, data := range []string{sample, "\ufeff" + sample, wide} {
		if diff := cmp.Diff(want, must(loadState(t, data))(t)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestABadStateIsRefusedInPlainWords(t *testing.T) {
	cookie := func(fields string) string { return `{"cookies": [{"name": "sid", "value": "1", ` + fields + `}]}` }
	for data, says := range map[string]string{
		"": "must be a JSON object", "[]": "must be a JSON object", `{"name": "package"}`: "must be a JSON object",
		"{\n\"cookies\": [{":                           "line 2",
		`{"cookies": {"sid": "1"}}`:                    `"cookies" must be a list`,
		`{"cookies": [], "credentials": [{}]}`:         "passkeys",
		`{"origins": [{"origin": "my app"}]}`:          `"my app" is not an address`,
		cookie(`"path": "/"`):                          `"sid" has no "domain"`,
		cookie(`"domain": "http://app"`):               "a host's name alone",
		cookie(`"domain": "app", "expires": "never"`):  `expires" must be a number`,
		cookie(`"domain": "app", "sameSite": "maybe"`): "Strict, Lax or None",
		cookie(`"domain": "app", "value": "a;b"`):      "semicolon",
		cookie("\"domain\": \"caf\xe9\""):              "UTF-8",
	} {
		_, err := loadState(t, data)
		wantError(t, err, says)
		wantError(t, err, "state.json")
	}
}
