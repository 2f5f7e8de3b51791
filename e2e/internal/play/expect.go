package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// maxRead is how much of a download or of an HTTP answer is looked at.
const maxRead = 16 << 20

func (t *turn) expect(ctx context.Context, e spec.Expect) error {
	began := time.Now()
	err := t.retry(ctx, func() error {
		if err := t.awaitCalm(ctx, e, began); err != nil {
			return err
		}
		for _, check := range []func(context.Context, spec.Expect) error{t.expectPage, t.expectRequest, t.expectDownload, t.expectConsole} {
			if err := check(ctx, e); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && e.Screenshot != "" {
		return t.expectScreenshot(ctx, e)
	}
	return err
}

// awaitCalm keeps an absence or a count from being judged while the page waits for an answer.
func (t *turn) awaitCalm(ctx context.Context, e spec.Expect, began time.Time) error {
	if len(e.NoText) == 0 && e.Count == nil && e.Times == nil && !e.NoConsoleErrors && (e.Visible == nil || *e.Visible) {
		return nil
	}
	open, err := t.pending(ctx)
	i := slices.IndexFunc(open, func(r browser.Request) bool {
		return !r.Background && (r.Type == "Fetch" || r.Type == "XHR" || r.Type == "Document")
	})
	if err != nil || i < 0 {
		return err
	}
	if time.Since(began) < t.patience {
		return missf("the page is still waiting for %s %s", open[i].Method, open[i].URL)
	}
	t.warn("this was judged while the page was still waiting for %s %s", open[i].Method, open[i].URL)
	return nil
}

// alreadyHolding returns those of the expectations that come next which the page fulfils now.
func (p *player) alreadyHolding(ctx context.Context, next []*spec.Step) (holding []*spec.Step) {
	for _, step := range next {
		args, err := step.Bind(p.scope.Expand)
		e, expects := args.(spec.Expect)
		if err != nil || !expects {
			break
		}
		aboutPage := e.Request+e.Operation+e.Download+e.Screenshot == "" && !e.NoConsoleErrors
		if aboutPage && p.expectPage(ctx, e) == nil {
			holding = append(holding, step)
		}
	}
	return holding
}

// expectPage checks what the page shows.
func (p *player) expectPage(ctx context.Context, e spec.Expect) error {
	if e.URL+e.Title != "" {
		tab, err := p.front(ctx)
		switch {
		case err != nil:
			return err
		case e.URL != "" && !addressFits(p.scope.Reveal(e.URL), tab.URL):
			return missf("the page is at another address").versus(e.URL, tab.URL)
		case e.Title != "" && !words.Glob(p.scope.Reveal(e.Title), tab.Title):
			return missf("the page has another title").versus(strconv.Quote(e.Title), strconv.Quote(p.shown(tab.Title)))
		}
	}
	if subject := cmp.Or(e.Field, e.Element); subject != nil {
		target := *subject
		target.In = cmp.Or(target.In, e.In)
		return p.expectElement(ctx, p.search(target, e.Field != nil), e)
	}
	if len(e.Text)+len(e.NoText) == 0 {
		return nil
	}
	if e.In != "" {
		s := p.search(spec.Target{In: e.In}, false)
		s.name, s.words = fmt.Sprintf("the row, card or dialog %q", e.In), e.In
		return p.expectElement(ctx, s, e)
	}
	text, err := p.text(ctx)
	if err != nil {
		return err
	}
	return p.expectText(text, "on the page", e)
}

func (p *player) expectText(text, where string, e spec.Expect) error {
	for _, wanted := range e.Text {
		if revealed := p.scope.Reveal(wanted); !words.Contains(text, revealed) {
			m := missf("the text %q is not %s", wanted, where).versus(strconv.Quote(wanted), excerpt(p.Secrets().Redact(text)))
			if strings.Contains(text, "\n") {
				m.wanted = revealed
			}
			return m
		}
	}
	for _, unwanted := range e.NoText {
		if revealed := p.scope.Reveal(unwanted); words.Contains(text, revealed) {
			lines := strings.Split(text, "\n")
			line := lines[max(0, slices.IndexFunc(lines, func(line string) bool { return words.Contains(line, revealed) }))]
			return missf("the text %q is %s", unwanted, where).versus("no "+strconv.Quote(unwanted), excerpt(p.Secrets().Redact(line)))
		}
	}
	return nil
}

func excerpt(text string) string {
	return cmp.Or(progress.Line(strings.ReplaceAll(text, "\n", " · "), 240), "nothing")
}

func (p *player) expectElement(ctx context.Context, s search, e spec.Expect) error {
	if e.Visible != nil && !*e.Visible {
		e.Count = new(0)
	}
	if e.Count != nil || e.Visible != nil {
		found, err := s.count(ctx)
		if err != nil || e.Count != nil && found == *e.Count {
			return err
		}
		if e.Count != nil {
			return missf("%s fits %s", s.name, progress.Count(found, "element")).versus(strconv.Itoa(*e.Count), strconv.Itoa(found))
		}
	}
	element, err := s.one(ctx)
	if err != nil {
		return err
	}
	if e.Value != nil && !holdsValue(element, p.scope.Reveal(*e.Value)) {
		return missf("%s holds another value", element).versus(strconv.Quote(*e.Value), strconv.Quote(p.shown(element.Value)))
	}
	hasFocus := false
	if e.Focused != nil {
		focused, err := p.focused(ctx)
		if err != nil && !errors.Is(err, browser.ErrStale) {
			return err
		}
		hasFocus = err == nil && sameElement(focused, element)
	}
	for _, check := range []struct {
		word   string
		wanted *bool
		is     bool
	}{{"checked", e.Checked, element.Checked}, {"enabled", e.Enabled, element.Enabled}, {"focused", e.Focused, hasFocus}} {
		if check.wanted != nil && *check.wanted != check.is {
			return missf("%s is %s", element, state(check.word, check.is)).versus(state(check.word, *check.wanted), state(check.word, check.is))
		}
	}
	if len(e.NoText) > 0 && utf8.RuneCountInString(element.Text) >= maxElementText {
		return fmt.Errorf("%s holds too much text to tell what is not in it: name a smaller element, or none", s.name)
	}
	return p.expectText(cmp.Or(element.Text, element.Value), "in "+s.name, e)
}

// maxElementText is where the browser cuts an element's text.
const maxElementText = 2000

func holdsValue(e browser.Element, value string) bool {
	if e.InputType == "password" {
		return utf8.RuneCountInString(e.Value) == utf8.RuneCountInString(value)
	}
	return e.Value == value || e.Tag == "select" && words.Fold(e.Value) == words.Fold(value)
}

func sameElement(a, b browser.Element) bool {
	return a.Box == b.Box && a.Tag == b.Tag && a.Name == b.Name && a.Popup == b.Popup
}

// addressFits compares only the parts of an address that a pattern has: the origin, the query and the fragment may be left out.
func addressFits(pattern, address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	pattern, fragment, hasFragment := strings.Cut(pattern, "#")
	pattern, query, _ := strings.Cut(pattern, "?")
	path := u.Path
	if strings.Contains(pattern, "://") {
		path = u.Scheme + "://" + u.Host + path
	} else if pattern != "" && !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "*") {
		pattern = "/" + pattern
	}
	if unescaped, err := url.PathUnescape(pattern); err == nil {
		pattern = unescaped
	}
	wanted, _ := url.ParseQuery(query) // it keeps the fields that it can read
	for name, values := range wanted {
		if !slices.ContainsFunc(u.Query()[name], func(value string) bool { return words.GlobPath(strings.ReplaceAll(values[0], "*", "**"), value) }) {
			return false
		}
	}
	pathFits := pattern == "" || words.GlobPath(pattern, path) || words.GlobPath(strings.TrimSuffix(pattern, "/"), strings.TrimSuffix(path, "/"))
	return pathFits && (!hasFragment || words.GlobPath(fragment, u.Fragment))
}

func (p *player) expectDownload(_ context.Context, e spec.Expect) error {
	if e.Download == "" {
		return nil
	}
	var downloads []browser.Download
	p.read(func() { downloads = slices.Clone(p.downloads) })
	var names []string
	for _, d := range slices.Backward(downloads) {
		// A second file of one name is saved under a numbered one.
		if names = append(names, d.Name); !words.Glob(e.Download, d.Name) && !words.Glob(e.Download, numbered.ReplaceAllString(d.Name, "$1")) {
			continue
		}
		content, err := readSome(d.Path)
		if err == nil && !words.Contains(content, p.scope.Reveal(e.Contains)) {
			return missf("%s does not hold that text", d.Name).versus(strconv.Quote(e.Contains), excerpt(p.Secrets().Redact(content)))
		}
		return err
	}
	return missf("no such file was downloaded").versus(e.Download, cmp.Or(strings.Join(names, ", "), "no download"))
}

var numbered = regexp.MustCompile(` \(\d+\)(\.[^.]*|)$`)

func readSome(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxRead))
	return string(content), err
}

func (p *player) expectConsole(_ context.Context, e spec.Expect) error {
	if !e.NoConsoleErrors {
		return nil
	}
	var texts []string
	for _, message := range p.consoleErrors(false) {
		if !strings.HasSuffix(message.URL, "/favicon.ico") { // Chrome asks for that of its own accord
			texts = append(texts, strings.TrimSpace(message.Text+" "+message.URL))
		}
	}
	if len(texts) == 0 {
		return nil
	}
	return missf("the page logged %s", progress.Count(len(texts), "error")).versus("no console errors", strings.Join(texts, "\n")).forGood()
}
