// Package spec reads test files, and finds their faults before anything runs.
package spec

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

const (
	// SuiteFile holds what the tests in its folder, and below, share.
	SuiteFile = "pillion.suite.yaml"
	// Guest is the user who never signs in.
	Guest = "guest"
	// Download is the name of the last file that was downloaded, unless a test gives it a value of its own.
	Download = "download"
	// MaxRetries is the most that a test may be tried again.
	MaxRetries = 20
)

// shared is what both a test and its suite file may set.
type shared struct {
	Secrets         []*yamlfile.Node `yaml:"secrets" as:"texts" doc:"Environment variables that are typed as ${NAME} and never shown."`
	Vars            *yamlfile.Node   `yaml:"vars" as:"values" doc:"Values that steps use as ${name}."`
	Users           *yamlfile.Node   `yaml:"users" as:"users" doc:"The steps by which each user signs in."`
	Timeout         time.Duration    `yaml:"timeout" doc:"How long the test may take, such as 2m."`
	StepTimeout     time.Duration    `yaml:"step_timeout" doc:"How long each step waits. By default 10s."`
	Retries         *int             `yaml:"retries" doc:"How often to try again after a failure."`
	AllowExceptions []string         `yaml:"allow_exceptions" doc:"Uncaught page errors that do not fail the test: some of their text, or true for all."`
	Writes          Writes           `yaml:"writes" doc:"Routes that are checked less strictly."`
	Surroundings    surroundings     `yaml:",inline"`
}

type testFile struct {
	Name        string         `yaml:"name" doc:"What reports call the test. By default its file's name."`
	Description string         `yaml:"description" doc:"For those who read the file."`
	Tags        []string       `yaml:"tags" doc:"Words that --tag selects it by."`
	URL         *yamlfile.Node `yaml:"url" as:"text" doc:"Where it starts: a path of the app, or a whole address."`
	As          *yamlfile.Node `yaml:"as" as:"text" doc:"The user who is signed in at the start."`
	Lock        []string       `yaml:"lock" doc:"Tests that name the same lock never run at the same time."`
	Skip        string         `yaml:"skip" doc:"Why the test is not run for now."`
	Each        *yamlfile.Node `yaml:"each" as:"rows" doc:"A test for each row, whose values are ${name}: a list, or a .csv or .json file."`
	Shared      shared         `yaml:",inline"`
	Before      *yamlfile.Node `yaml:"before" as:"steps" doc:"Steps that run first."`
	Steps       *yamlfile.Node `yaml:"steps" as:"steps" doc:"What to do and expect."`
	After       *yamlfile.Node `yaml:"after" as:"steps" doc:"Steps that run last, whatever happened."`
}

// A Test is a test file, with its suite's settings and its shared steps written out.
type Test struct {
	File, Name, URL, As, Skip string
	Tags, Locks               []string
	Secrets                   []Secret
	Vars                      []Var
	Users                     map[string]*User
	Timeout, StepTimeout      time.Duration
	Retries                   *int
	Display                   actions.Size
	Emulation                 Emulation
	Cookies, LocalStorage     []Stored
	// Clock is a template for when the page's time starts.
	Clock                string
	AllowExceptions      []string
	Writes               Writes
	Before, Steps, After []*Step
}

// A Secret is the name of one, where the file asks for it.
type Secret struct {
	yamlfile.Position
	Name string
}

// A Var is a name for a template.
type Var struct{ Name, Template string }

// A User is somebody who signs in.
type User struct {
	Name string
	// File is where the steps are written.
	File  string
	Steps []*Step
}

// AllSteps lists every step that the test may run, sign-ins too.
func (t *Test) AllSteps() []*Step {
	steps := slices.Concat(t.Before, t.Steps, t.After)
	for _, user := range t.Users {
		steps = append(steps, user.Steps...)
	}
	return steps
}

// World is what tests may use without declaring it.
type World struct {
	// Names are the variables, such as the named origins.
	Names, Secrets []string
}

// A Loader reads tests. It reads each shared file once.
type Loader struct {
	World World
	// Opened, if set, is told of each file before it is read, whether or not that works.
	Opened func(path string)
	files  map[string]*yamlfile.Node
}

var testName = regexp.MustCompile(`(?i)(\.test)?\.ya?ml$`)

// Stem is a test file's path without .test.yaml. Its recording and baselines are named after it.
func Stem(file string) string { return testName.ReplaceAllString(file, "") }

// Load reads and checks a file's test, or with each its tests. The error joins every fault that was found.
func (l *Loader) Load(path string) ([]*Test, error) {
	l.opened(path)
	node, err := readComposed(path)
	if err != nil {
		return nil, err
	}
	return l.buildEach(path, node, true)
}

func (l *Loader) opened(path string) {
	if l.Opened != nil {
		l.Opened(path)
	}
}

// readComposed reads a file with its accents as a keyboard types them, whichever way they were saved.
func readComposed(path string) (*yamlfile.Node, error) {
	node, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	size := 0
	return mapTexts(node, func(text string) (string, error) {
		if size += len(text); size > maxBytes {
			return "", fmt.Errorf("with its aliases written out, the file is larger than %d MB", maxBytes>>20)
		}
		return norm.NFC.String(text), nil
	})
}

