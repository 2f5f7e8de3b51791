package spec

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// A verb is a kind of step. This table drives reading, the schema and its descriptions.
type verb struct {
	args reflect.Type
	// acts is false for a step that leaves the page alone.
	acts bool
	doc  string
}

var verbs = map[string]verb{
	"goto":         {reflect.TypeFor[Goto](), true, "Open a path of the app, or a whole address."},
	"click":        {reflect.TypeFor[Click](), true, "Click an element."},
	"double_click": {reflect.TypeFor[Click](), true, "Double-click an element."},
	"hover":        {reflect.TypeFor[Pointing](), true, "Move the pointer onto an element."},
	"fill":         {reflect.TypeFor[Fill](), true, "Replace what fields hold."},
	"select":       {reflect.TypeFor[Fill](), true, "Choose options by their labels."},
	"check":        {reflect.TypeFor[Pointing](), true, "Check a checkbox, radio button or switch, unless it is checked."},
	"uncheck":      {reflect.TypeFor[Pointing](), true, "Clear a checkbox or switch, unless it is clear."},
	"type":         {reflect.TypeFor[Type](), true, "Type where the focus is."},
	"press":        {reflect.TypeFor[Press](), true, "Press keys."},
	"scroll":       {reflect.TypeFor[Scroll](), true, "Turn the mouse wheel."},
	"drag":         {reflect.TypeFor[Drag](), true, "Drag an element onto another."},
	"upload":       {reflect.TypeFor[Upload](), true, "Choose files for a file field."},
	"dialog":       {reflect.TypeFor[Dialog](), true, "Answer an alert, a confirm or a prompt."},
	"switch_to":    {reflect.TypeFor[SwitchTo](), true, "Bring a tab or a popup window forward."},
	"close_tab":    {reflect.TypeFor[CloseTab](), true, "Close a tab or a popup window."},
	"do":           {reflect.TypeFor[Do](), true, "A goal: the model does it once, and then it is replayed."},
	"script":       {reflect.TypeFor[Script](), true, "Run JavaScript in the page."},
	"clock":        {reflect.TypeFor[Clock](), true, "Move the page's time on."},
	"mock":         {reflect.TypeFor[Mock](), false, "Answer requests in the app's place, from here on."},
	"as":           {reflect.TypeFor[As](), false, "Go on in another user's browser."},
	"use":          {reflect.TypeFor[Use](), false, "Run the steps of a shared file."},
	"expect":       {reflect.TypeFor[Expect](), false, "Wait for something to hold, or fail."},
	"judge":        {reflect.TypeFor[Judge](), false, "Have the model judge a claim about the screen."},
	"save":         {reflect.TypeFor[Save](), false, "Keep a value from the page."},
	"http":         {reflect.TypeFor[HTTP](), false, "Send a request to seed, poll or check data."},
}

// A Step is one entry of a list of steps.
type Step struct {
	yamlfile.Position
	Common
	Verb string
	// Text is the step as it was written, on one line.
	Text string
	// Args still hold their ${NAME}s. Bind fills them in.
	Args Args
	// Recording is the file of a do or judge step's recording, and Nth counts the earlier steps of the same words in it.
	Recording string
	Nth       int

	body *yamlfile.Node // a map of all its keys; nil in a step that a program made
}

// NewStep returns a step that a program has made. Its texts stand as they are: only secrets go by name in them.
func NewStep(verb, text string, args Args) (*Step, error) {
	if verbs[verb].args != reflect.TypeOf(args) {
		return nil, fmt.Errorf("%s does not take a %T", verb, args)
	}
	if err := args.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", verb, err)
	}
	return &Step{Verb: verb, Text: text, Args: args}, nil
}

// Acts reports whether the step does something to the page.
func (s *Step) Acts() bool { return verbs[s.Verb].acts }

// UsesPage reports whether the step works something that it must first find on the page.
func (s *Step) UsesPage() bool {
	switch s.Args.(type) {
	case Click, Pointing, Fill, Drag, Upload, Do:
		return true
	}
	return false
}

var reloadKey = regexp.MustCompile(`(?i)^(.*\+)?f5$|^(control|ctrl|meta|cmd|command)\+(shift\+)?r$`)

// Revisits reports whether the step loads a page anew or lets time pass, after which a test rightly expects what it saw before.
func (s *Step) Revisits() bool {
	press, presses := s.Args.(Press)
	return s.Verb == "goto" || s.Verb == "clock" || presses && slices.ContainsFunc(press.Keys, reloadKey.MatchString)
}

// Checks reports whether the step can find fault with the app.
func (s *Step) Checks() bool {
	switch args := s.Args.(type) {
	case HTTP:
		return args.Status != "" || args.Contains != "" || args.Matches != nil
	case Script:
		return args.Equals != nil
	}
	return s.Verb == "expect" || s.Verb == "judge"
}

