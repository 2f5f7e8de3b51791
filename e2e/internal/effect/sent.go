package effect

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/browser"
)

const (
	maxFields = 2000
	maxDepth  = 32
	pathField = "(path)"
	// The outcomes that are not a bare status class.
	withErrors = " with errors"
	unanswered = "no answer"
)

// A Sent is a request, or one operation of a batch of GraphQL ones.
type Sent struct {
	browser.Request
	// Origin and Ours are what [App.Place] says of it.
	Origin string
	Ours   bool
	Path   string
	// Operation is the name of a GraphQL operation.
	Operation string
	// Body is what it carried as JSON: for a form its fields, and for GraphQL its variables.
	Body   gjson.Result
	Writes bool

	answer gjson.Result
	query  string
}

// A field is one value that a request carried.
type field struct{ name, value string }

// Read takes requests apart, in the order in which they were sent. A 401 that was retried is left out, with its refresh.
func (a App) Read(requests []browser.Request) (all []Sent) {
	for _, r := range requests {
		if r.Method == http.MethodOptions || r.Status == http.StatusTemporaryRedirect || r.Status == http.StatusPermanentRedirect {
			continue // a preflight, or a hop that is sent again as it was
		}
		s := Sent{Request: r, Path: RouteOf(strings.SplitN(r.URL, "#", 2)[0]), Body: bodyOf(r), answer: parseJSON(r.ResponseBody)}
		s.Origin, s.Ours = a.Place(r.URL)
		s.Writes = r.Method != http.MethodGet && r.Method != http.MethodHead && r.Type != "CSPViolationReport"
		all = append(all, s.operations()...)
	}
	slices.SortStableFunc(all, func(a, b Sent) int { return a.Started.Compare(b.Started) })
	return withoutRetries(all)
}

func parseJSON(text string) gjson.Result {
	if !gjson.Valid(text) {
		return gjson.Result{}
	}
	return gjson.Parse(text)
}

var formLike = regexp.MustCompile(`^[\w.%\[\]-]+=\S*$`)

func bodyOf(r browser.Request) gjson.Result {
	kind, params, _ := mime.ParseMediaType(r.RequestType) // without a type, the body's own looks decide
	switch body := parseJSON(r.RequestBody); {
	case body.IsObject() || body.IsArray():
		return body
	case kind == "multipart/form-data":
		return formJSON(readMultipart(r.RequestBody, params["boundary"]))
	case kind == "application/graphql":
		return formJSON(url.Values{"query": {r.RequestBody}})
	case kind == "application/x-www-form-urlencoded" || formLike.MatchString(r.RequestBody):
		form, _ := url.ParseQuery(r.RequestBody) // it keeps the fields that it can read
		return formJSON(form)
	case r.RequestBody != "":
		return gjson.Parse(string(gjson.AppendJSONString(nil, r.RequestBody)))
	}
	return formJSON(queryOf(r.URL))
}

func queryOf(address string) url.Values {
	u, err := url.Parse(address)
	if err != nil {
		return nil
	}
	return u.Query()
}

func readMultipart(body, boundary string) url.Values {
	form, parts := url.Values{}, multipart.NewReader(strings.NewReader(body), boundary)
	for range maxFields {
		part, err := parts.NextPart()
		if err != nil {
			break
		}
		content, _ := io.ReadAll(part) // a body that was cut gives what it has
		form.Add(part.FormName(), cmp.Or(part.FileName(), string(content)))
	}
	return form
}

func formJSON(form url.Values) gjson.Result {
	var members []string
	for _, name := range slices.Sorted(maps.Keys(form)) {
		var values []string
		for _, value := range form[name] {
			values = append(values, string(gjson.AppendJSONString(nil, value)))
		}
		format := "%s:%s"
		if len(values) > 1 {
			format = "%s:[%s]"
		}
		members = append(members, fmt.Sprintf(format, gjson.AppendJSONString(nil, name), strings.Join(values, ",")))
	}
	return gjson.Parse("{" + strings.Join(members, ",") + "}")
}

