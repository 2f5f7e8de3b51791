package spec

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// A Status is an HTTP status such as 201, or a class such as 4xx.
type Status string

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Status) UnmarshalText(text []byte) error {
	if *s = Status(strings.ToLower(string(text))); !regexp.MustCompile(`^[1-5](\d\d|xx)$`).MatchString(string(*s)) {
		return errors.New("expected a status such as 201, or a class such as 4xx")
	}
	return nil
}

// Fits reports whether a status is this one. Where none was named, any success or redirect is.
func (s Status) Fits(status int) bool {
	if s == "" {
		return status >= 100 && status < 400
	}
	return strings.HasPrefix(strconv.Itoa(status), strings.TrimRight(string(s), "x"))
}

func (s Status) String() string {
	if s == "" {
		return "a status below 400"
	}
	return "status " + string(s)
}

var methods = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}

// SplitRoute parts "POST /orders" into its method, which may be left out, and its address.
func SplitRoute(route string) (method, address string) {
	first, rest, _ := strings.Cut(strings.TrimSpace(route), " ")
	if slices.Contains(methods, strings.ToUpper(first)) {
		return strings.ToUpper(first), strings.TrimSpace(rest)
	}
	return "", strings.TrimSpace(route)
}

func checkRoute(key, route string) error {
	method, address := SplitRoute(route)
	if first, _, spaced := strings.Cut(address, " "); method == "" && spaced && !strings.ContainsAny(first, "/$") {
		return fault{key, fmt.Errorf("unknown method %.60q: %s", first, yamlfile.Hint(strings.ToUpper(first), methods))}
	}
	if !strings.ContainsAny(address, "/*$") {
		return fault{key, errors.New("write the request as a method and a path, such as POST /api/orders")}
	}
	return nil
}

// HTTP sends a request of the test's own.
type HTTP struct {
	Request  string             `yaml:"request,short" doc:"A method and an address, such as POST /api/seed. A GET is repeated until its checks hold."`
	Headers  map[string]string  `yaml:"headers" doc:"Headers to send. An empty one leaves out what the page would send."`
	JSON     *yamlfile.Node     `yaml:"json" doc:"A body to send as JSON."`
	Form     map[string]string  `yaml:"form" doc:"A body to send as a form."`
	Body     string             `yaml:"body" doc:"A body to send as it is."`
	Status   Status             `yaml:"status" doc:"The status that the answer must have. By default any below 400."`
	Contains string             `yaml:"contains" doc:"Text that the answer must hold."`
	Partial  *bool              `yaml:"partial" doc:"Whether text that is only part of a word or number counts."`
	Matches  *yamlfile.Node     `yaml:"matches" doc:"JSON that the answer must hold. It may hold more."`
	Save     map[string]Extract `yaml:"save" doc:"Names for values of the answer."`
}

// Route returns what is asked for. A request that names no method is a POST if it has a body, and else a GET.
func (h HTTP) Route() (method, address string) {
	method, address = SplitRoute(h.Request)
	if h.JSON != nil || h.Form != nil || h.Body != "" {
		return cmp.Or(method, http.MethodPost), address
	}
	return cmp.Or(method, http.MethodGet), address
}

// An Extract picks a value out of an answer.
type Extract struct {
	Path    string `yaml:"path,short" doc:"A JSON path, such as items[0].id."`
	Pattern string `yaml:"pattern" doc:"A regular expression, applied after the path."`
}

func (h HTTP) check() error {
	if count(h.JSON != nil, h.Form != nil, h.Body != "") > 1 {
		return errors.New("a request has one body: keep one of json, form and body")
	}
	for _, extract := range h.Save {
		if err := cmp.Or(need(extract.Path+extract.Pattern, "a path or pattern under save"), checkPattern("save", extract.Pattern)); err != nil {
			return err
		}
	}
	return checkRoute("request", h.Request)
}

func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
