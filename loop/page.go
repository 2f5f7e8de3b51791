package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/pillion-dev/pillion/actions"
)

// A Page is a [Computer] that can also be read as text, and pointed at by reference.
// Its errors go to the model, and do not end the run.
type Page interface {
	Outline(ctx context.Context) ([]PageLine, error)
	Text(ctx context.Context) (string, error)
	// Reach scrolls to the element of a line's Ref, and returns where to click it.
	Reach(ctx context.Context, ref string) (actions.Point, error)
	// Tabs lists them in the order of Ctrl+Tab.
	Tabs(ctx context.Context) ([]Tab, error)
}

// A PageLine is a line of a page's outline, such as: button "Search".
type PageLine struct {
	Depth int
	Text  string
	// Ref is set for a control, and stays the same for as long as that is on the page.
	Ref    string
	InView bool
}

// A Tab is one of the browser's. A call names it by its place among them, from 1.
type Tab struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Front bool   `json:"front,omitempty"`
	// New marks one that the call opened.
	New bool `json:"new,omitempty"`
}

// A PageUse is the part of a computer call that needs a [Page].
type PageUse struct {
	// Tab, if set, is brought to the front first.
	Tab string
	// Ref names the element at which the call's actions happen, or whose part of the outline is read.
	Ref string
	// OutOfView and OnlyControls widen and narrow an outline, and Depth, if set, is how many of its levels to read.
	OutOfView, OnlyControls bool
	Depth                   int
	// Query, if set, keeps the lines that fit these words best.
	Query string
}

// The answers that only a [Page] can give.
const (
	WantOutline Want = "outline"
	WantText    Want = "text"
	WantTabs    Want = "tabs"
)

// words says for people what the call does beyond its actions.
func (u *PageUse) words(wants Want) (words []string) {
	if u == nil {
		return nil
	}
	for _, word := range [][2]string{{"in tab", u.Tab}, {"at", u.Ref}, {"find", u.Query}} {
		if word[1] != "" {
			words = append(words, fmt.Sprintf("%s %.200q", word[0], word[1]))
		}
	}
	if u.Query == "" && (wants == WantOutline || wants == WantText || wants == WantTabs) {
		words = append(words, "read the "+string(wants))
	}
	return words
}

var errNoPage = errors.New("this browser cannot be read as text: work from screenshots")

// actOnPage runs a computer call that needs a [Page]. All that it does to the page but scrolling
// is ordinary actions, so that it is traced, recorded and replayed like any other.
func (c *Conversation) actOnPage(ctx context.Context, s *slot) error {
	page, ok := c.env.Computer.(Page)
	if !ok {
		return c.failOnPage(ctx, s, errNoPage)
	}
	before, err := c.bringForward(ctx, page, s.Call.Page.Tab)
	if err != nil {
		return c.failOnPage(ctx, s, err)
	}
	if s.Call.Wants == WantOutline || s.Call.Wants == WantText {
		text, err := read(ctx, page, s.Call)
		if err != nil {
			return c.failOnPage(ctx, s, err)
		}
		c.mustCall = false
		c.finish(s, CallOK, TextOutput(text))
		return nil
	}
	if ref := s.Call.Page.Ref; ref != "" {
		at, err := page.Reach(ctx, ref)
		if err != nil {
			return c.failOnPage(ctx, s, err)
		}
		s.Call.Actions = slices.Clone(s.Call.Actions)
		for i := range s.Call.Actions {
			s.Call.Actions[i].At, s.Call.Actions[i].AtPointer = &at, false
		}
	}
	if err := c.act(ctx, s); err != nil || s.Call.Wants != WantTabs || s.Result.Status != CallOK {
		return err
	}
	s.Result.Tabs = c.listTabs(ctx, page, len(before))
	return ctx.Err()
}

// failOnPage answers as for an action that could not be read, with a screenshot if one is wanted.
func (c *Conversation) failOnPage(ctx context.Context, s *slot, cause error) error {
	s.Call.Actions, s.Call.Invalid = nil, cause.Error()
	return c.act(ctx, s)
}

// bringForward switches to a tab, if one is named, and returns the tabs as they were.
func (c *Conversation) bringForward(ctx context.Context, page Page, name string) ([]Tab, error) {
	tabs, err := page.Tabs(ctx)
	if err != nil || name == "" {
		return tabs, err
	}
	place, _ := strconv.Atoi(name) // no tab has the place 0
	if place < 1 || place > len(tabs) {
		return nil, fmt.Errorf("there is no tab %.40q: they go by their places, from 1 to %d", name, len(tabs))
	}
	front := slices.IndexFunc(tabs, func(tab Tab) bool { return tab.Front })
	presses := (place - 1 - front + len(tabs)) % len(tabs)
	if presses == 0 {
		return tabs, nil
	}
	seen, err := c.observe(ctx, slices.Repeat([]actions.Action{{Kind: actions.Keypress, Keys: []string{"Control", "Tab"}}}, presses))
	if err == nil && seen.Failure != nil {
		err = errors.New(seen.Failure.Message)
	}
	return tabs, err
}

// listTabs returns nil if they cannot be had, and the call's result then stands as it is.
func (c *Conversation) listTabs(ctx context.Context, page Page, countBefore int) []Tab {
	tabs, _ := page.Tabs(ctx)
	for i, tab := range tabs {
		tabs[i].URL, tabs[i].Title = c.sanitize.text(tab.URL), c.sanitize.text(tab.Title)
		tabs[i].New = tab.Front && len(tabs) > countBefore
	}
	return tabs
}