func (l *Loader) build(path string, node *yamlfile.Node, own row, whole bool) (*Test, error) {
	if node.Kind != yamlfile.Map {
		return nil, node.Errorf("a test is keys with values: put its steps under `steps:`")
	}
	var file testFile
	if err := node.Decode(&file); err != nil {
		return nil, err
	}
	t := &Test{
		File: path, Name: cmp.Or(strings.Join(strings.Fields(file.Name), " "), filepath.Base(Stem(path))),
		Tags: file.Tags, Locks: file.Lock, Skip: file.Skip, Users: map[string]*User{},
	}
	if skips, err := yamlfile.ParseBool(t.Skip); err == nil && !skips {
		t.Skip = ""
	}
	r := l.newReader(t)
	if suite, err := l.suiteOf(path); err != nil {
		return nil, err
	} else if suite != nil {
		var settings shared
		if err := suite.Decode(&settings); err != nil {
			return nil, err
		}
		r.share(settings, suite)
	}
	r.share(file.Shared, node)
	r.defineRow(own, node)
	if file.URL != nil {
		t.URL = r.template(file.URL)
	}
	if file.As != nil {
		t.As = r.user(file.As.Text, file.As.Position)
	}
	t.Before, t.Steps, t.After = r.steps(file.Before), r.steps(file.Steps), r.steps(file.After)
	stem := Stem(path)
	if own.key != "" {
		stem += ".row-" + own.key
	}
	number(stem+".recording.json", slices.Concat(t.Before, t.Steps, t.After))
	if whole && len(r.faults) == 0 && !slices.ContainsFunc(t.Steps, (*Step).Checks) {
		r.fail(cmp.Or(file.Steps, node).Errorf("this test checks nothing, so it could never find a fault: add an expect or a judge to its steps"))
	}
	return t, errors.Join(r.faults...)
}

// suiteOf finds the nearest suite file, looking up from a test as far as the root of its repository.
func (l *Loader) suiteOf(test string) (*yamlfile.Node, error) {
	for dir := filepath.Dir(test); ; dir = filepath.Join(dir, "..") {
		for _, name := range []string{SuiteFile, strings.TrimSuffix(SuiteFile, "aml") + "ml"} {
			if path := filepath.Join(dir, name); exists(path) {
				return l.read(path)
			}
		}
		if whole, err := filepath.Abs(dir); err != nil || whole == filepath.Dir(whole) || exists(filepath.Join(dir, ".git")) {
			return nil, err
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (l *Loader) read(path string) (node *yamlfile.Node, err error) {
	if node = l.files[path]; node != nil {
		return node, nil
	}
	l.opened(path)
	if node, err = readComposed(path); err == nil {
		if l.files == nil {
			l.files = map[string]*yamlfile.Node{}
		}
		l.files[path] = node
	}
	return node, err
}

// share adds a suite's or a test's settings to those that came before.
func (r *reader) share(s shared, file *yamlfile.Node) {
	t := r.test
	t.Timeout, t.StepTimeout, t.Retries = cmp.Or(s.Timeout, t.Timeout), cmp.Or(s.StepTimeout, t.StepTimeout), cmp.Or(s.Retries, t.Retries)
	t.AllowExceptions, t.Writes = append(t.AllowExceptions, s.AllowExceptions...), t.Writes.With(s.Writes)
	if err := s.Writes.check(); err != nil {
		r.fail(file.Errorf("%v", err))
	}
	if s.Retries != nil && (*s.Retries < 0 || *s.Retries > MaxRetries) {
		r.fail(file.Errorf("retries must be from 0 to %d", MaxRetries))
	}
	for _, name := range s.Secrets {
		if err := new(secret.Set).Add(secret.Secret{Name: name.Text, Value: "any value"}); err != nil {
			r.fail(name.Errorf("%v", err))
		}
		t.Secrets, r.secrets = append(t.Secrets, Secret{name.Position, name.Text}), append(r.secrets, name.Text)
	}
	for _, pair := range r.pairs(s.Vars) {
		t.Vars = append(t.Vars, Var{pair.Key.Text, r.template(pair.Value)})
		r.define(pair.Key.Text, pair.Key.Position)
	}
	r.surround(s.Surroundings, file)
	for _, pair := range r.pairs(s.Users) {
		r.addUser(pair)
	}
}

func (r *reader) addUser(pair yamlfile.Pair) {
	user := &User{Name: pair.Key.Text, File: pair.Key.File}
	if err := vars.CheckName(user.Name); err != nil || user.Name == Guest {
		r.fail(pair.Key.Errorf("name a user with letters, digits, _ and -, and not %s", Guest))
		return
	}
	before := len(r.defined)
	user.Steps = r.steps(pair.Value)
	for _, name := range r.defined[before:] { // what a sign-in saves is not there when it is reused
		delete(r.known, name)
	}
	for _, step := range user.Steps {
		if step.Verb == "as" {
			r.fail(step.Errorf("a sign-in cannot switch to another user"))
		}
	}
	number(Stem(user.File)+"."+user.Name+".recording.json", user.Steps)
	r.test.Users[user.Name] = user
}

// number says where each do and judge step is recorded.
func number(file string, steps []*Step) {
	seen := map[[2]string]int{}
	for _, step := range steps {
		if key := [2]string{step.Verb, step.Words()}; key[1] != "" {
			step.Recording, step.Nth = file, seen[key]
			seen[key]++
		}
	}
}
