package expect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// maxListed is how many of the last requests a failure shows.
const maxListed = 6

// routed reports whether a call goes where an expectation says. A path alone is one of the app's.
func (c Checker) routed(e spec.Expect, call traffic.Call) bool {
	method, address := spec.SplitRoute(c.Scope.Reveal(e.Request))
	return (method == "" || call.Method == method) && (e.Operation == "" || call.Operation == e.Operation) &&
		(call.Ours || strings.Contains(address, "://")) && c.Page.AddressFits(address, call.URL)
}

// ExpectsFailureOf reports whether an expectation is for the error that a call got.
func (c Checker) ExpectsFailureOf(e spec.Expect, call traffic.Call) bool {
	return e.Request+e.Operation != "" && c.routed(e, call) && (e.Status == "" && e.Refused || e.Status != "" && e.Status.Fits(call.Status))
}

// Ignores reports whether the test lists a call's route under writes.ignore.
func (c Checker) Ignores(call traffic.Call) bool {
	return spec.Lists(c.Ignore, call.Method, call.Path, call.Operation)
}

func (c Checker) expectRequest(ctx context.Context, e spec.Expect) error {
	if e.Request+e.Operation == "" {
		return nil
	}
	all, missed := c.Page.Log.Calls(ctx)
	routed := keep(all, func(call traffic.Call) bool { return c.routed(e, call) })
	err := c.judgeRequests(e, routed)
	if len(routed) == 0 && err != nil {
		err = notSent(e, all)
	}
	// One good request is proof enough of "at least once", whatever else was missed.
	if (err != nil || e.Times != nil) && mayHaveMissed(missed, e) {
		return errors.New("the page sent so much at once that some of its requests went unseen, so they cannot be checked")
	}
	return err
}

func mayHaveMissed(missed browser.Missed, e spec.Expect) bool {
	method, _ := spec.SplitRoute(e.Request)
	reads := method == "" || method == http.MethodGet || method == http.MethodHead
	return missed.Requests() && reads || missed.Writes
}

func routeOf(e spec.Expect) string { return strings.TrimSpace(e.Request + " " + e.Operation) }

// judgeRequests judges the calls on the expected route.
func (c Checker) judgeRequests(e spec.Expect, routed []traffic.Call) error {
	route, rule := routeOf(e), JSONRule{Reveal: c.Scope.Reveal}
	if e.Times != nil && slices.ContainsFunc(routed, traffic.Call.Pending) {
		return verdict.Errorf("%s has had no answer", route)
	}
	carrying := keep(routed, func(call traffic.Call) bool { return rule.Compare(e.Body, call.Body) == nil })
	good := keep(carrying, func(call traffic.Call) bool { return c.answerFault(e, call) == nil })
	unread := slices.IndexFunc(routed, func(call traffic.Call) bool { return call.RequestGap != "" && e.Body != nil })
	switch {
	case e.Times == nil && len(good) > 0:
		return nil
	case e.Times != nil && len(carrying) > *e.Times:
		return verdict.Errorf("%s was sent %s", route, times(len(carrying))).Versus(times(*e.Times), list(carrying)).ForGood()
	case unread >= 0:
		return verdict.Errorf("what %s carried cannot be checked: the body %s", route, routed[unread].RequestGap)
	case e.Times != nil && len(good) == *e.Times:
		return nil
	case len(good) < len(carrying):
		bad := keep(carrying, func(call traffic.Call) bool { return c.answerFault(e, call) != nil })
		return c.answerFault(e, bad[len(bad)-1])
	case len(carrying) < len(routed):
		others := keep(routed, func(call traffic.Call) bool { return rule.Compare(e.Body, call.Body) != nil })
		return rule.Compare(e.Body, others[len(others)-1].Body).Describe(route+" carried something else", c.Page.Excerpt)
	}
	return verdict.Errorf("%s was sent %s", route, times(len(good))).Versus(times(*cmp.Or(e.Times, new(1))), list(good))
}

// answerFault says how a call's answer is not the expected one, or returns nil.
func (c Checker) answerFault(e spec.Expect, call traffic.Call) error {
	route := routeOf(e)
	otherwise := func(expected string) *verdict.Error {
		return verdict.Errorf("%s got another answer than expected", route).Versus(expected, call.String())
	}
	switch {
	case call.Outlived && call.Status == 0 && e.Status == "" && !e.Refused && e.Response == nil && call.Protocol == "":
		return nil // it was sent to outlive its page, so nobody gets its answer
	case call.Pending():
		return verdict.Errorf("%s has had no answer", route)
	case e.Refused && !call.Failed():
		return otherwise("a refusal")
	case (e.Status != "" || !e.Refused) && !e.Status.Fits(call.Status):
		return otherwise(e.Status.String())
	case !e.Refused && call.Status < http.StatusBadRequest && call.Outcome == traffic.Refused:
		return otherwise("an answer with no error in it").WithHint("if the app is meant to refuse it, add refused: true")
	case !e.Refused && call.Outcome == traffic.Unknown, e.Response != nil && call.ResponseGap != "" && !call.Answer.Exists():
		return verdict.Errorf("the answer to %s cannot be checked: its body %s", route, cmp.Or(call.ResponseGap, browser.GapUnreadable))
	}
	if d := (JSONRule{LongerLists: true, Reveal: c.Scope.Reveal}).Compare(e.Response, call.Answer); d != nil {
		return d.Describe("the answer to "+route+" holds something else", c.Page.Excerpt)
	}
	return nil
}

func notSent(e spec.Expect, all []traffic.Call) error {
	all = keep(all, func(call traffic.Call) bool { return page.Asked(call.Request) })
	var routes []string
	for _, call := range all {
		routes = append(routes, call.Route())
	}
	err := verdict.Errorf("%s was not sent", routeOf(e)).WithHint("requests count from the start of the last step that acted")
	err.Nearest = words.Nearest(routeOf(e), routes)
	return err.Versus(routeOf(e), cmp.Or(list(all), "no requests"))
}

func keep(calls []traffic.Call, wanted func(traffic.Call) bool) []traffic.Call {
	return slices.DeleteFunc(slices.Clone(calls), func(call traffic.Call) bool { return !wanted(call) })
}

func times(n int) string { return progress.Count(n, "time") }

func list(calls []traffic.Call) string {
	var lines []string
	if earlier := len(calls) - maxListed; earlier > 0 {
		lines, calls = []string{fmt.Sprintf("(%d earlier ones)", earlier)}, calls[earlier:]
	}
	for _, call := range calls {
		lines = append(lines, call.String())
	}
	return strings.Join(lines, "\n")
}
