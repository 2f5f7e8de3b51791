package editor_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/browsertest"
	"github.com/pillion-dev/pillion/internal/editor"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/steptest"
	"github.com/pillion-dev/pillion/internal/steps/transcribe"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/traffic"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// A person uses a page with an editor beside it. They wait for the page after each action, as people do.
type person struct {
	t      *testing.T
	rig    *steptest.Rig
	editor *editor.Editor
	file   string
}

func newPerson(t *testing.T, rig *steptest.Rig, path, file string) *person {
	p := &person{t: t, rig: rig, file: filepath.Join(t.TempDir(), "a.test.yaml")}
	if file != "" {
		st.Check(t, os.WriteFile(p.file, []byte(file), 0o644))
	}
	rig.Pass(t, "{goto: "+path+"}")
	secrets := rig.Session.Secrets()
	runner := &steps.Runner{Page: page.New(rig.Session, traffic.App{Start: rig.App.URL}), Scope: vars.NewScope(time.Now(), secrets)}
	p.editor = st.Must(editor.New(t.Context(), editor.Config{
		Test: &spec.Test{File: p.file, Name: "a"}, Runner: runner, Secrets: secrets, Record: true,
		Run: func(context.Context, []secret.Secret) editor.Run { return editor.Run{Status: verdict.Passed} },
	}))
	t.Cleanup(func() { st.Must(p.editor.Close()) })
	return p
}

func (p *person) do(action actions.Action) {
	p.t.Helper()
	st.Check(p.t, p.editor.Do(p.t.Context(), action, func(ctx context.Context, action actions.Action) error {
		_, err := p.rig.Session.Act(ctx, session.Batch{By: trace.ByPerson, Actions: []actions.Action{action}, Blind: true})
		return err
	}))
	st.Must(p.rig.Session.Act(p.t.Context(), session.Batch{By: trace.ByCaller, Actions: []actions.Action{{Kind: actions.Screenshot}}, Blind: true}))
}

// at finds an element by its words or, after "css ", by a selector.
func (p *person) at(what string) *actions.Point {
	p.t.Helper()
	query := browser.Query{Text: what}
	if selector, ok := strings.CutPrefix(what, "css "); ok {
		query = browser.Query{CSS: selector}
	}
	var found []browser.Element
	st.Eventually(p.t, func() bool {
		found, _ = p.rig.Session.Page().Find(p.t.Context(), query) // it may be loading
		return len(found) > 0
	})
	return st.Must(p.rig.Session.Page().Reach(p.t.Context(), found[0])).Point
}

// follow does what a script says: its lines, between bars, are each a verb and what it is done to.
func (p *person) follow(script string) {
	p.t.Helper()
	for line := range strings.SplitSeq(script, " | ") {
		switch verb, rest, _ := strings.Cut(line, " "); verb {
		case "keys":
			for _, key := range rest {
				p.do(page.Type(string(key)))
			}
		case "paste":
			p.do(page.Type(rest))
		case "press":
			p.do(actions.Action{Kind: actions.Keypress, Keys: strings.Split(rest, "+")})
		case "goto":
			p.do(actions.Action{Kind: actions.Goto, URL: p.rig.App.URL + rest})
		case "edge":
			box := st.Must(p.rig.Session.Page().Describe(p.t.Context(), *p.at(rest))).Box
			p.do(page.Click(actions.Point{X: box.Min.X + 8, Y: box.Min.Y + box.Dy()/2}))
		default:
			p.do(actions.Action{Kind: actions.Kind(verb), At: p.at(rest)})
		}
	}
}

func (p *person) steps() (texts []string) {
	for _, step := range p.editor.State(p.t.Context()).Steps {
		if step.Unproven {
			p.t.Errorf("%s is unproven", step.Text)
		}
		texts = append(texts, step.Text)
	}
	return texts
}

// The form's output is out of the flow, so that a late answer cannot move what the person is about to click.
const form = `
<style>output { position: fixed; top: auto; bottom: 0 }</style>
<form onsubmit="say([...new FormData(this).values()].join()); return false">
  <input name=a placeholder=Search oninput="value = value.toUpperCase()"> <input name=b data-testid=code> <input name=c type=password aria-label="Your PIN">
  <label for=e>Express</label> <input id=e name=e type=radio> <button>Go</button>
</form>
<textarea aria-label=Chat onkeydown="if (event.key == 'Enter') { say(value); value = ''; return false }"></textarea>
<table><tr><td>Mug<td><input aria-label=Stock onchange="say('mug' + value)"><tr><td>Cup<td><input aria-label=Stock onchange="say('cup' + value)"></table>
<p><button onclick="say(1)">More</button> <button onclick="say(2)">More</button>
<canvas width=200 height=40 onclick="say(event.offsetX < 50)"></canvas>
<div role=combobox aria-label=Fruit aria-controls=l tabindex=0 onclick="l.hidden = false">Choose</div>
<ul id=l role=listbox hidden onclick="hidden = true; previousElementSibling.textContent = event.target.textContent; say(event.target.textContent)"><li role=option>Fig<li role=option>Plum</ul>`

