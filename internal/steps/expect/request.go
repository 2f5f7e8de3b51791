package expect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

const maxListed = 6

func (c Checker) expectRequest(ctx context.Context, e spec.Expect) error {
	if e.Request+e.Operation == "" {
		return nil
	}
	all, missed := c.Page.Log.Calls(ctx)
	if missed.Writes || missed.Reads || missed.Documents {
		return errors.New("the page sent so much at once that some of its requests went unseen, so they cannot be checked")
	}
	method, address := spec.SplitRoute(c.Scope.Reveal(e.Request))
	elsewhere := func(s traffic.Call) bool {
		return method != "" && s.Method != method || !page.AddressFits(address, s.URL) || e.Operation != "" && s.Operation != e.Operation ||
			!s.Ours && !strings.Contains(address, "://")
	}
	route := strings.TrimSpace(e.Request + " " + e.Operation)
	routed := slices.DeleteFunc(slices.Clone(all), elsewhere)
	if slices.ContainsFunc(routed, traffic.Call.Pending) && e.Times != nil {
		return verdict.Errorf("%s has had no answer", route)
	}
	carrying := slices.DeleteFunc(slices.Clone(routed), func(s traffic.Call) bool { return c.Differs(e.Body, s.Body, "") != "" })
	good := slices.DeleteFunc(slices.Clone(carrying), func(s traffic.Call) bool {
		return !e.Status.Fits(s.Status) || s.Operation != "" && s.Complaint != ""
	})
	switch {
	case e.Times != nil && len(carrying) > *e.Times:
		return verdict.Errorf("%s was sent %s", route, times(len(carrying))).Versus(times(*e.Times), list(carrying)).ForGood()
	case e.Times != nil && len(good) == *e.Times, e.Times == nil && len(good) > 0:
		return nil
	case len(good) < len(carrying):
		return verdict.Errorf("%s was answered otherwise", route).Versus(e.Status.String()+map[bool]string{true: " and no errors"}[carrying[0].Operation != ""], list(carrying))
	case len(carrying) < len(routed):
		last := routed[len(routed)-1]
		return verdict.Errorf("%s carried something else: %s", route, c.Differs(e.Body, last.Body, "")).Versus(SpellJSON(e.Body), last.Body.Raw)
	case len(good) > 0:
		return verdict.Errorf("%s was sent %s", route, times(len(good))).Versus(times(*e.Times), list(good))
	}
	m := verdict.Errorf("%s was not sent", route).WithHint("requests count from the start of the last step that acted")
	all = slices.DeleteFunc(all, func(s traffic.Call) bool { return s.Type != "Fetch" && s.Type != "XHR" && s.Type != "Document" })
	var routes []string
	for _, s := range all {
		routes = append(routes, s.Route())
	}
	m.Nearest = words.Nearest(route, routes)
	return m.Versus(route, cmp.Or(list(all), "no requests"))
}

func times(n int) string { return progress.Count(n, "time") }

func list(all []traffic.Call) string {
	var lines []string
	for _, s := range all[max(0, len(all)-maxListed):] {
		lines = append(lines, s.String())
	}
	return strings.Join(lines, "\n")
}

// SpellJSON writes a value of a test file as JSON.
func SpellJSON(n *yamlfile.Node) string {
	data, _ := json.Marshal(n.Value()) // a node's values always encode
	return string(data)
}

// Differs says where JSON does not hold what is wanted, or returns "". An object may hold more, and a list more items.
func (c Checker) Differs(wanted *yamlfile.Node, got gjson.Result, path string) string {
	if wanted == nil {
		return ""
	}
	at := cmp.Or(path, "the body")
	switch {
	case !got.Exists():
		return at + " is missing"
	case wanted.Kind == yamlfile.Map && got.IsObject():
		members := got.Map()
		for _, pair := range wanted.Pairs {
			if why := c.Differs(pair.Value, members[pair.Key.Text], strings.TrimPrefix(path+"."+pair.Key.Text, ".")); why != "" {
				return why
			}
		}
		return ""
	case wanted.Kind == yamlfile.List && got.IsArray() && (len(wanted.Items) > 0 || len(got.Array()) == 0):
		left := got.Array()
		for _, item := range wanted.Items {
			i := slices.IndexFunc(left, func(candidate gjson.Result) bool { return c.Differs(item, candidate, path) == "" })
			if i < 0 {
				return fmt.Sprintf("%s has no item like %s", at, SpellJSON(item))
			}
			left = slices.Delete(left, i, i+1)
		}
		return ""
	case wanted.Kind == yamlfile.Null && got.Type == gjson.Null, wanted.Kind == yamlfile.Scalar && sameScalar(c.Scope.Reveal(wanted.Text), wanted.Quoted, got):
		return ""
	}
	return fmt.Sprintf("%s is %s, not %s", at, c.Page.Excerpt(got.Raw), SpellJSON(wanted))
}

// sameScalar takes an unquoted 2 for the number or the text, since a form has only text.
func sameScalar(wanted string, quoted bool, got gjson.Result) bool {
	switch got.Type {
	case gjson.String:
		return got.Str == wanted
	case gjson.Number:
		number, err := strconv.ParseFloat(wanted, 64)
		return !quoted && (got.Raw == wanted || err == nil && gjson.Valid(wanted) && strings.Contains(wanted+got.Raw, ".") && number == got.Num)
	case gjson.True, gjson.False:
		return !quoted && got.Raw == wanted
	default:
		return false
	}
}
