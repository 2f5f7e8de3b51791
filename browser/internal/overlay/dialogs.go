package overlay

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"

	"github.com/pillion-dev/pillion/browser/internal/clip"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	// maxPopups bounds the sign-ins that wait to be asked for. Further ones are refused.
	maxPopups = 16
	// maxChallenged bounds the memory of requests that have been given saved credentials.
	maxChallenged = 4096
)

// A dialog describes one of the browser's own to the overlay's page.
type dialog struct {
	Kind     string    `json:"kind"`
	Site     string    `json:"site"`
	Message  string    `json:"message"`
	Value    string    `json:"value"`
	Files    []offered `json:"files"`
	Multiple bool      `json:"multiple"`
}

func (o *Overlay) trackDialogs(h *targets.Host) {
	if h.Hidden() || h.Root == nil {
		return
	}
	wire.On(h.Session, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) { o.scriptDialog(h, e) })
	wire.On(h.Session, page.JavascriptDialogClosed, func(page.EventJavascriptDialogClosed) {
		o.drop(func(p *Popup) bool { return p.tab == h.Tab && p.Holds && p.dialog.Kind != "signin" })
	})
	wire.On(h.Session, page.FileChooserOpened, o.fileChooser)
	wire.On(h.Session, fetch.AuthRequired, func(e fetch.EventAuthRequired) { o.signIn(h, e) })
	wire.Send(h.Session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
}

func hostOf(origin string) string {
	_, host, _ := strings.Cut(origin, "://")
	return host
}

func (o *Overlay) scriptDialog(h *targets.Host, e page.EventJavascriptDialogOpening) {
	origin, leaving := o.tree.OriginOf(e.URL), e.Type == "beforeunload"
	reply := func(ctx context.Context, values []string) error {
		params := page.HandleJavaScriptDialogParams{Accept: len(values) > 0, PromptText: strings.Join(values, "")}
		if leaving && !params.Accept {
			h.Tab.Host.Root.EndNavigation()
		}
		if _, err := wire.CallBrowser(ctx, h.Session, page.HandleJavaScriptDialog, params); targets.Fatal(ctx, err) != nil {
			return err
		}
		return h.Tab.RunAll(ctx, "renew")
	}
	if leaving {
		o.tree.Notes.Add("dialog", "The page asks whether to leave it. Click Leave or Cancel.")
	} else {
		o.tree.Notes.Add("dialog", "A dialog (%s) is open, and the page waits for its answer. It says: %q", e.Type, clip.To(clip.Quote, e.Message))
	}
	spec := &dialog{Kind: string(e.Type), Site: hostOf(origin), Message: clip.To(clip.Text, e.Message), Value: e.DefaultPrompt}
	o.add(&Popup{tab: h.Tab, Origin: origin, Holds: true, Modal: true, dialog: spec, reply: reply})
}

// signIn answers an HTTP challenge from the settings, once, and otherwise asks.
func (o *Overlay) signIn(h *targets.Host, e fetch.EventAuthRequired) {
	respond := func(values ...string) {
		response := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
		if len(values) == 2 {
			response = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: values[0], Password: values[1]}
		}
		wire.Send(h.Session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: response})
	}
	var again, crowded bool
	o.update(func() {
		again, crowded = o.challenged[e.RequestID], len(o.popups) >= maxPopups
		if len(o.challenged) >= maxChallenged {
			clear(o.challenged)
		}
		o.challenged[e.RequestID] = true
	})
	origin := o.tree.OriginOf(e.Request.URL)
	if saved, ok := o.config.Credentials[origin]; ok && !again {
		respond(saved.Username, saved.Password)
		return
	}
	if crowded {
		respond()
		return
	}
	reply := func(_ context.Context, values []string) error {
		respond(values...)
		return nil
	}
	o.tree.Notes.Add("dialog", "%s asks for a user name and password.", hostOf(origin))
	o.add(&Popup{tab: h.Tab, Origin: origin, Holds: true, Modal: true, dialog: &dialog{Kind: "signin", Site: origin}, reply: reply})
}

// OpenAddressBar shows one for a tab, and has goTo open what is typed there.
func (o *Overlay) OpenAddressBar(tab *targets.Tab, goTo func(context.Context, *targets.Tab, string) error) {
	spec := &dialog{Kind: "address"}
	if url := tab.State().URL; url != targets.Blank {
		spec.Value = url
	}
	o.add(&Popup{tab: tab, dialog: spec, reply: func(ctx context.Context, values []string) error {
		if len(values) == 0 {
			return nil
		}
		return goTo(ctx, tab, values[0])
	}})
}
