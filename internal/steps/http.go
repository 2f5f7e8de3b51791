package steps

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

	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/steps/expect"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/trace"
)

// maxRead is the longest answer that an http step reads.
const maxRead = 16 << 20

// leastAnswerTime lets an http step with a short timeout have one whole try, as every other step has.
const leastAnswerTime = 5 * time.Second

const maxRedirects = 10

// send makes a request of the test's own, with the present user's cookies. Only a GET is safe to repeat.
func (r *Run) send(ctx context.Context, args spec.HTTP) error {
	method, address := spec.SplitRoute(args.Request)
	if hasBody := args.JSON != nil || args.Form != nil || args.Body != ""; method == "" && hasBody {
		method = http.MethodPost
	}
	method = cmp.Or(method, http.MethodGet)
	address, err := page.Resolve(r.Page.App.Start, address)
	if err != nil {
		return err
	}
	client, err := r.client(ctx)
	if err != nil {
		return err
	}
	try := func() error {
		status, body, err := r.exchange(ctx, client, method, address, args)
		if err != nil {
			return err
		}
		return r.inspect(args, status, body)
	}
	if method == http.MethodGet || method == http.MethodHead {
		return r.Driver.Retry(ctx, try)
	}
	return try()
}

func (r *Run) client(ctx context.Context) (*http.Client, error) {
	jar, _ := cookiejar.New(nil) // it fails only on bad options
	client := &http.Client{Jar: jar, Timeout: max(r.Driver.Timeout, leastAnswerTime), CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) >= maxRedirects || origin.Of(next.URL.String()) != origin.Of(via[0].URL.String()) {
			return http.ErrUseLastResponse // the request may hold secrets that only its own origin may have
		}
		return nil
	}}
	var err error
	if client.Transport, err = r.Page.Transport(ctx); err != nil {
		return nil, err
	}
	state, err := r.Page.State(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range state.Cookies {
		host, wide := strings.CutPrefix(c.Domain, ".")
		cookie := &http.Cookie{Name: c.Name, Path: c.Path, Secure: c.Secure && strings.HasPrefix(r.Page.App.Start, "https:")}
		if cookie.Value, cookie.Quoted = strings.Trim(c.Value, `"`), strings.HasPrefix(c.Value, `"`); wide {
			cookie.Domain = host
		}
		jar.SetCookies(&url.URL{Scheme: "https", Host: host}, []*http.Cookie{cookie})
	}
	return client, nil
}

func (r *Run) newRequest(ctx context.Context, method, address string, args spec.HTTP) (*http.Request, error) {
	var refused error
	destination := origin.Of(r.Scope.Reveal(address))
	fill := func(text string, escape func(string) string) string {
		filled, err := r.Page.Session.FillFor(destination, text, escape)
		refused = cmp.Or(refused, err)
		return filled
	}
	body, kind := fill(args.Body, nil), ""
	switch {
	case args.JSON != nil:
		kind, body = "application/json", fill(expect.SpellJSON(args.JSON), func(value string) string {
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

func (r *Run) exchange(ctx context.Context, client *http.Client, method, address string, args spec.HTTP) (status int, body string, err error) {
	request, err := r.newRequest(ctx, method, address, args)
	if err != nil {
		return 0, "", err
	}
	event := trace.Request{Method: method, URL: address, Resource: "Test", Started: time.Now().UTC()}
	defer func() {
		if event.Status, event.Duration = status, trace.Since(event.Started); err != nil {
			event.Error = err.Error()
		}
		r.Page.Session.Record(event)
	}()
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return 0, "", verdict.Errorf("%s %s got no answer: %v", method, address, failure.Err)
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
func (r *Run) inspect(args spec.HTTP, status int, body string) error {
	seen := r.Page.Excerpt(body)
	if !args.Status.Fits(status) {
		return verdict.Errorf("the answer has status %d", status).Versus(args.Status.String(), seen)
	}
	if !words.Contains(body, r.Scope.Reveal(args.Contains)) {
		return verdict.Errorf("the answer does not hold that text").Versus(strconv.Quote(args.Contains), seen)
	}
	if why := r.Checker.Differs(args.Matches, gjson.Parse(body), ""); why != "" {
		return verdict.Errorf("the answer holds something else: %s", why).Versus(expect.SpellJSON(args.Matches), seen)
	}
	values := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(args.Save)) {
		text, extract := body, args.Save[name]
		if extract.Path != "" {
			found := gjson.Get(body, strings.TrimPrefix(jsonIndex.ReplaceAllString(strings.TrimPrefix(extract.Path, "$"), ".$1"), "."))
			if text = found.String(); !found.Exists() {
				return verdict.Errorf("the answer has nothing at %s", extract.Path).Versus(extract.Path, seen)
			}
		}
		var err error
		if values[name], err = r.pick(text, extract.Pattern); err != nil {
			return err
		}
	}
	for name, value := range values {
		r.Scope.Save(name, value)
	}
	return nil
}
