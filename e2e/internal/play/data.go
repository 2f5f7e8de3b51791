package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/trace"
)

// leastAnswerTime lets an http step with a short timeout have one whole try, as every other step has.
const leastAnswerTime = 5 * time.Second

const maxRedirects = 10

func (t *turn) save(ctx context.Context, args spec.Save) error {
	return t.retry(ctx, func() error {
		text, err := t.source(ctx, args)
		if err != nil {
			return err
		}
		value, err := t.pick(text, args.Pattern)
		if err == nil {
			t.scope.Save(args.Name, value)
		}
		return err
	})
}

func (t *turn) source(ctx context.Context, args spec.Save) (string, error) {
	switch {
	case args.From != nil:
		e, err := t.search(*args.From, false).one(ctx)
		return cmp.Or(e.Value, e.Text), err
	case args.FromURL:
		tab, err := t.front(ctx)
		return tab.URL, err
	}
	return t.text(ctx)
}

// pick returns a pattern's first group, or else its whole match. Without a pattern it returns the text.
func (t *turn) pick(text, pattern string) (string, error) {
	value := strings.TrimSpace(text)
	if pattern != "" {
		match := regexp.MustCompile(pattern).FindStringSubmatch(text) // binding the step has checked it
		if match == nil {
			return "", missf("nothing fits the pattern").versus(pattern, excerpt(t.Secrets().Redact(text)))
		}
		value = match[min(1, len(match)-1)]
	}
	if value == "" {
		return "", missf("the value to save is empty")
	}
	return value, nil
}

// send makes a request of the test's own, with the present user's cookies. Only a GET is safe to repeat.
func (t *turn) send(ctx context.Context, args spec.HTTP) error {
	method, address := spec.SplitRoute(args.Request)
	if hasBody := args.JSON != nil || args.Form != nil || args.Body != ""; method == "" && hasBody {
		method = http.MethodPost
	}
	method = cmp.Or(method, http.MethodGet)
	address, err := t.resolve(address)
	if err != nil {
		return err
	}
	client, err := t.client(ctx)
	if err != nil {
		return err
	}
	try := func() error {
		status, body, err := t.exchange(ctx, client, method, address, args)
		if err != nil {
			return err
		}
		return t.inspect(args, status, body)
	}
	if method == http.MethodGet || method == http.MethodHead {
		return t.retry(ctx, try)
	}
	return try()
}

func (t *turn) client(ctx context.Context) (*http.Client, error) {
	jar, _ := cookiejar.New(nil) // it fails only on bad options
	client := &http.Client{Jar: jar, Timeout: max(t.patience, leastAnswerTime), CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) >= maxRedirects || session.OriginOf(next.URL.String()) != session.OriginOf(via[0].URL.String()) {
			return http.ErrUseLastResponse // the request may hold secrets that only its own origin may have
		}
		return nil
	}}
	state, err := ask(ctx, t.page, func(w *browser.Window) (*browser.StorageState, error) {
		client.Transport = w.Transport()
		return w.State(ctx)
	})
	if err != nil {
		return nil, err
	}
	for _, c := range state.Cookies {
		host, wide := strings.CutPrefix(c.Domain, ".")
		cookie := &http.Cookie{Name: c.Name, Path: c.Path, Secure: c.Secure && strings.HasPrefix(t.app.Start, "https:")}
		if cookie.Value, cookie.Quoted = strings.Trim(c.Value, `"`), strings.HasPrefix(c.Value, `"`); wide {
			cookie.Domain = host
		}
		jar.SetCookies(&url.URL{Scheme: "https", Host: host}, []*http.Cookie{cookie})
	}
	return client, nil
}

func (t *turn) newRequest(ctx context.Context, method, address string, args spec.HTTP) (*http.Request, error) {
	var refused error
	origin := session.OriginOf(t.scope.Reveal(address))
	fill := func(text string, escape func(string) string) string {
		filled, err := t.FillFor(origin, text, escape)
		refused = cmp.Or(refused, err)
		return filled
	}
	body, kind := fill(args.Body, nil), ""
	switch {
	case args.JSON != nil:
		kind, body = "application/json", fill(spellJSON(args.JSON), func(value string) string {
			quoted := gjson.AppendJSONString(nil, value)
			return string(quoted[1 : len(quoted)-1])
		})
	case args.Form != nil:
		form := url.Values{}
		for name, value := range args.Form {
			form.Set(name, fill(value, nil))
		}
		kind, body = "application/x-www-form-urlencoded", form.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, method, strings.ReplaceAll(fill(address, url.QueryEscape), " ", "%20"), strings.NewReader(body))
	if err != nil {
		return nil, cmp.Or(refused, err)
	}
	if kind != "" {
		request.Header.Set("Content-Type", kind)
	}
	for name, value := range args.Headers {
		request.Header.Set(name, fill(value, nil))
	}
	return request, refused
}

func (t *turn) exchange(ctx context.Context, client *http.Client, method, address string, args spec.HTTP) (status int, body string, err error) {
	request, err := t.newRequest(ctx, method, address, args)
	if err != nil {
		return 0, "", err
	}
	event := trace.Request{Method: method, URL: address, Resource: "Test", Started: time.Now().UTC()}
	defer func() {
		if event.Status, event.Duration = status, trace.Since(event.Started); err != nil {
			event.Error = err.Error()
		}
		t.Record(event)
	}()
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return 0, "", missf("%s %s got no answer: %v", method, address, failure.Err)
	} else if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(io.LimitReader(response.Body, maxRead+1))
	if len(content) > maxRead {
		err = fmt.Errorf("the answer is longer than %d MB", maxRead>>20)
	}
	return response.StatusCode, string(content), err
}

var jsonIndex = regexp.MustCompile(`\[(\d+)\]`)

// inspect checks an answer, and saves its values once all is as it should be.
func (t *turn) inspect(args spec.HTTP, status int, body string) error {
	seen := excerpt(t.Secrets().Redact(body))
	if !args.Status.Fits(status) {
		return missf("the answer has status %d", status).versus(args.Status.String(), seen)
	}
	if !words.Contains(body, t.scope.Reveal(args.Contains)) {
		return missf("the answer does not hold that text").versus(strconv.Quote(args.Contains), seen)
	}
	if why := t.differs(args.Matches, gjson.Parse(body), ""); why != "" {
		return missf("the answer holds something else: %s", why).versus(spellJSON(args.Matches), seen)
	}
	values := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(args.Save)) {
		text, extract := body, args.Save[name]
		if extract.Path != "" {
			found := gjson.Get(body, strings.TrimPrefix(jsonIndex.ReplaceAllString(strings.TrimPrefix(extract.Path, "$"), ".$1"), "."))
			if text = found.String(); !found.Exists() {
				return missf("the answer has nothing at %s", extract.Path).versus(extract.Path, seen)
			}
		}
		var err error
		if values[name], err = t.pick(text, extract.Pattern); err != nil {
			return err
		}
	}
	for name, value := range values {
		t.scope.Save(name, value)
	}
	return nil
}
