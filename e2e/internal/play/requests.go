package play

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

const maxListed = 6

func (p *player) expectRequest(ctx context.Context, e spec.Expect) error {
	if e.Request+e.Operation == "" {
		return nil
	}
	open, err := p.pending(ctx)
	if err != nil {
		return err
	}
	method, address := spec.SplitRoute(p.scope.Reveal(e.Request))
	elsewhere := func(s effect.Sent) bool {
		return method != "" && s.Method != method || !addressFits(address, s.URL) || e.Operation != "" && s.Operation != e.Operation ||
			!s.Ours && !strings.Contains(address, "://")
	}
	route := strings.TrimSpace(e.Request + " " + e.Operation)
	if waiting := slices.DeleteFunc(p.app.Read(open), elsewhere); len(waiting) > 0 && e.Times != nil {
		return missf("%s has had no answer", route)
	}
	all := p.app.Read(p.recent())
	routed := slices.DeleteFunc(slices.Clone(all), elsewhere)
	carrying := slices.DeleteFunc(slices.Clone(routed), func(s effect.Sent) bool { return p.differs(e.Body, s.Body, "") != "" })
	good := slices.DeleteFunc(slices.Clone(carrying), func(s effect.Sent) bool {
		return !e.Status.Fits(s.Status) || s.Operation != "" && s.Complaint() != ""
	})
	switch {
	case e.Times != nil && len(carrying) > *e.Times:
		return missf("%s was sent %s", route, times(len(carrying))).versus(times(*e.Times), list(carrying)).forGood()
	case e.Times != nil && len(good) == *e.Times, e.Times == nil && len(good) > 0:
		return nil
	case len(good) < len(carrying):
		return missf("%s was answered otherwise", route).versus(e.Status.String()+map[bool]string{true: " and no errors"}[carrying[0].Operation != ""], list(carrying))
	case len(carrying) < len(routed):
		last := routed[len(routed)-1]
		return missf("%s carried something else: %s", route, p.differs(e.Body, last.Body, "")).versus(spellJSON(e.Body), last.Body.Raw)
	case len(good) > 0:
		return missf("%s was sent %s", route, times(len(good))).versus(times(*e.Times), list(good))
	}
	m := missf("%s was not sent", route).hint("requests count from the start of the last step that acted")
	all = slices.DeleteFunc(all, func(s effect.Sent) bool { return s.Type != "Fetch" && s.Type != "XHR" && s.Type != "Document" })
	var routes []string
	for _, s := range all {
		routes = append(routes, s.Route())
	}
	m.Nearest = words.Nearest(route, routes)
	return m.versus(route, cmp.Or(list(all), "no requests"))
}

func times(n int) string { return progress.Count(n, "time") }

func list(all []effect.Sent) string {
	var lines []string
	for _, s := range all[max(0, len(all)-maxListed):] {
		lines = append(lines, s.String())
	}
	return strings.Join(lines, "\n")
}

func spellJSON(n *yamlfile.Node) string {
	data, _ := json.Marshal(n.Value()) // a node's values always encode
	return string(data)
}

// differs says where JSON does not hold what is wanted, or returns "". An object may hold more, and a list more items.
func (p *player) differs(wanted *yamlfile.Node, got gjson.Result, path string) string {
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
			if why := p.differs(pair.Value, members[pair.Key.Text], strings.TrimPrefix(path+"."+pair.Key.Text, ".")); why != "" {
				return why
			}
		}
		return ""
	case wanted.Kind == yamlfile.List && got.IsArray() && (len(wanted.Items) > 0 || len(got.Array()) == 0):
		left := got.Array()
		for _, item := range wanted.Items {
			i := slices.IndexFunc(left, func(candidate gjson.Result) bool { return p.differs(item, candidate, path) == "" })
			if i < 0 {
				return fmt.Sprintf("%s has no item like %s", at, spellJSON(item))
			}
			left = slices.Delete(left, i, i+1)
		}
		return ""
	case wanted.Kind == yamlfile.Null && got.Type == gjson.Null, wanted.Kind == yamlfile.Scalar && sameScalar(p.scope.Reveal(wanted.Text), wanted.Quoted, got):
		return ""
	}
	return fmt.Sprintf("%s is %s, not %s", at, excerpt(p.Secrets().Redact(got.Raw)), spellJSON(wanted))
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
