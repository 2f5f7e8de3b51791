package effect_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/traffic"
)

var app = traffic.App{Start: "http://app:3000/", Origins: map[string]string{"api": "https://api.example.test"}}

// A stage plays a script, a line for each thing that happens in one run of a step:
//
//	goal WORDS
//	page /path: a line; # a heading; - a row, its second line; ! an alert; * a toast; [name=value]; [name=value invalid] or hidden
//	           a line of a row may be >a button, _struck out, or a text under a column; -- is a row of another look, and - # one with a heading; @ puts a line in a dialog; [name=on], [name=off] and [name=label|value] are choices
//	flip name, confirm, download name                  press a box, or a button in a dialog; the page saves a file
//	press a row, its second line|attribute=value …     a button in that row
//	choose an option|attribute=value …
//	click                                              a button in no row
//	button words                                       the same, with these words on it
//	type name=text                                     into a field; tick name and select name=label|value likewise
//	METHOD /path STATUS|body|answer|Header: value      with ~ in front if a clock sent it, and ^ if a timer of the step's did
//	socket /path                                       where later frames go
//	SEND frame, RECV frame, STORE key|value|old, PUTDB key|value, DELDB key
type stage struct {
	effect.Sample
	events browser.Events
	now    time.Time
	socket string
}

func play(script string) effect.Sample {
	s := &stage{now: time.Unix(0, 0)}
	s.App, s.Rules = app, spec.Writes{Ignore: []string{"/metrics/*"}, AtLeastOnce: []string{"POST /declared"}}
	s.File = func(name string) string { return map[string]string{"lease.txt": "Two rooms."}[name] }
	s.show("/: ")
	for line := range strings.Lines(script) {
		if line = strings.TrimSpace(line); line != "" {
			s.now = s.now.Add(10 * time.Millisecond)
			s.do(line)
		}
	}
	s.Calls, s.Frames, s.Sooner = traffic.NewReader(app).Read(s.events), s.events.SocketFrames, s.End
	return s.Sample
}

func (s *stage) do(line string) {
	verb, rest, _ := strings.Cut(line, " ")
	parts := append(strings.Split(rest, "|"), "", "")
	background, deferred := line[0] == '~', line[0] == '^'
	switch verb = strings.TrimLeft(verb, "~^"); verb {
	case "goal":
		s.Goal = rest
	case "page":
		s.show(rest)
	case "press":
		s.act(effect.Moment{}, pressed("", parts[0], parts[1]), pressed("button", "Do it", ""))
	case "choose":
		s.act(effect.Moment{}, pressed("option", parts[0], parts[1]))
	case "click":
		s.act(effect.Moment{}, pressed("button", "Do it", rest))
	case "button":
		s.act(effect.Moment{}, pressed("button", rest, ""))
	case "confirm":
		s.act(effect.Moment{}, browser.Pressed{Control: "button", Dialog: true})
	case "flip":
		s.act(effect.Moment{}, browser.Pressed{Control: "option", Field: 1 + slices.IndexFunc(s.End.Fields, func(f browser.FieldState) bool { return f.Name == rest })})
	case "download":
		s.Downloads = append(s.Downloads, browser.Download{Name: rest, Size: 1})
	case "type", "tick", "select":
		s.edit(verb, parts[0], parts[1])
	case "socket":
		s.socket = rest
	case "SEND", "RECV":
		frame := browser.SocketFrame{URL: "ws://app:3000" + cmp.Or(s.socket, "/live"), Sent: verb == "SEND", Data: rest, Time: s.now, Background: background}
		s.events.SocketFrames = append(s.events.SocketFrames, frame)
	case "STORE", "PUTDB", "DELDB":
		write := browser.StorageWrite{Area: browser.LocalStorage, Key: parts[0], Value: parts[1], Old: parts[2], Time: s.now, Removed: verb == "DELDB"}
		if verb != "STORE" {
			write.Area, write.Database, write.Store = browser.IndexedDB, "db", "notes"
		}
		s.events.StorageWrites = append(s.events.StorageWrites, write)
	default:
		s.request(verb, parts, background, deferred)
	}
}

func (s *stage) request(method string, parts []string, background, deferred bool) {
	r := browser.Request{
		ID: uint64(len(s.events.Requests) + 1), Method: method, Type: "Fetch", Started: s.now, Background: background, Deferred: deferred,
		RequestBody: parts[1], ResponseBody: parts[2], RequestHeaders: http.Header{},
	}
	if _, err := fmt.Sscan(parts[0], &r.URL, &r.Status); err != nil {
		panic(err)
	}
	if strings.HasPrefix(r.URL, "/") {
		r.URL = "http://app:3000" + r.URL
	}
	for _, header := range parts[3:] {
		name, value, _ := strings.Cut(header, ": ")
		r.RequestHeaders.Set(name, value)
	}
	r.Type, r.RequestType = cmp.Or(r.RequestHeaders.Get("Type"), r.Type), r.RequestHeaders.Get("Content-Type")
	r.ResponseType = r.RequestHeaders.Get("Accept")
	s.events.Requests = append(s.events.Requests, r)
}

func pressed(control, texts, attributes string) browser.Pressed {
	p := browser.Pressed{Control: control, Texts: strings.Split(texts, ", ")}
	for attribute := range strings.FieldsSeq(attributes) {
		name, value, _ := strings.Cut(attribute, "=")
		p.Attributes = append(p.Attributes, browser.Attribute{Name: name, Value: value})
	}
	return p
}

func (s *stage) act(m effect.Moment, pressed ...browser.Pressed) {
	m.Time, m.Page = s.now, s.End
	m.Page.Pressed = pressed
	s.Moments = append(s.Moments, m)
}

