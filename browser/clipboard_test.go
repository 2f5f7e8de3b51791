package browser_test

import (
	"testing"

	"github.com/pillion-dev/pillion/browser"
)

const pad = `<input aria-label=From><input aria-label=To type=password oninput="if (value) log('pasted ' + value); value = ''">
	<button onclick="navigator.clipboard.readText().then((text) => log('read ' + text))">Read</button>
	<button onclick="navigator.clipboard.writeText('by script')">Write</button>
	<button onclick="document.addEventListener('copy', (e) => { e.clipboardData.setData('text', 'by handler'); e.preventDefault() }, {once: true});
		document.execCommand('copy')">Handle</button>`

func (r *rig) copy(text string) {
	r.t.Helper()
	r.do(click(r.at("From")), write(text), press("ctrl+a"), press("ctrl+x"))
}

func (r *rig) pasteAndRead() {
	r.t.Helper()
	r.do(click(r.at("To")), press("ctrl+v"), click(r.at("Read")))
}

func TestEachWindowHasItsOwnClipboard(t *testing.T) {
	t.Parallel()
	ada, eve := page(t, pad), page(t, pad)
	ada.copy("private words")
	eve.pasteAndRead()
	ada.pasteAndRead()
	ada.click("Write")
	eve.do(click(eve.at("From")), click(eve.at("Handle"))) // nothing is copied while the caret is in a password
	ada.pasteAndRead()
	eve.pasteAndRead()
	ada.expect("pasted private words", "read private words", "pasted by script", "read by script")
	eve.expect("read ", "pasted by handler", "read by handler")
}

func TestACopiedSecretStaysAtItsOrigin(t *testing.T) {
	t.Parallel()
	r := page(t, pad, browser.Settings{Secrets: func() []string { return []string{"open sesame"} }})
	r.copy("open sesame")
	r.pasteAndRead()
	r.do(goTo(r.other()))
	r.click("Read")
	r.click("To")
	_, err := r.Do(t.Context(), press("shift+insert"), browser.Settled)
	wantError(t, err, "holds a secret")
	r.copy("harmless")
	r.do(goTo(r.url))
	r.pasteAndRead()
	r.expect("pasted open sesame", "read open sesame", "read ", "pasted harmless", "read harmless")
}