// Path returns where a file is that the step names.
func (s *Step) Path(name string) string { return besideFile(s.File, name) }

// Words are the text of a do or judge step, by which its recording is known.
func (s *Step) Words() string {
	switch args := s.Args.(type) {
	case Do:
		return strings.Join(strings.Fields(args.Goal), " ")
	case Judge:
		return strings.Join(strings.Fields(args.Claim), " ")
	}
	return ""
}

// Bind returns the arguments with every text passed through expand.
func (s *Step) Bind(expand func(string) (string, error)) (Args, error) {
	if s.body == nil {
		return s.Args, nil
	}
	body, err := mapTexts(s.body, expand)
	if err != nil {
		return nil, err
	}
	return s.decode(body)
}

func (s *Step) decode(body *yamlfile.Node) (Args, error) {
	target := reflect.New(verbs[s.Verb].args)
	if err := body.Decode(target.Interface()); err != nil {
		return nil, err
	}
	args := target.Elem().Interface().(Args)
	err := args.check()
	if _, placed := errors.AsType[*yamlfile.Error](err); placed || err == nil {
		return args, err
	}
	at := s.Position
	if f, ok := errors.AsType[fault](err); ok {
		if i := slices.IndexFunc(body.Pairs, func(p yamlfile.Pair) bool { return yamlfile.SameKey(p.Key.Text) == f.key }); i >= 0 {
			at = body.Pairs[i].Value.Position
		}
	}
	return nil, at.Errorf("%s: %v", s.Verb, err)
}

// readStep reads a map of one verb and its options. They may stand beside the verb, or inside its value.
func readStep(n *yamlfile.Node) (*Step, error) {
	at, err := findVerb(n)
	if err != nil {
		return nil, err
	}
	key, value := n.Pairs[at].Key, n.Pairs[at].Value
	s := &Step{Position: key.Position, Verb: yamlfile.SameKey(key.Text)}
	args := verbs[s.Verb].args
	pairs := []yamlfile.Pair{{Key: &yamlfile.Node{Position: key.Position, Kind: yamlfile.Scalar, Text: shortKey(args)}, Value: value}}
	if value.Kind == yamlfile.Map && args != reflect.TypeFor[Fill]() {
		pairs = value.Pairs
	}
	siblings := slices.Delete(slices.Clone(n.Pairs), at, at+1)
	s.Text = spell(value, true)
	if len(siblings) > 0 {
		s.Text += ", " + spell(&yamlfile.Node{Kind: yamlfile.Map, Pairs: siblings}, true)
	}
	common := &yamlfile.Node{Position: s.Position, Kind: yamlfile.Map}
	s.body = &yamlfile.Node{Position: s.Position, Kind: yamlfile.Map}
	own, shared := keysOf(args), keysOf(reflect.TypeFor[Common]())
	for _, pair := range slices.Concat(pairs, siblings) {
		switch name := yamlfile.SameKey(pair.Key.Text); {
		case slices.Contains(shared, name):
			common.Pairs = append(common.Pairs, pair)
		case slices.Contains(own, name):
			s.body.Pairs = append(s.body.Pairs, pair)
		case verbs[name].args != nil:
			return nil, pair.Key.Errorf("%s and %s are two steps: start each with a dash", s.Verb, name)
		case value.Kind == yamlfile.Null && args == reflect.TypeFor[Fill]():
			return nil, pair.Key.Errorf("indent %.60q further than %s, to make it one of its fields", pair.Key.Text, s.Verb)
		default:
			return nil, pair.Key.Errorf("%s has no key %.60q: %s", s.Verb, pair.Key.Text, yamlfile.Hint(name, slices.Concat(own, shared)))
		}
	}
	if err := common.Decode(&s.Common); err != nil {
		return nil, err
	}
	if s.Args, err = s.decode(s.body); err != nil {
		return nil, err
	}
	return s, s.check()
}

// checkingKeys are those by which a step other than expect checks something.
var checkingKeys = []string{"says", "contains", "matches", "status"}

func (s *Step) check() error {
	for _, pair := range s.body.Pairs {
		if pair.Value.Kind == yamlfile.Null && (s.Verb == "expect" || slices.Contains(checkingKeys, yamlfile.SameKey(pair.Key.Text))) {
			return pair.Key.Errorf(`%s has no value, so it would check nothing: write "" for empty text, and put quotes around text that starts with #`, pair.Key.Text)
		}
	}
	if s.Optional && (!s.Acts() || slices.Contains([]string{"do", "script", "clock"}, s.Verb)) {
		return s.Errorf("%s cannot be optional: only an exact step that acts on a target can", s.Verb)
	}
	if fill, ok := s.Args.(Fill); ok && s.Verb == "fill" && slices.ContainsFunc(fill.Entries(), func(e Entry) bool { return len(e.Values) != 1 }) {
		return s.Errorf("fill gives each field one value: put quotes around text in [brackets], or use select for a list of options")
	}
	return nil
}