func (s *stage) edit(verb, assignment, sends string) {
	name, text, _ := strings.Cut(assignment, "=")
	if !slices.ContainsFunc(s.End.Fields, func(f browser.FieldState) bool { return f.Name == name }) {
		s.End.Fields = append(slices.Clone(s.End.Fields), browser.FieldState{Ref: len(s.End.Fields) + 1, Name: name, Type: "text", Row: browser.NoRow})
	}
	if verb == "type" {
		s.act(effect.Moment{Typed: text, Edits: true})
	} else {
		s.act(effect.Moment{})
	}
	s.End.Fields = slices.Clone(s.End.Fields)
	f := &s.End.Fields[slices.IndexFunc(s.End.Fields, func(f browser.FieldState) bool { return f.Name == name })]
	f.Type = map[string]string{"type": "text", "tick": "checkbox", "select": "select"}[verb]
	f.Value, f.Sends, f.Checked = f.Value+text, sends, verb == "tick"
	f.Entered, f.Edits = f.Value, f.Edits+1
}

func (s *stage) show(text string) {
	path, content, _ := strings.Cut(text, ":")
	page, section := browser.Snapshot{URL: "http://app:3000" + path}, ""
	for part := range strings.SplitSeq(content, ";") {
		part = strings.TrimSpace(part)
		line := browser.TextLine{Text: strings.TrimLeft(part, "#-!*@ "), Row: browser.NoRow, Section: section, Path: "p"}
		switch {
		case part == "":
		case part == "(covered)":
			page.Covered = true
		case part[0] == '[':
			field, invalid := strings.CutSuffix(strings.TrimSuffix(part[1:], "]"), " invalid")
			name, value, _ := strings.Cut(field, "=")
			f := browser.FieldState{Ref: len(page.Fields) + 1, Name: name, Type: "text", Value: value, Invalid: invalid, Row: browser.NoRow}
			if label, sends, isSelect := strings.Cut(value, "|"); isSelect {
				f.Type, f.Value, f.Sends = "select", label, sends
			} else if held, isHidden := strings.CutSuffix(value, " hidden"); isHidden {
				f.Type, f.Value = "hidden", held
			} else if state, sends, _ := strings.Cut(value, " "); state == "on" || state == "off" {
				f.Type, f.Value, f.Sends, f.Checked = "checkbox", "", cmp.Or(sends, "on"), state == "on"
			}
			page.Fields = append(page.Fields, f)
		case part[0] == '-':
			line.Row = len(page.Rows)
			page.Rows = append(page.Rows, browser.Row{Parent: browser.NoRow, Rank: line.Row, Look: strings.Count(part, "--")})
			for i, cell := range strings.Split(line.Text, ", ") {
				line.Text, line.Path = strings.TrimLeft(cell, ">_"), fmt.Sprint("li td", i)
				line.Text, line.Column, _ = strings.Cut(line.Text, " under ")
				line.Control, line.Struck = strings.HasPrefix(cell, ">"), strings.HasPrefix(cell, "_")
				if line.Heading = i == 0 && strings.HasPrefix(part, "- #"); line.Heading {
					line.Section = line.Text
				}
				page.Lines = append(page.Lines, line)
			}
		default:
			line.Heading, line.Alert, line.Live, line.Toast = part[0] == '#', part[0] == '!', part[0] == '!', part[0] == '*'
			line.Dialog = part[0] == '@'
			if page.Lines = append(page.Lines, line); line.Heading {
				section = line.Text
			}
		}
	}
	s.End = page
}

// stored returns claims as they are after a trip through a file.
func stored(t testing.TB, claims effect.Claims) (read effect.Claims) {
	data, err := json.Marshal(claims.Sure())
	if err == nil {
		err = json.Unmarshal(data, &read)
	}
	if err != nil || read.Validate() != nil {
		t.Fatal(err, read.Validate())
	}
	return read
}

// differences lists the verdicts of the lines that do not pass.
func differences(lines []verdict.Effect) string {
	var verdicts []string
	for _, line := range lines {
		if line.Status() != verdict.Passed {
			verdicts = append(verdicts, string(line.Verdict))
		}
	}
	return strings.Join(slices.Compact(verdicts), ", ")
}

// A change is pairs of old and new text in a script, and what a replay should make of it.
type change struct {
	want  verdict.Comparison
	edits []string
}

const passes verdict.Comparison = ""

func then(want verdict.Comparison, edits ...string) change { return change{want, edits} }

func (c change) applied(t *testing.T, script string) string {
	t.Helper()
	for i := 0; i < len(c.edits); i += 2 {
		if !strings.Contains(script, c.edits[i]) {
			t.Fatalf("the script has no %q", c.edits[i])
		}
	}
	return strings.NewReplacer(c.edits...).Replace(script)
}

// try records a script, with one sample and with two, and replays it unchanged and with each change.
func try(t *testing.T, script string, changes map[string]change) {
	t.Helper()
	tryWith(t, 1, script, changes)
}

// tryWith is try for what takes at least that many samples.
func tryWith(t *testing.T, samples int, script string, changes map[string]change) {
	t.Helper()
	first, _ := effect.Record(play(script))
	confirmed, _ := effect.Confirm(first, play(script))
	changes["nothing"] = then(passes)
	for name, c := range changes {
		for _, claims := range []effect.Claims{stored(t, first), stored(t, confirmed)}[samples-1:] {
			lines := effect.Check(claims, play(c.applied(t, script)))
			if got := differences(lines); got != string(c.want) {
				data, _ := json.Marshal(claims)
				t.Errorf("%s: got %q, want %q\n%+v\n%s", name, got, c.want, lines, data)
				break
			}
		}
	}
}
