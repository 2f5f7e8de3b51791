package session

import (
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/secret"
)

const (
	// maxLearnedFrom is how much of a body is searched for tokens. Those that hand one out are short.
	maxLearnedFrom = 32 << 10
	// echoTime is how long after the last key the page may still be echoing it.
	echoTime = 2 * time.Second
)

// A secretWatch finds the secrets that nobody declared in what the page does, so that they are known before it is written.
type secretWatch struct {
	secrets *secret.Set

	mu     sync.Mutex        // also held while a person's key goes into a password field, so that no event overtakes reading it
	typing map[string]typing // the last of each secret, by name
}

// typing is the time in which a secret went into the page. Its end is zero while it does.
type typing struct {
	secret     secret.Secret
	start, end time.Time
}

func newSecretWatch(secrets *secret.Set) *secretWatch {
	return &secretWatch{secrets: secrets, typing: map[string]typing{}}
}

func (w *secretWatch) learnFrom(event browser.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch e := event.(type) {
	case browser.CredentialSeen:
		w.secrets.HideCredential(e.Name, e.Value)
	case browser.StorageWrite:
		w.secrets.LearnField(e.Key, head(e.Value))
	case browser.Console:
		w.read(time.Now(), e.Text)
	case browser.Exception:
		w.read(time.Now(), e.Text)
	case browser.Navigation:
		w.read(time.Now(), e.URL)
	case browser.Request:
		w.readHeaders(e.RequestHeaders)
		w.readHeaders(e.ResponseHeaders)
		w.read(e.Started, e.URL, e.RequestBody, formText(e.Form), e.ResponseBody)
	}
}

func head(text string) string { return text[:min(len(text), maxLearnedFrom)] }

func (w *secretWatch) read(at time.Time, texts ...string) {
	for _, text := range texts {
		w.secrets.Learn(head(text))
		for _, t := range w.typing {
			if !at.Before(t.start) && (t.end.IsZero() || at.Sub(t.end) < echoTime) {
				w.secrets.LearnEchoes(head(text), t.secret)
			}
		}
	}
}

func (w *secretWatch) readHeaders(headers http.Header) {
	for name, values := range headers {
		for _, value := range values {
			w.secrets.LearnField(name, value)
		}
	}
}

// readText is for what the page has said in another way than by an event, such as its title.
func (w *secretWatch) readText(texts ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.read(time.Now(), texts...)
}

// expectEchoes says that secrets are being typed, until done is called.
func (w *secretWatch) expectEchoes(secrets []secret.Secret) (done func()) {
	begin := time.Now()
	mark := func(end time.Time) {
		w.mu.Lock()
		defer w.mu.Unlock()
		for _, s := range secrets {
			w.typing[s.Name] = typing{secret: s, start: begin, end: end}
		}
	}
	mark(time.Time{})
	return func() { mark(time.Now()) }
}

// holdEventsFor keeps the page's events back while edit changes a password field and returns what that then holds.
func (w *secretWatch) holdEventsFor(edit func() (password string)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if password := edit(); password != "" {
		unfinished := secret.Secret{Name: secret.TypedName, Value: password + "\x00"} // so all of it counts as a start
		w.typing[unfinished.Name] = typing{secret: unfinished, end: time.Now()}
	}
}

// readState hides the sign-in that a session starts with. In storage, a token may go by any name.
func (w *secretWatch) readState(state *browser.StorageState) {
	if state == nil {
		return
	}
	for _, cookie := range state.Cookies {
		w.secrets.HideCredential(cookie.Name, cookie.Value)
	}
	stored, _ := json.Marshal(state.Origins) // it is stored as JSON
	w.readStored("", gjson.ParseBytes(stored))
}

func (w *secretWatch) readStored(name string, item gjson.Result) {
	if item.Type == gjson.String {
		w.secrets.LearnField(name, item.Str)
		if name == "value" {
			w.secrets.LearnToken(name, item.Str)
		}
	}
	if item.Type == gjson.JSON {
		for key, inner := range item.ForEach {
			w.readStored(key.Str, inner)
		}
	}
}
