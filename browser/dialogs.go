package browser

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/gate"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	maxOffered = 1000 // files in the chooser
	maxPopups  = 16
)

// A dialog describes one of the browser's own to the overlay.
type dialog struct {
	Kind     string    `json:"kind"`
	Site     string    `json:"site"`
	Message  string    `json:"message"`
	Value    string    `json:"value"`
	Files    []offered `json:"files"`
	Multiple bool      `json:"multiple"`
}

type offered struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
}

func (w *Window) trackDialogs(h *host, handlers wire.Handlers) {
	on(w, handlers, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) { w.scriptDialog(h, e) })
	on(w, handlers, page.JavascriptDialogClosed, func(page.EventJavascriptDialogClosed) {
		w.dropPopups(func(p *popup) bool { return p.tab == h.tab && p.holds && p.dialog.Kind != "signin" })
	})
	on(w, handlers, page.FileChooserOpened, func(e page.EventFileChooserOpened) { w.fileChooser(e) })
	on(w, handlers, fetch.AuthRequired, func(e fetch.EventAuthRequired) { w.signIn(h, e) })
	wire.On(handlers, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		wire.Send(h.Session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
	})
}

// site returns the origin and the host of a URL from Chrome.
func (w *Window) site(rawURL string) (origin, host string) {
	u, err := url.Parse(w.gate.Lower(rawURL))
	if err != nil || u.Host == "" {
		return "", ""
	}
	return gate.Origin(u), u.Host
}

func (w *Window) scriptDialog(h *host, e page.EventJavascriptDialogOpening) {
	t := h.tab
	origin, site := w.site(e.URL)
	spec := &dialog{Kind: string(e.Type), Site: site, Message: cut(e.Message, maxText), Value: e.DefaultPrompt}
	w.addPopup(&popup{tab: t, origin: origin, holds: true, modal: true, dialog: spec, reply: func(ctx context.Context, values []string) error {
		params := page.HandleJavaScriptDialogParams{Accept: len(values) > 0, PromptText: strings.Join(values, "")}
		if !params.Accept && e.Type == "beforeunload" {
			w.update(func() { t.root.navigation = navigation{} })
		}
		if _, err := call(ctx, h.Session, page.HandleJavaScriptDialog, params); fatal(ctx, err) != nil {
			return err
		}
		_, err := evalAll[struct{}](ctx, w, t, "renew")
		return err
	}})
	if e.Type == "beforeunload" {
		w.note("dialog", "The page asks whether to leave it. Click Leave or Cancel.")
	} else {
		w.note("dialog", "A dialog (%s) is open, and the page waits for its answer. It says: %q", e.Type, cut(e.Message, maxNoteURL))
	}
}

// signIn answers an HTTP challenge from the settings, once, and otherwise asks.
func (w *Window) signIn(h *host, e fetch.EventAuthRequired) {
	respond := func(values []string) {
		response := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
		if len(values) == 2 {
			response = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: values[0], Password: values[1]}
		}
		wire.Send(h.Session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: response})
	}
	origin, site := w.site(e.Request.URL)
	if saved, ok := w.settings.Credentials[origin]; ok && firstTime(w.traffic.seen, e.RequestID) {
		respond([]string{saved.Username, saved.Password})
		return
	}
	if len(w.popups) >= maxPopups {
		respond(nil)
		return
	}
	w.addPopup(&popup{
		tab: h.tab, origin: origin, holds: true, modal: true, dialog: &dialog{Kind: "signin", Site: origin},
		reply: func(_ context.Context, values []string) error {
			respond(values)
			return nil
		},
	})
	w.note("dialog", "%s asks for a user name and password.", site)
}

func (w *Window) fileChooser(e page.EventFileChooserOpened) {
	f := w.frames[e.FrameID]
	if f == nil || f.document == nil || e.BackendNodeID == 0 {
		return
	}
	d := f.document
	spec := &dialog{Kind: "files", Multiple: e.Mode == "selectMultiple", Message: "There are no files to upload. Pillion offers only those under --files."}
	if w.browser.remote() {
		spec.Message = remoteUploads
		w.note("dialog", remoteUploads)
	}
	w.addPopup(&popup{tab: f.tab, owner: d, modal: true, dialog: spec, reply: func(ctx context.Context, names []string) error {
		if len(names) == 0 {
			return unlessInterrupted(w.callOn(ctx, d, dom.ResolveNodeParams{BackendNodeID: e.BackendNodeID}, script.Agent.Method("cancelChooser")))
		}
		paths := make([]string, len(names))
		for i, name := range names {
			if !slices.ContainsFunc(listFiles(w.settings.Files), func(o offered) bool { return o.Name == name }) {
				return fmt.Errorf("the file %q is no longer there", name)
			}
			paths[i] = filepath.Join(w.settings.Files, name)
		}
		_, err := ask(ctx, w, d.host, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: e.BackendNodeID})
		return unlessInterrupted(err)
	}})
	w.note("dialog", "A file chooser is open. Click a file or type its name, then press Open.")
}

// listFiles returns the files under dir, leaving out hidden ones and links that lead elsewhere.
func listFiles(dir string) []offered {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	var files []offered
	seen := 0
	_ = fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, err error) error { // what cannot be read is not offered
		if seen++; len(files) == maxOffered || seen > 20*maxOffered {
			return fs.SkipAll
		}
		hidden := err != nil || path != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry != nil && entry.IsDir() {
			return fs.SkipDir
		}
		if info, err := root.Stat(path); !hidden && err == nil && info.Mode().IsRegular() {
			files = append(files, offered{path, info.Size()})
		}
		return nil
	})
	return files
}

// callOn calls a function of a page script with a node that Chrome has named.
func (w *Window) callOn(ctx context.Context, d *document, node dom.ResolveNodeParams, function string, args ...*runtime.CallArgument) error {
	node.ExecutionContextID = d.id
	resolved, err := ask(ctx, w, d.host, dom.ResolveNode, node)
	if err != nil {
		return cmp.Or(fatal(ctx, err), errInterrupted)
	}
	id := resolved.Object.ObjectID
	defer wire.Send(d.host.Session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: id})
	_, err = ask(ctx, w, d.host, runtime.CallFunctionOn, runtime.CallFunctionOnParams{ObjectID: id, FunctionDeclaration: function, Arguments: args})
	return err
}

func (w *Window) openAddressBar(t *tab) error {
	w.update(func() {
		spec := &dialog{Kind: "address"}
		if t.url != blank {
			spec.Value = t.url
		}
		w.addPopup(&popup{tab: t, dialog: spec, reply: func(ctx context.Context, values []string) error {
			if len(values) == 0 {
				return nil
			}
			return w.goTo(ctx, t, values[0])
		}})
	})
	return nil
}
