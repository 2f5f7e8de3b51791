package browser_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/screenshot"
)

func TestScriptDialogs(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{
		"/": button("alert('Saved <b>日本語</b> 🎉'); log(confirm('Delete it?')); log(confirm('Sure?')); log(prompt('Name?', 'Ada')); log(prompt('Age?')); setTimeout(done, 200)") + beneath,
	})
	before := r.do()
	view := keep(t, r.click("Go"))
	wantNote(t, view, "dialog", "Saved <b>")
	if diff := must(screenshot.Compare(before.Frame, view.Frame))(t); diff.Bounds.Dx() < 400 {
		t.Errorf("only %v changed", diff.Bounds)
	}
	r.do(click(point(100, 400))) // beside the dialog
	_, err := r.Do(t.Context(), goTo(r.url), browser.Settled)
	wantError(t, err, "a dialog is open")
	r.do(press("enter"))
	r.click("Cancel")
	r.click("OK")
	if got := must(r.Focus(t.Context()))(t); got.Origin != r.url {
		t.Errorf("the prompt speaks for %q", got.Origin)
	}
	if !isDone(t, r.do(write("Zoë\n"), press("escape"))) {
		t.Error("what followed the dialogs was not waited for")
	}
	r.expect("false", "true", "Zoë", "null")
}

func TestDialogsFromFramesAndLoadingPages(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{"/": `<script>log(prompt("Room?", "12"))</script><iframe src=OTHER/f></iframe>`, "/f": button("log(confirm('Pay?'))")})
	keep(t, r.do())
	r.click("OK")
	r.do(click(r.at("Go")), press("enter"))
	r.expect("12", "true")
}

func TestTheTypedTextShowsBehindADialog(t *testing.T) {
	t.Parallel()
	r := page(t, `<form onsubmit="return confirm('Send?')"><input aria-label=Name oninput="value == 'mugs' && done()"></form>`)
	if !isDone(t, r.do(click(r.at("Name")), write("mugs\n"))) {
		t.Error("the picture behind the dialog is from before the typing")
	}
}

func TestBeforeUnload(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{"/": `<a href=/two>Away</a><script>onbeforeunload = (e) => e.preventDefault()</script>`, "/two": `<body><script>done()</script>`})
	keep(t, r.click("Away"))
	r.click("Cancel")
	r.do(press("F5"), press("esc"), press("ctrl+w"), press("esc"))
	if view := r.do(goTo(r.url+"/two"), press("esc")); view.URL != r.url+"/" {
		t.Fatalf("the page was left for %s", view.URL)
	}
	r.click("Away")
	if !isDone(t, r.click("Leave")) {
		t.Error("the page was not left")
	}
}

func guarded(w http.ResponseWriter, r *http.Request) {
	if user, password, _ := r.BasicAuth(); user != "ada" || password != "sesame" {
		w.Header().Set("WWW-Authenticate", `Basic realm="shop"`)
		http.Error(w, "Sign in first", http.StatusUnauthorized)
		return
	}
	fmt.Fprint(w, head, "<body><script>done()</script>")
}

func TestHTTPSignIn(t *testing.T) {
	t.Parallel()
	r := serve(t, pages{"/": guarded}).open(browser.Settings{})
	wantNote(t, r.do(goTo(r.url)), "dialog", "password")
	r.do(write("ada\twrong\n"), write("ada\t"))
	if got := must(r.Focus(t.Context()))(t); got != (browser.Focus{Origin: r.url, Password: true}) {
		t.Errorf("the focus is %+v", got)
	}
	keep(t, r.do(write("sesame")))
	if !isDone(t, r.do(click(r.one(browser.Query{Role: "button", Text: "Sign in"}).Point))) {
		t.Error("not signed in")
	}
	r.do(goTo(r.other()), press("esc"))
	if text := must(r.Text(t.Context()))(t); text != "Sign in first" {
		t.Errorf("after Cancel the page says %q", text)
	}
}

func TestCredentialsGoToTheirOriginOnly(t *testing.T) {
	t.Parallel()
	r := serve(t, pages{"/": guarded})
	r.open(browser.Settings{Credentials: map[string]browser.Credentials{r.url + "/": {Username: "ada", Password: "sesame"}}})
	if !isDone(t, r.do(goTo(r.url))) {
		t.Error("not signed in")
	}
	wantNote(t, r.do(goTo(r.other())), "dialog", "password")
}

func TestFileChooser(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, name := range []string{"files/invoice.txt", "files/old/invoice.txt", "files/Résumé 2026.pdf", "files/.env", "outside.txt"} {
		path := filepath.Join(dir, name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o700))(t)
		must(0, os.WriteFile(path, []byte(name), 0o600))(t)
	}
	must(0, os.Symlink("../outside.txt", filepath.Join(dir, "files/link.txt")))(t)
	r := visit(t, pages{
		"/": `<iframe src=OTHER/f></iframe>`,
		"/f": `<label>One <input hidden type=file></label> <label>Many <input hidden type=file multiple></label><script>
			onchange = async (e) => log(await Promise.all([...e.target.files].map((f) => f.text()))); addEventListener("cancel", () => log("cancel"))</script>`,
	}, browser.Settings{Files: filepath.Join(dir, "files")})

	one, many := r.at("One"), r.at("Many")
	wantNote(t, r.do(click(one)), "dialog", "file chooser")
	if text := must(r.Text(t.Context()))(t); strings.Contains(text, "link.txt") || strings.Contains(text, ".env") {
		t.Errorf("the chooser offers %q", text)
	}
	r.do(write("../outside.txt\n"), press("esc"), click(one), write("invoice.txt\n"), click(many))
	r.click("old/invoice.txt")
	keep(t, r.click("Résumé 2026.pdf"))
	r.click("Open")
	r.expect("cancel", "files/invoice.txt", "files/old/invoice.txt,files/Résumé 2026.pdf")
}

func TestFileChooserWithoutFiles(t *testing.T) {
	t.Parallel()
	r := page(t, `<input type=file aria-label=Photo oncancel="log('cancel')">`)
	keep(t, r.click("Photo"))
	r.click("Close")
	r.expect("cancel")
}

func TestTypingStopsAtADialogThatItOpens(t *testing.T) {
	t.Parallel()
	r := page(t, `<input aria-label=Name onchange="log(confirm('Keep it?'))"><input>`)
	r.click("Name")
	_, err := r.Do(t.Context(), write("a\tb c\n"), browser.Settled)
	wantError(t, err, "the last 4 characters were not typed")
	r.click("Cancel")
	r.expect("false")
}
