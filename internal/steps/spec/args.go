package spec

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// Args are what a step is given. Each verb has its own type.
type Args interface {
	// check reports what the types of the fields cannot.
	check() error
}

// Common is what every step may have.
type Common struct {
	Optional bool          `yaml:"optional" doc:"Go on if the step's target does not turn up, as for a cookie banner."`
	Timeout  time.Duration `yaml:"timeout" doc:"How long the step waits, such as 30s."`
}

// A fault is an error in the value of one key.
type fault struct {
	key string
	error
}

func need(value, what string) error {
	if strings.TrimSpace(value) == "" {
		return errors.New(what + " is missing")
	}
	return nil
}

func oneOf(key, value string, choices ...string) error {
	if slices.Contains(choices, strings.ToLower(value)) {
		return nil
	}
	return fault{key, fmt.Errorf("unknown %s %.60q: %s", key, value, yamlfile.Hint(value, choices))}
}

func checkPattern(key, pattern string) error {
	if _, err := regexp.Compile(pattern); err != nil {
		return fault{key, fmt.Errorf("the pattern is not a regular expression: %w", err)}
	}
	return nil
}

// Goto opens an address.
type Goto struct {
	URL string `yaml:"url,short" doc:"A path of the app, or a whole address."`
}

func (g Goto) check() error {
	if scheme, _, found := strings.Cut(g.URL, ":"); found && regexp.MustCompile(`^(?i)(file|javascript|data|chrome|ftp)$`).MatchString(scheme) {
		return errors.New("only http and https addresses can be opened")
	}
	return need(g.URL, "the address")
}

// Pointing is a step that takes only a target.
type Pointing struct {
	Target `yaml:",inline"`
}

// Click presses an element.
type Click struct {
	Target `yaml:",inline"`
	Button string   `yaml:"button" enum:"left,right,middle" doc:"The mouse button."`
	Hold   []string `yaml:"hold" doc:"Keys to hold, such as Shift."`
}

func (c Click) check() error {
	if _, err := actions.ParseKeys(c.Hold); err != nil && len(c.Hold) > 0 {
		return fault{"hold", err}
	}
	if c.Button != "" {
		return cmp.Or(oneOf("button", c.Button, "left", "right", "middle"), c.Target.check())
	}
	return c.Target.check()
}

// Fill gives fields their values. It serves select too.
type Fill struct {
	Values *yamlfile.Node `yaml:"values,short" doc:"Each field's label with its value; or one value, if into names the field."`
	Into   *Target        `yaml:"into" doc:"The field, when its label is not enough."`
	In     *Target        `yaml:"in" doc:"The row, card or dialog that holds the fields: some of its text, or any target."`
	Nth    Nth            `yaml:"nth" doc:"Which of several such fields: a number from 1, first or last."`
}

// FillOne gives one field a value.
func FillOne(field Target, value string) Fill {
	return Fill{Into: &field, Values: &yamlfile.Node{Kind: yamlfile.Scalar, Text: value}}
}

// An Entry is a field and what to put in it. Only a select of several options takes more than one value.
type Entry struct {
	Field  Target
	Values []string
}

// Entries lists the fields in the file's order.
func (f Fill) Entries() (entries []Entry) {
	texts := func(n *yamlfile.Node) (all []string) {
		for _, item := range n.AsList() {
			all = append(all, item.Text)
		}
		return all
	}
	if f.Into != nil {
		field := *f.Into
		field.In, field.Nth = cmp.Or(field.In, f.In), cmp.Or(field.Nth, f.Nth)
		return []Entry{{field, texts(f.Values)}}
	}
	for _, pair := range f.Values.Pairs {
		entries = append(entries, Entry{Target{Text: pair.Key.Text, In: f.In, Nth: f.Nth}, texts(pair.Value)})
	}
	return entries
}

func (f Fill) check() error {
	if f.Values == nil || (f.Into == nil) != (len(f.Values.Pairs) > 0) {
		return errors.New("give each field's label with its value, such as {Email: ada@example.test}, or one value and `into:`")
	}
	for _, pair := range f.Values.Pairs {
		if pair.Value.Kind == yamlfile.Null {
			return pair.Key.Errorf(`%.60q has no value: write "" to empty it, and put quotes around a value that starts with #`, pair.Key.Text)
		}
		for _, value := range pair.Value.AsList() {
			if err := value.Want(yamlfile.Scalar); err != nil {
				return err
			}
		}
	}
	for _, entry := range f.Entries() {
		if err := entry.Field.check(); err != nil {
			return err
		}
	}
	return nil
}

// Type sends text to whatever has the focus.
type Type struct {
	Text string `yaml:"text,short" doc:"What to type."`
}

func (t Type) check() error {
	if t.Text == "" {
		return errors.New("the text is missing")
	}
	return nil
}

// Press sends keys.
type Press struct {
	Keys []string `yaml:"keys,short" doc:"A key or a chord such as Control+A, or a list of them to press in turn."`
	Into *Target  `yaml:"into" doc:"A field to click first."`
}