func TestWhatIsRecordedDoesWhatThePersonDid(t *testing.T) {
	rig := steptest.NewRig(t)
	rig.App.Show("/form", form)
	st.Check(t, os.WriteFile(filepath.Join(rig.Files, "note.txt"), []byte("hello"), 0o644))
	for _, c := range []struct{ name, path, script, want string }{
		{
			"a form", "/widgets",
			"click css [name=name] | press Control+a | keys Adx | press Backspace | keys a | edge css [name=day] | keys 01312027 | " +
				"click css select | click Large | click css [name=gift] | click Send",
			"fill:\n  Name: Ada\n  Day: 2027-01-31 | select: {Size: Large} | check: Gift | click: Send",
		},
		{
			"rows, frames and badges", "/widgets", "click css li + li button | click Pay now | click Inside | click css a[href='#cart']",
			"click: Order\nin: Red cup | click: Pay now | click: Inside | click: Cart",
		},
		{
			"dialogs", "/widgets", "click Delete | click Cancel | click Rename | keys Al | press Enter | click css [type=file] | click note.txt | click Open",
			"click: Delete | dialog: dismiss\nsays: Really delete? | click: Rename | dialog: accept\nsays: Who?\nreply: Al | upload: note.txt\nto: Photo",
		},
		{"a drag", "/widgets", "mouse_down Card | move Ask | move Done | move Done | mouse_up Done", "drag: Card\nto: Done"},
		{
			"by the keyboard", "/form", "click css [name=a] | keys mug | press Tab | keys 7 | press Tab | keys 4321 | click css label | press Enter",
			"fill:\n  Search: MUG | fill: 7\ninto: {test_id: code} | fill:\n  Your PIN: ${YOUR_PIN} | check: Express | press: Enter",
		},
		{"a secret by name", "/form", "click css [name=c] | paste ${PASSWORD} | press Enter", "fill:\n  Your PIN: ${PASSWORD} | press: Enter"},
		{"a box that Enter empties", "/form", "click css textarea | keys hi | press Enter", "fill:\n  Chat: hi | press: Enter"},
		{
			"alike and nameless", "/form", "click css tr + tr input | keys 3 | click css p > button + button | edge css canvas",
			"fill:\n  Stock: 3\nin: Cup | click: More\nnth: 2 | click: {css: canvas}\nat: [4%, 50%]",
		},
		{"a dropdown of the page", "/", "goto /form | click Choose | click Plum", "goto: /form | select: {Fruit: Plum}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newPerson(t, rig, c.path, "")
			rig.App.Take()
			p.follow(c.script)
			recorded := p.steps()
			if diff := cmp.Diff(c.want, strings.Join(recorded, " | ")); diff != "" {
				t.Fatal(diff)
			}
			st.Must(p.editor.Try(t.Context(), "goto: "+c.path))
			byHand, _ := rig.App.Take()
			for _, step := range recorded {
				if result := st.Must(p.editor.Try(t.Context(), step)); result.Failure != nil {
					t.Fatalf("%s: %v", step, result.Failure)
				}
			}
			if replayed, _ := rig.App.Take(); len(byHand) == 0 || !slices.Equal(byHand, replayed) {
				t.Errorf("the page got %q from the person, and %q from the steps", byHand, replayed)
			}
		})
	}
}

func TestEveryOfferHolds(t *testing.T) {
	rig := steptest.NewRig(t)
	p := newPerson(t, rig, "/widgets", "")
	p.follow("click Buy")
	var offers []transcribe.Offer
	st.Eventually(t, func() bool { // a write is offered once it has been answered
		offers = p.editor.State(t.Context()).Writes
		return len(offers) > 0
	})
	for _, what := range []string{"In stock", "css [name=name]", "css [name=gift]", "css select", "Locked"} {
		offers = append(offers, st.Must(p.editor.Point(t.Context(), *p.at(what))).Offers...)
	}
	var all []string
	for _, offer := range offers {
		if result := st.Must(p.editor.Try(t.Context(), offer.Step)); result.Failure != nil {
			t.Errorf("%s: %v", offer.Step, result.Failure)
		}
		all = append(all, offer.Step)
	}
	for _, want := range []string{
		"expect: {request: POST /api/orders, times: 1}", "expect: {text: In stock, in: Red cup}", "expect: {element: {role: listitem}, count: 2}",
		"expect: {field: Name, value: old}", "expect: {field: Gift, checked: false}", "expect: {element: Locked, enabled: false}",
	} {
		if !slices.Contains(all, want) {
			t.Errorf("%s is not among:\n%s", want, strings.Join(all, "\n"))
		}
	}
}

func TestNoStepIsLost(t *testing.T) {
	rig := steptest.NewRig(t)
	p := newPerson(t, rig, "/", "steps:\n  - goto: /\n")
	read := func(path string) string { return string(st.Must(os.ReadFile(path))) }

	st.Check(t, os.WriteFile(p.file, []byte("steps:\n  - goto: /a\n"), 0o644))
	st.Check(t, p.editor.Add("- click: One\n- click: Two", ""))
	if got := p.steps(); !slices.Equal(got, []string{"goto: /a", "click: One", "click: Two"}) {
		t.Errorf("after another program saved the file, the steps are %q", got)
	}
	for _, bad := range []string{"", "clik: x", "click: [", "type: " + rig.Session.Secrets().Values()[0]} {
		if err := p.editor.Add(bad, ""); !errors.Is(err, session.ErrInvalid) {
			t.Errorf("adding %q: %v", bad, err)
		}
	}

	const theirs = "steps:\n  - goto: /b\n"
	st.Check(t, os.WriteFile(p.file, []byte(theirs), 0o644))
	err := p.editor.Save(t.Context())
	if rescued := spec.Stem(p.file) + ".unsaved.yaml"; err == nil || read(p.file) != theirs || !strings.Contains(read(rescued), "click: Two") {
		t.Errorf("saving over another program's changes: %v", err)
	}

	st.Check(t, p.editor.Add("click: Three", ""))
	if rescued := st.Must(p.editor.Close()); read(rescued) != theirs+"  - click: Three\n" {
		t.Errorf("closing left:\n%s", read(rescued))
	}
}
