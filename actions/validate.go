package actions

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Limits on one action.
const (
	maxText     = 20_000 // characters
	maxPath     = 1000   // points
	maxScroll   = 1_000_000
	maxURL      = 32 << 10 // bytes
	maxDuration = 5 * time.Minute
)

// Validate says why the action cannot be done on a display of this size. The
// error names the bad value, for a model or a person to correct.
func (a Action) Validate(display Size) error {
	if !slices.Contains(Kinds(), a.Kind) {
		return fmt.Errorf("unknown action type %.60q: use one of %v", a.Kind, Kinds())
	}
	if a.Duration < 0 || a.Duration > maxDuration {
		return fmt.Errorf("the duration %v is out of range: the limit is %v", a.Duration, maxDuration)
	}
	switch {
	case a.Kind.Pointed() || a.Kind == Drag:
		return a.validateMouse(display)
	case a.Kind == Type:
		if n := utf8.RuneCountInString(a.Text); n > maxText {
			return fmt.Errorf("the text has %d characters: type at most %d at a time", n, maxText)
		}
	case a.Kind.Keyed():
		keys, err := ParseKeys(a.Keys)
		if err == nil && len(keys) == 0 {
			return fmt.Errorf("%s needs at least one name in keys", a.Kind)
		}
		return err
	case a.Kind == Goto:
		_, err := ParseURL(a.URL)
		return err
	}
	return nil
}

func (a Action) validateMouse(display Size) error {
	if !slices.Contains([]Button{"", Left, Right, Wheel, Back, Forward}, a.Button) {
		return fmt.Errorf("unknown button %.60q: use left, right, wheel, back or forward", a.Button)
	}
	if _, err := ParseKeys(a.Keys); err != nil {
		return err
	}
	if max(a.ScrollX, -a.ScrollX, a.ScrollY, -a.ScrollY) > maxScroll {
		return fmt.Errorf("cannot scroll by %d, %d: the limit is %d pixels", a.ScrollX, a.ScrollY, maxScroll)
	}
	var points []Point
	switch {
	case a.Kind == Drag:
		if len(a.Path) < 2 || len(a.Path) > maxPath {
			return fmt.Errorf("a drag needs a path of 2 to %d points, not %d", maxPath, len(a.Path))
		}
		points = a.Path
	case a.At != nil:
		points = []Point{*a.At}
	case !a.AtPointer:
		return fmt.Errorf("%s needs both x and y", a.Kind)
	}
	for _, p := range points {
		if !display.Contains(p) {
			return fmt.Errorf("the point %s is outside the %s screen", p, display)
		}
	}
	return nil
}

var (
	hasScheme   = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)
	hostAndPort = regexp.MustCompile(`^[^/?#:]+:\d+([/?#]|$)`)
)

// ParseURL reads an address that may be opened: http, https or about:blank.
// Without a scheme it is taken to be http.
func ParseURL(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return nil, errors.New("the URL is empty: give one such as http://localhost:3000")
	case len(text) > maxURL:
		return nil, fmt.Errorf("the URL has %d bytes: the limit is %d", len(text), maxURL)
	case strings.EqualFold(text, "about:blank"):
		return &url.URL{Scheme: "about", Opaque: "blank"}, nil
	}
	full := text
	if !hasScheme.MatchString(text) || hostAndPort.MatchString(text) {
		full = "http://" + strings.TrimPrefix(text, "//")
	}
	u, err := url.Parse(full)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%.200q is not a URL: %w", text, errors.Unwrap(err))
	case u.Scheme != "http" && u.Scheme != "https":
		return nil, fmt.Errorf("%.200q cannot be opened: only http, https and about:blank can", text)
	case u.Hostname() == "":
		return nil, fmt.Errorf("%.200q has no host: give a full URL such as http://localhost:3000/", text)
	}
	u.Host = strings.ToLower(u.Host)
	return u, nil
}