// findVerb returns the place of the step's verb. Where a key is both a verb and an option, as save is, the other verb wins.
func findVerb(n *yamlfile.Node) (int, error) {
	if hint, ok := otherTools[yamlfile.SameKey(n.Text)]; ok {
		return 0, n.Errorf("unknown step %.60q: %s", n.Text, hint)
	} else if len(n.Pairs) == 0 {
		return 0, n.Errorf("a step is a verb, a colon, a space and a value, such as `click: Sign in`")
	}
	at := -1
	for i, pair := range n.Pairs {
		if name := yamlfile.SameKey(pair.Key.Text); verbs[name].args != nil && (at < 0 || (name == "http" || name == "script") && yamlfile.SameKey(n.Pairs[at].Key.Text) == "save") {
			at = i
		}
	}
	if at >= 0 {
		return at, nil
	}
	key := n.Pairs[0].Key
	hint := yamlfile.Hint(yamlfile.SameKey(key.Text), slices.Sorted(maps.Keys(verbs)))
	if other, ok := otherTools[strings.ReplaceAll(yamlfile.SameKey(key.Text), "_", "")]; ok {
		hint = other
	}
	return 0, key.Errorf("unknown step %.60q: %s", key.Text, hint)
}

// otherTools answers the words that people bring from other test runners.
var otherTools = map[string]string{
	"visit": "write goto", "open": "write goto", "navigate": "write goto", "tap": "write click", "tapon": "write click",
	"dblclick": "write double_click", "assert": "write expect", "assertvisible": "write expect", "inputtext": "write fill or type",
	"reload": "write press: F5", "refresh": "write press: F5", "back": "write press: Alt+Left", "goback": "write press: Alt+Left", "forward": "write press: Alt+Right",
	"evaluate": "write script", "eval": "write script", "route": "write mock", "intercept": "write mock",
	"include": "write use", "runflow": "write use",
	"wait": "steps wait by themselves: expect what you are waiting for", "sleep": "steps wait by themselves: expect what you are waiting for",
}

// fieldsOf lists a struct's keys, with those of the structs that it inlines.
func fieldsOf(t reflect.Type) (fields []reflect.StructField) {
	for field := range t.Fields() {
		if tag := field.Tag.Get("yaml"); tag == ",inline" {
			fields = append(fields, fieldsOf(field.Type)...)
		} else if tag != "" {
			fields = append(fields, field)
		}
	}
	return fields
}

func keyOf(field reflect.StructField) string {
	return strings.TrimSuffix(field.Tag.Get("yaml"), ",short")
}

func keysOf(t reflect.Type) (keys []string) {
	for _, field := range fieldsOf(t) {
		keys = append(keys, keyOf(field))
	}
	return keys
}

// shortField returns the field that a value given alone goes to.
func shortField(t reflect.Type) (reflect.StructField, bool) {
	for _, field := range fieldsOf(t) {
		if strings.HasSuffix(field.Tag.Get("yaml"), ",short") {
			return field, true
		}
	}
	return reflect.StructField{}, false
}

func shortKey(t reflect.Type) string {
	field, _ := shortField(t)
	return keyOf(field)
}

// mapTexts returns a copy of the tree with every key and scalar changed.
func mapTexts(n *yamlfile.Node, change func(string) (string, error)) (_ *yamlfile.Node, err error) {
	changed := *n
	if changed.Text, err = change(n.Text); err != nil {
		return nil, n.Errorf("%v", err)
	}
	changed.Items, changed.Pairs = slices.Clone(n.Items), slices.Clone(n.Pairs)
	children := make([]**yamlfile.Node, 0, len(n.Items)+2*len(n.Pairs))
	for i := range changed.Items {
		children = append(children, &changed.Items[i])
	}
	for i := range changed.Pairs {
		children = append(children, &changed.Pairs[i].Key, &changed.Pairs[i].Value)
	}
	for _, child := range children {
		if *child, err = mapTexts(*child, change); err != nil {
			return nil, err
		}
	}
	return &changed, nil
}

// spell writes a node on one line, without its outer brackets if it is bare.
func spell(n *yamlfile.Node, bare bool) string {
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, spell(item, false))
	}
	for _, pair := range n.Pairs {
		parts = append(parts, pair.Key.Text+": "+spell(pair.Value, false))
	}
	if n.Kind == yamlfile.Scalar && n.Text == "" {
		return `""`
	}
	text := strings.Join(parts, ", ") + strings.Join(strings.Fields(n.Text), " ")
	if brackets, ok := map[yamlfile.Kind]string{yamlfile.List: "[%s]", yamlfile.Map: "{%s}"}[n.Kind]; ok && !bare {
		return fmt.Sprintf(brackets, text)
	}
	return text
}
