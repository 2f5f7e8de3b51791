package drive

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// A dropdown is a list that the page draws itself, while a step works it.
type dropdown struct {
	Driver
	search Search
	// field is the widget as last seen.
	field browser.Element
	// opened is true from the step's click on the field until it has picked an option.
	opened bool
	// bystanders had an option's words before the list opened.
	bystanders []browser.Handle
	// offered holds the options that have been seen, for a failure's message.
	offered []string
}

// choose picks each option that is not chosen yet, and closes the list.
func (dd *dropdown) choose(ctx context.Context, labels []string) error {
	chosen, wasOpen := dd.field.Values, dd.isOpen()
	if wasOpen && dd.field.Typed {
		chosen = nil // what it shows is a search
	}
	for _, label := range labels {
		if dd.indexOf(label, chosen) >= 0 {
			continue // a click might take it away again
		}
		if err := dd.pick(ctx, label); err != nil {
			return err
		}
	}
	// Escape is pressed only while the list is drawn, since it would otherwise close a dialog around the field.
	staysOpen := dd.field.Dropdown && dd.field.List != 0 && (dd.field.Expanded == nil || *dd.field.Expanded)
	if staysOpen && !wasOpen {
		return dd.Page.Act(ctx, page.Press("Escape"))
	}
	return nil
}

func (dd *dropdown) isOpen() bool {
	if dd.field.Expanded != nil {
		return *dd.field.Expanded || dd.opened && dd.field.List != 0
	}
	return dd.field.List != 0
}

// update looks at the field again. One that has gone, or has left with its page, counts as closed.
func (dd *dropdown) update(ctx context.Context) error {
	found, err := dd.search.All(ctx)
	if len(found) == 1 {
		dd.field = found[0]
		return nil
	}
	dd.field.List, dd.field.Expanded = 0, nil
	if errors.Is(err, browser.ErrStale) {
		return nil
	}
	return err
}

func (dd *dropdown) pick(ctx context.Context, label string) error {
	options := dd.options(label)
	if !dd.isOpen() {
		if err := dd.open(ctx, label); err != nil {
			return err
		}
	}
	if err := dd.reveal(ctx, label, options); err != nil {
		return err
	}
	err := dd.UntilPressed(func() error {
		option, err := dd.Await(ctx, options)
		if verdict.IsAbsent(err) && option.Handle == 0 {
			return dd.lacks(label)
		} else if err != nil {
			return err
		}
		return dd.Page.ClickOn(ctx, option)
	})
	if err != nil {
		return err
	}
	dd.opened = false
	return dd.update(ctx)
}

func (dd *dropdown) lacks(label string) error {
	if len(dd.offered) == 0 && !dd.isOpen() {
		return verdict.NoTargetf("%s shows no option %q when it is clicked", dd.field, label).
			WithHint("to type into it, use fill")
	}
	return noOption(dd.field, label, dd.offered)
}

func (dd *dropdown) open(ctx context.Context, label string) error {
	others, err := dd.Page.Find(ctx, dd.Query(spec.Target{Text: label}))
	if err != nil {
		return err
	}
	dd.bystanders = nil
	for _, other := range others {
		dd.bystanders = append(dd.bystanders, other.Handle)
	}
	field := dd.field
	if field.Point == nil || field.CoveredBy != "" {
		if field, err = dd.Await(ctx, dd.search); err != nil {
			return err
		}
	}
	if err := dd.Page.ClickOn(ctx, field); err != nil {
		return err
	}
	dd.opened = true
	return dd.update(ctx)
}

// options searches the field's own list, if it names one, and otherwise what has appeared since it was opened.
func (dd *dropdown) options(label string) Search {
	s := dd.Search(spec.Target{Role: "option", Text: label})
	s.isOption, s.Narrow = true, "open the list with click, and click the option with nth:"
	s.Look = func(ctx context.Context) ([]browser.Element, error) {
		if dd.field.List == 0 {
			if err := dd.update(ctx); err != nil {
				return nil, err
			}
		}
		q := browser.Query{Role: "option", Text: dd.Scope.Reveal(label)}
		if dd.field.List != 0 {
			q.In = &browser.Query{Handle: dd.field.List}
		}
		found, err := dd.Page.Find(ctx, q)
		if err == nil && len(found) == 0 {
			q.Role = ""
			found, err = dd.Page.Find(ctx, q)
		}
		return slices.DeleteFunc(found, func(e browser.Element) bool {
			isSearchBox := e.Field && !e.Checkable
			return e.Partial || isSearchBox || q.In == nil && slices.Contains(dd.bystanders, e.Handle)
		}), err
	}
	return s
}

// reveal gets an option drawn, if it can: by typing its words where the widget takes them, or by scrolling its list.
func (dd *dropdown) reveal(ctx context.Context, label string, options Search) error {
	shows := func() (bool, error) {
		found, err := options.All(ctx)
		return len(found) > 0, err
	}
	if there, err := shows(); there || err != nil {
		return err
	}
	if err := dd.noteOffered(ctx); err != nil {
		return err
	}
	focused, err := dd.Page.Focused(ctx)
	if err != nil {
		return err
	}
	if takesTyping(dd.field, focused) {
		listed := len(dd.offered) > 1 // one line is a message, such as "Type to search"
		if err := dd.replaceText(ctx, focused, label); err != nil {
			return err
		}
		// A search may be slow, or go by something other than the labels.
		if there, err := shows(); there || err != nil || !listed {
			return err
		}
		focused.Typed = true
		if err := dd.replaceText(ctx, focused, ""); err != nil {
			return err
		}
	}
	if err := dd.update(ctx); err != nil {
		return err
	}
	if dd.field.Expanded != nil && !dd.isOpen() {
		if err := dd.Page.Act(ctx, page.Press("ArrowDown")); err != nil {
			return err
		}
	}
	return dd.scrollUntil(ctx, shows)
}

// scrollUntil goes through a list that draws only the options in view, from its top.
func (dd *dropdown) scrollUntil(ctx context.Context, shows func() (bool, error)) error {
	deadline := time.Now().Add(dd.Timeout)
	for kind := browser.ListToTop; ; kind = browser.ListDown {
		if there, err := shows(); there || err != nil {
			return err
		}
		list, err := dd.list(ctx)
		if err != nil || list.Handle == 0 {
			return err
		}
		dd.addOffered(list)
		moved, err := dd.gesture(ctx, list, browser.Gesture{Kind: kind})
		if err != nil || !moved && kind == browser.ListDown {
			return err
		}
		if moved && time.Now().After(deadline) {
			return verdict.NoTargetf("the list of %s was not scrolled to its end within %v", dd.field, dd.Timeout).
				WithHint("give the step a longer timeout")
		}
	}
}

// list returns the field's open list, or the only one on the page, or no element.
func (dd *dropdown) list(ctx context.Context) (browser.Element, error) {
	q := browser.Query{Handle: dd.field.List}
	if q.Handle == 0 {
		q.Role = "listbox"
	}
	found, err := dd.Page.Find(ctx, q)
	if len(found) != 1 {
		return browser.Element{}, err
	}
	return found[0], nil
}

func (dd *dropdown) noteOffered(ctx context.Context) error {
	list, err := dd.list(ctx)
	dd.addOffered(list)
	return err
}

func (dd *dropdown) addOffered(list browser.Element) {
	const enough = 100 // more than a message shows
	for line := range strings.Lines(list.Text) {
		if line = strings.TrimSpace(line); len(dd.offered) < enough && !slices.Contains(dd.offered, line) {
			dd.offered = append(dd.offered, line)
		}
	}
}
