package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/steps/expect"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/traffic"
)

const (
	// leastAnswerTime lets an http step with a short timeout have one whole try, as every other step has.
	leastAnswerTime = 5 * time.Second
	maxAnswer       = 16 << 20
	maxRedirects    = 10
)

// An httpStep is a request of the test's own, which goes out as the present user's.
type httpStep struct {
	run             *Run
	args            spec.HTTP
	method, address string
	client          *http.Client
	// hops are the requests of the last try: those that were redirected, and the one that was answered.
	hops []browser.Request
}

// send makes an http step's request. Only a GET is safe to repeat.
func (r *Run) send(ctx context.Context, args spec.HTTP) (err error) {
	h := &httpStep{run: r, args: args}
	h.method, h.address = args.Route()
	if h.address, err = page.Resolve(r.Page.App.Start, h.address); err != nil {
		return err
	}
	if h.client, err = h.newClient(ctx); err != nil {
		return err
	}
	try := func() error {
		if err := h.exchange(ctx); err != nil {
			return err
		}
		return h.inspect(h.hops[len(h.hops)-1])
	}
	if h.method == http.MethodGet || h.method == http.MethodHead {
		return r.Driver.Retry(ctx, try)
	}
	return try()
}

func (h *httpStep) newClient(ctx context.Context) (*http.Client, error) {
	p := h.run.Page
	transport, err := p.Transport(ctx)
	if err != nil {
		return nil, err
	}
	cookies, err := p.Cookies(ctx)
	if err != nil {
		return nil, err
	}
	jar, _ := cookiejar.New(nil) // it fails only on bad options
	for _, c := range cookies {
		host, wide := strings.CutPrefix(c.Domain, ".")
		cookie := &http.Cookie{Name: c.Name, Path: c.Path, Secure: c.Secure && strings.HasPrefix(p.App.Start, "https:")}
		cookie.Value, cookie.Quoted = strings.Trim(c.Value, `"`), strings.HasPrefix(c.Value, `"`)
		if wide {
			cookie.Domain = host
		}
		jar.SetCookies(&url.URL{Scheme: "https", Host: host}, []*http.Cookie{cookie})
	}
	return &http.Client{Transport: transport, Jar: jar, Timeout: max(h.run.Driver.Timeout, leastAnswerTime), CheckRedirect: h.redirect}, nil
}

// redirect stays within the origin, since the request may hold what only that may have.
func (h *httpStep) redirect(next *http.Request, via []*http.Request) error {
	if strings.HasPrefix(string(h.args.Status), "3") || origin.OfURL(next.URL) != origin.OfURL(via[0].URL) {
		return http.ErrUseLastResponse
	}
	if len(via) >= maxRedirects {
		return fmt.Errorf("it was redirected %d times", maxRedirects)
	}
	h.addHop(next.Response, "")
	return nil
}

func (h *httpStep) addHop(response *http.Response, body string) {
	before := uint64(len(h.hops))
	h.hops = append(h.hops, browser.Request{
		ID: before + 1, RedirectOf: before, Type: "Fetch", Method: response.Request.Method, URL: response.Request.URL.String(),
		Status: response.StatusCode, ResponseType: response.Header.Get("Content-Type"), ResponseBody: body,
	})
}