// fields lists every value in the request's path, query and body.
func (s Sent) fields() (all []field) {
	for segment := range strings.SplitSeq(strings.Trim(s.Path, "/"), "/") {
		all = append(all, field{pathField, segment})
	}
	if s.RequestBody != "" {
		all = flatten(all, "", formJSON(queryOf(s.URL)), 0)
	}
	if s.query != "" {
		all = append(all, field{"(query)", s.query})
	}
	return flatten(all, "", s.Body, 0)
}

// flatten names a value by its path. Positions in lists are left out, since order may change.
func flatten(into []field, name string, value gjson.Result, depth int) []field {
	if !value.IsObject() && !value.IsArray() {
		return append(into, field{cmp.Or(name, "(body)"), value.String()})
	}
	value.ForEach(func(key, item gjson.Result) bool {
		inner := name
		if value.IsObject() {
			inner = strings.TrimPrefix(name+"."+key.String(), ".")
		}
		if depth < maxDepth {
			into = flatten(into, inner, item, depth+1)
		}
		return len(into) < maxFields
	})
	return into
}

// IDs lists the ids that the app gave out in its answers.
func IDs(all []Sent) (ids []string) {
	for _, s := range all {
		for _, f := range flatten(nil, "", s.answer, 0) {
			if idName.MatchString(f.name) && f.value != "" {
				ids = append(ids, f.value)
			}
		}
	}
	return ids
}

// Outcome is the status class, and whether the answer says that it failed all the same.
func (s Sent) Outcome() string {
	if s.Status == 0 {
		return unanswered
	}
	class := fmt.Sprintf("%dxx", s.Status/100)
	if s.Status < 400 && s.Complaint() != "" {
		return class + withErrors
	}
	return class
}

// Complaint is the error that a JSON answer holds, if it holds one.
func (s Sent) Complaint() string {
	paths := []string{"errors", "error"}
	if s.Operation != "" {
		paths = append(paths, "data.*.userErrors", "data.*.errors")
	}
	for _, path := range paths {
		if v := s.answer.Get(path); v.Type == gjson.True || v.Type == gjson.String && v.Str != "" || len(v.Map()) > 0 || v.IsArray() && len(v.Array()) > 0 {
			return cmp.Or(v.Get("0.message").Str, v.Get("message").Str, v.String())
		}
	}
	for _, path := range []string{"ok", "success"} {
		if s.answer.Get(path).Type == gjson.False {
			return path + ": false"
		}
	}
	return ""
}

func (s Sent) unauthorized() bool {
	return s.Status == http.StatusUnauthorized || s.answer.Get("errors.0.extensions.code").Str == "UNAUTHENTICATED"
}

func (s Sent) sameRoute(other Sent) bool {
	return s.Method == other.Method && s.Origin == other.Origin && s.Path == other.Path && s.Operation == other.Operation
}

var signsIn = regexp.MustCompile(`(?i)refresh|renew|token|auth|session|log-?in|sign-?in`)

func withoutRetries(all []Sent) (kept []Sent) {
	dropped := make([]bool, len(all))
	for i, first := range all {
		if !first.unauthorized() {
			continue
		}
		between := slices.IndexFunc(all[i+1:], first.sameRoute)
		dropped[i] = between >= 0
		for j := i + 1; j <= i+between; j++ {
			dropped[j] = dropped[j] || between == 1 || signsIn.MatchString(all[j].Path+all[j].Operation)
		}
	}
	for i, s := range all {
		if !dropped[i] {
			kept = append(kept, s)
		}
	}
	return kept
}

// Route names the request without its answer: "POST /graphql AddItem".
func (s Sent) Route() string { return spellRoute(s.Method, s.Origin, s.Path, s.Operation) }

func spellRoute(method, origin, path, operation string) string {
	if origin != "" {
		path = origin + ":" + path
	}
	return strings.TrimSpace(method + " " + path + " " + operation)
}

func (s Sent) String() string {
	if s.Status == 0 {
		return fmt.Sprintf("%s → %s", s.Route(), cmp.Or(s.Error, unanswered))
	}
	if complaint := s.Complaint(); complaint != "" {
		return fmt.Sprintf("%s → %d, saying %.200q", s.Route(), s.Status, complaint)
	}
	return fmt.Sprintf("%s → %d", s.Route(), s.Status)
}