func (p Press) check() error {
	for _, chord := range p.Keys {
		if _, err := actions.ParseKeys([]string{chord}); err != nil && !placeholder.In(chord) {
			return err
		}
	}
	if len(p.Keys) == 0 {
		return errors.New("the key is missing")
	}
	return checkTargets(p.Into)
}

// Scroll turns the wheel.
type Scroll struct {
	Direction string  `yaml:"direction,short" enum:"down,up,left,right,top,bottom" doc:"Which way."`
	To        *Target `yaml:"to" doc:"An element to scroll to, which need not be loaded yet."`
	Over      *Target `yaml:"over" doc:"What the pointer is over. By default the middle of the page."`
	By        int     `yaml:"by" doc:"How many pixels. By default most of a screen."`
}

func (s Scroll) check() error {
	if s.To != nil && s.Direction == "" {
		return checkTargets(s.To, s.Over)
	}
	if err := oneOf("direction", s.Direction, "down", "up", "left", "right", "top", "bottom"); err != nil {
		return fmt.Errorf("%w (to scroll to an element, write {to: its words})", err)
	}
	return checkTargets(s.To, s.Over)
}

// Drag moves one element onto another.
type Drag struct {
	Target `yaml:",inline"`
	To     *Target `yaml:"to" doc:"Where to drop it."`
}

func (d Drag) check() error {
	if d.To == nil {
		return errors.New("`to:` is missing: say where to drop it")
	}
	return checkTargets(&d.Target, d.To)
}

// Upload chooses files.
type Upload struct {
	Files []string `yaml:"files,short" doc:"Files under --files, or else under the test's folder."`
	To    *Target  `yaml:"to" doc:"The field or button that opens the file chooser. By default the page's only file field."`
}

func (u Upload) check() error {
	return cmp.Or(need(strings.Join(u.Files, ""), "the file's name"), checkTargets(u.To))
}

// Dialog answers an alert, a confirm or a prompt.
type Dialog struct {
	Answer  string  `yaml:"answer,short" enum:"accept,dismiss" doc:"Which button to press."`
	Says    string  `yaml:"says" doc:"Text that its message must hold, as whole words."`
	Partial *bool   `yaml:"partial" doc:"Whether text that is only part of a word or number counts."`
	Reply   *string `yaml:"reply" doc:"What to type into a prompt."`
}

func (d Dialog) check() error { return oneOf("answer", d.Answer, "accept", "dismiss") }

// SwitchTo brings a tab or a popup window forward.
type SwitchTo struct {
	Tab string `yaml:"tab,short" doc:"Its title, its path, its number from 1, or the word popup for the newest."`
}

func (s SwitchTo) check() error { return need(s.Tab, "the tab") }

// CloseTab closes a tab.
type CloseTab struct {
	SwitchTo `yaml:",inline"`
}

// As goes on as another user.
type As struct {
	User string `yaml:"user,short" doc:"A name under users, or guest for somebody who is not signed in."`
}

func (a As) check() error { return need(a.User, "the user's name") }

// Use runs the steps of a shared file.
type Use struct {
	File string            `yaml:"file,short" doc:"The file, from this file's folder."`
	With map[string]string `yaml:"with" doc:"The values of its params."`
}

func (u Use) check() error { return need(u.File, "the file's name") }

// Do is a goal for the model.
type Do struct {
	Goal   string `yaml:"goal,short" doc:"What to do, in words."`
	Writes Writes `yaml:"writes" doc:"Routes that are checked less strictly in this step."`
}

func (d Do) check() error { return cmp.Or(need(d.Goal, "the goal"), d.Writes.check()) }

// Picture says which pixels count.
type Picture struct {
	Region *Target  `yaml:"region" doc:"The element to look at. By default the whole screen."`
	Mask   []Target `yaml:"mask" doc:"Elements to leave out, such as a clock."`
}

func (p Picture) check() error {
	err := checkTargets(p.Region)
	for _, mask := range p.Mask {
		err = cmp.Or(err, mask.check())
	}
	return err
}

// Judge asks the model for a verdict.
type Judge struct {
	Claim   string `yaml:"claim,short" doc:"What must be true of the screen, in words."`
	Picture `yaml:",inline"`
}

func (j Judge) check() error { return cmp.Or(need(j.Claim, "the claim"), j.Picture.check()) }

// Save keeps a value from the page.
type Save struct {
	Name    string  `yaml:"name,short" doc:"The name under which later steps use it."`
	From    *Target `yaml:"from" doc:"The element whose text or value it is. By default the page's text."`
	FromURL bool    `yaml:"from_url" doc:"Take it from the page's address."`
	Pattern string  `yaml:"pattern" doc:"A regular expression. Its first group, or else its whole match, is kept."`
}

func (s Save) check() error {
	if s.From == nil && !s.FromURL && s.Pattern == "" {
		return errors.New("say what to save: give from, from_url or pattern")
	}
	return cmp.Or(checkTargets(s.From), checkPattern("pattern", s.Pattern))
}