func (h *httpStep) newRequest(ctx context.Context) (*http.Request, error) {
	var refused error
	destination := origin.Of(h.run.Scope.Reveal(h.address))
	fill := func(text string, escape func(string) string) string {
		filled, err := h.run.Page.Session.FillFor(destination, text, escape)
		refused = cmp.Or(refused, err)
		return filled
	}
	address, err := url.Parse(strings.ReplaceAll(fill(h.address, url.QueryEscape), " ", "%20"))
	if err != nil || refused != nil {
		return nil, cmp.Or(refused, err)
	}
	own := h.run.credentialsFor(ctx, address, h.client.Jar)
	body := fill(h.args.Body, nil)
	switch {
	case h.args.JSON != nil:
		own.headers.Set("Content-Type", "application/json")
		body = fill(spec.SpellJSON(h.args.JSON), escapeForJSON)
	case h.args.Form != nil:
		form := url.Values{}
		for name, value := range own.fields {
			form.Set(name, value)
		}
		for name, value := range h.args.Form {
			form.Set(name, fill(value, nil))
		}
		own.headers.Set("Content-Type", "application/x-www-form-urlencoded")
		body = form.Encode()
	}
	for name, value := range h.args.Headers {
		own.headers.Del(name)
		if value != "" {
			own.headers.Set(name, fill(value, nil))
		}
	}
	request, err := http.NewRequestWithContext(ctx, h.method, address.String(), strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = own.headers
	return request, refused
}

func escapeForJSON(value string) string {
	quoted := gjson.AppendJSONString(nil, value)
	return string(quoted[1 : len(quoted)-1])
}

func (h *httpStep) exchange(ctx context.Context) (err error) {
	request, err := h.newRequest(ctx)
	if err != nil {
		return err
	}
	h.hops = nil
	event := trace.Request{Method: h.method, URL: h.address, Resource: "Test", Started: time.Now().UTC()}
	defer func() {
		event.Duration = trace.Since(event.Started)
		if err != nil {
			event.Error = err.Error()
		}
		h.run.Page.Session.Record(event)
	}()
	response, err := h.client.Do(request)
	if err != nil {
		return verdict.Errorf("%s %s got no answer: %v", h.method, h.address, errors.Unwrap(err))
	}
	defer response.Body.Close()
	event.Status = response.StatusCode
	content, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	if len(content) > maxAnswer {
		return fmt.Errorf("the answer is longer than %d MB", maxAnswer>>20)
	}
	h.addHop(response, string(content))
	return err
}

// inspect checks an answer, and saves its values once all is as it should be.
func (h *httpStep) inspect(answer browser.Request) error {
	r, args, body := h.run, h.args, answer.ResponseBody
	if !args.Status.Fits(answer.Status) {
		return verdict.Errorf("the answer has status %d", answer.Status).Versus(args.Status.String(), r.Page.Excerpt(body))
	}
	if complaint := h.complaint(); complaint != "" && args.Contains == "" && args.Matches == nil && answer.Status < http.StatusBadRequest {
		return verdict.Errorf("the app refused the request, saying %.200q", complaint).Versus("an answer with no error in it", r.Page.Excerpt(body)).
			WithHint("if that is meant, say what the answer holds with matches or contains")
	}
	rule := expect.TextRule{Partial: args.Partial, Data: true}
	if !rule.Finds(textsOf(body), r.Scope.Reveal(args.Contains)) {
		if err := r.Checker.Holds(rule, body, args.Contains, "in the answer"); err != nil {
			return err
		}
	}
	if d := (expect.JSONRule{LongerLists: true, Reveal: r.Scope.Reveal}).Compare(args.Matches, gjson.Parse(body)); d != nil {
		return d.Describe("the answer holds something else", r.Page.Excerpt)
	}
	return r.saveAll(args.Save, body)
}

// complaint is the error in an answer that has a good status, or the request's being sent on to the sign-in page.
func (h *httpStep) complaint() string {
	calls := h.run.Page.App.Read(h.hops)
	for i, call := range calls {
		if call.Complaint != "" {
			return call.Complaint
		}
		// The start page may rightly do that, and is asked to see whether the app is up.
		asked := traffic.RouteOf(calls[0].URL)
		if i > 0 && asked != "/" && asked != traffic.RouteOf(h.run.Page.App.Start) && calls[0].SendsToSignIn(call) {
			return "go to " + call.Path
		}
	}
	return ""
}

// textsOf returns the strings of JSON without their escapes, each on a line.
func textsOf(body string) string {
	var texts strings.Builder
	for _, quoted := range jsonString.FindAllString(body, -1) {
		texts.WriteString(gjson.Parse(quoted).Str + "\n")
	}
	return texts.String()
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
