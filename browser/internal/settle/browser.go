package settle

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/browser/internal/clip"
	"github.com/pillion-dev/pillion/browser/internal/network"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// A task is work of the browser's, which no script can see.
type task struct {
	kind, detail string
	since        time.Time
	// timeout is how long it is waited for. Zero is for as long as the action may take, whoever began it.
	timeout time.Duration
}

// browserWaits returns the action's tasks that still have time, and notes those that have run out of it.
func (f *follower) browserWaits(tab *targets.Tab) (waits []Wait) {
	tasks := f.loadTasks(tab)
	if !f.until.isBrief() {
		tasks = slices.Concat(tasks, f.downloadTasks(), f.resourceTasks(tab))
	}
	for _, t := range tasks {
		wait := Wait{Kind: t.kind, Detail: t.detail}
		switch {
		case t.timeout == 0:
			waits = append(waits, wait)
		case t.since.Before(f.began):
		case time.Since(t.since) < t.timeout:
			waits = append(waits, wait)
		case t.timeout == resourceTimeout && !f.carried && len(f.abandoned) < maxWaits:
			f.abandoned = append(f.abandoned, wait)
		}
	}
	return waits
}

// browserIsIdle reports whether nothing that the action began is still loading.
func (f *follower) browserIsIdle(tab *targets.Tab) bool {
	began := func(r network.Resource) bool { return !r.Started.Before(f.began) }
	return len(tab.Loads()) == 0 && !slices.ContainsFunc(f.Traffic.Resources(tab), began)
}

func (f *follower) loadTasks(tab *targets.Tab) (tasks []task) {
	for _, load := range tab.Loads() {
		switch name := hostAndPath(load.URL); {
		case load.Stage == targets.TabAsked:
			tasks = append(tasks, task{"tab", name, load.Since, startTimeout})
		case load.Stage == targets.Asked:
			tasks = append(tasks, task{"navigation", name, load.Since, startTimeout})
		case load.Stage == targets.Committed:
			tasks = append(tasks, task{"load", "a new document", load.Since, startTimeout})
		case load.Main:
			tasks = append(tasks, task{"navigation", name, load.Since, 0})
		case !f.until.isBrief():
			tasks = append(tasks, task{"navigation", name, load.Since, resourceTimeout})
		}
	}
	return tasks
}

func (f *follower) downloadTasks() (tasks []task) {
	for _, d := range f.Downloads.UnderWay() {
		if d.Name == "" {
			tasks = append(tasks, task{"download", "its start", d.Since, startTimeout})
		} else {
			tasks = append(tasks, task{"download", d.Name, d.Since, resourceTimeout})
		}
	}
	return tasks
}

func (f *follower) resourceTasks(tab *targets.Tab) (tasks []task) {
	own := f.Tree.OriginOf(tab.State().URL)
	for _, r := range f.Traffic.Resources(tab) {
		if r.Cosmetic && f.until == BeforeKeys || f.resources.renews(r) {
			continue
		}
		// Where there is no way out to the internet, every page would wait for its fonts and trackers.
		origin := f.Tree.OriginOf(r.URL)
		if slices.Contains(f.standing, origin) {
			continue
		}
		tasks = append(tasks, task{"resource", hostAndPath(r.URL), r.Started, resourceTimeout})
		if origin != own && !r.Answered && time.Since(r.Started) >= resourceTimeout {
			f.giveUpOn(origin)
		}
	}
	return tasks
}

func hostAndPath(rawURL string) string {
	u, err := url.Parse(rawURL)
	if err != nil {
		return ""
	}
	return clip.To(clip.Label, cmp.Or(u.Host+u.EscapedPath(), u.Scheme))
}
