package ui_test

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/disintegration/imaging"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/secret"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
)

// A story writes a trace by hand.
type story struct {
	t      *testing.T
	writer *trace.Writer
}

func begin(t *testing.T, dir, name string) story {
	writer, err := trace.Create(dir, trace.SessionStarted{Name: name, Display: actions.Size{Width: 800, Height: 500}}, new(secret.Set))
	st.Check(t, err)
	return story{t, writer}
}

// add returns the number of the last event.
func (s story) add(events ...trace.Body) (seq int) {
	for _, event := range events {
		var err error
		seq, err = s.writer.Append(event)
		st.Check(s.t, err)
	}
	return seq
}

func (s story) picture(colour [3]uint8) string {
	var data bytes.Buffer
	st.Check(s.t, png.Encode(&data, imaging.New(800, 500, color.RGBA{colour[0], colour[1], colour[2], 255})))
	name, err := s.writer.AddImage(data.Bytes())
	st.Check(s.t, err)
	return name
}

// act adds an action on a named target and the picture after it, and returns the action's number.
func (s story) act(action actions.Action, target, picture string, waited ...trace.Wait) int {
	start := s.add(trace.ActionStarted{Action: action, Label: action.String(), By: trace.ByModel, Target: &trace.Target{Role: "button", Name: target}})
	s.add(trace.ActionEnded{Start: start, Duration: trace.Millis(time.Second), Waited: waited}, trace.Screenshot{Image: picture, URL: "http://app.test/", Title: target})
	return start
}

func (s story) end(outcome string) (id string) {
	s.add(trace.SessionEnded{Outcome: outcome})
	st.Check(s.t, s.writer.Close())
	return s.writer.Summary().ID
}

func view(t *testing.T, dir string) *pillion.Server {
	server, _, err := pillion.View(dir, pillion.ServerConfig{Addr: "127.0.0.1:0"})
	st.Check(t, err)
	t.Cleanup(func() { st.Check(t, server.Close()) })
	return server
}

// everything writes a trace with a line of each kind, and the text in every place that holds one.
func everything(t *testing.T, dir, text string) (id string) {
	s := begin(t, dir, text)
	picture := s.picture(blue)
	s.add(
		trace.Screenshot{Image: picture, URL: text, Title: text, Notes: []trace.Note{{Kind: text, Text: text}}},
		trace.TaskStarted{Task: text, Model: text}, trace.ModelStarted{Turn: 1}, trace.ModelRetry{Turn: 1, Error: text},
		trace.ModelText{Kind: "reasoning", Text: text}, trace.ModelText{Kind: "commentary", Text: text},
		trace.ModelEnded{Turn: 1, Usage: trace.Usage{InputTokens: 1234, OutputTokens: 56}, CostUSD: new(0.5)},
		trace.ApprovalRequested{Approval: "a", Kind: text, Summary: text, Detail: text}, trace.ApprovalAnswered{Approval: "a", Reason: text},
		trace.CallStarted{Call: "c", Tool: text, Input: text}, trace.CallEnded{Call: "c", Tool: text, Output: text, Error: text},
	)
	step := s.add(trace.StepStarted{Kind: "click", Text: text, File: text, Line: 3})
	s.act(pressButton, text, picture, trace.Wait{Kind: "request", Detail: text})
	s.add(
		trace.StepEnded{Start: step, Outcome: "failed", Error: text, Expected: text, Seen: text, Nearest: text, Hint: text, Warnings: []string{text}},
		trace.Console{Level: "error", Text: text, URL: text}, trace.Exception{Text: text},
		trace.Request{Method: "POST", URL: text, Status: 500, RequestBody: text, ResponseBody: text},
		trace.Download{Name: text, Size: 2048}, trace.Blocked{Address: text, Reason: text}, trace.Message{Text: text}, trace.Note{Kind: "tab", Text: text},
		trace.TaskEnded{Result: trace.Result{StopReason: "gave_up", Text: text}},
	)
	return s.end("")
}

// linesOfEverything is how many lines of the timeline hold that text. One more ends the session.
const linesOfEverything = 17

func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	const hostile = `javascript:x//"'><img id=planted src=x onerror=alert(1)><b id=planted>`
	dir := t.TempDir()
	everything(t, dir, hostile)
	v := openOnLaptop(t, view(t, dir).Link(""))
	planted := browser.Query{CSS: "#planted, [href^=javascript]", Hidden: true}
	v.await(css(".history"), hostile)
	v.count(planted, 0)
	v.click(css(".history a"))
	lines := v.count(css(".line"), linesOfEverything+1)
	v.press("Home")
	for _, line := range lines[:linesOfEverything] {
		v.await(selected, strings.Join(strings.Fields(line.Text), " "))
		v.await(details, hostile[1:]) // a name gets a capital
		v.count(planted, 0)
		v.press("ArrowDown")
	}
	for _, tab := range []string{"Console", "Network"} {
		v.click(browser.Query{Role: "tab", Text: tab})
		v.await(details, hostile)
		v.count(planted, 0)
	}
}

func TestInspectingAStep(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := begin(t, dir, "Order")
	s.add(trace.Screenshot{Image: s.picture(blue)}, trace.ModelStarted{Turn: 1},
		trace.ModelEnded{Turn: 1, Usage: trace.Usage{InputTokens: 1234, OutputTokens: 56}, CostUSD: new(0.5)})
	seq := s.act(pressButton, "Order", s.picture(green), trace.Wait{Kind: "request", Detail: "POST /orders"})
	s.add(trace.Request{Method: "GET", URL: "http://app.test/logo.png", Status: 200},
		trace.Request{Method: "POST", URL: "http://app.test/orders", Status: 500, RequestBody: `{"id":12345678901234567890}`, ResponseBody: `{"error":"no stock"}`})
	id := s.end("failed")
	server, downloads := view(t, dir), t.TempDir()
	v := open(t, server.Link(""), browser.Settings{Display: laptop, Downloads: downloads})
	v.see("History")

	v.do(actions.Action{Kind: actions.Goto, URL: fmt.Sprintf("%s/#/sessions/%s/%d", server.URL(), id, seq)})
	v.await(selected, "Click Order")
	v.see("Waited for Request POST /orders", "1,234 tokens in, 56 out · $0.50", "app.test/logo.png")
	v.awaitColour(screen, blue)
	v.click(button("After"))
	v.awaitColour(screen, green)

	v.click(browser.Query{Role: "tab", Text: "Network"})
	v.click(browser.Query{Field: true, Text: "Only errors"})
	v.click(css(".entry summary"))
	v.see(`"error": "no stock"`, "12345678901234567890")

	v.click(button("Download the trace"))
	zip := filepath.Join(downloads, id+".zip")
	eventually(t, func() error {
		v.look()
		_, err := os.Stat(zip)
		return err
	})
	openOnLaptop(t, view(t, zip).Link(id)).see("Click Order")

	v.do(actions.Action{Kind: actions.Goto, URL: server.URL() + "/#/sessions/pruned"})
	v.see("There is no such session")
}

func TestTwoThousandSteps(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := begin(t, dir, "Long")
	picture, seqs := s.picture(blue), map[int]int{}
	for i := 1; i <= 2000; i++ {
		s.add(trace.ModelText{Kind: "commentary", Text: strings.Repeat("Some words. ", 1+i%9)})
		seqs[i] = s.act(pressButton, fmt.Sprintf("item %d.", i), picture)
	}
	id := s.end("completed")
	server := view(t, dir)
	v := openOnLaptop(t, server.Link(id))
	at := func(step int) {
		t.Helper()
		v.await(selected, fmt.Sprintf("item %d.", step))
		v.see(fmt.Sprintf("Click item %d.", step))
		v.awaitFragment(fmt.Sprintf("/sessions/%s/%d", id, seqs[step]))
		if line := v.one(selected); line.Point == nil {
			t.Errorf("step %d is selected, but out of view at %v", step, line.Box)
		}
		// What keeps it smooth is that the page holds only what is near the view.
		if drawn, err := v.window.Find(t.Context(), css(".line, .frames button")); err != nil || len(drawn) > 400 {
			t.Errorf("at step %d the page holds %d lines and thumbnails: %v", step, len(drawn), err)
		}
	}
	v.see("2,000 / 2,000")
	v.press("ArrowLeft")
	at(2000)
	v.do(actions.Action{Kind: actions.Goto, URL: fmt.Sprintf("%s/#/sessions/%s/%d", server.URL(), id, seqs[1000])})
	at(1000)
	v.do(fakemodel.Press("j"), fakemodel.Press("j"))
	at(1001)
	v.do(fakemodel.Press("Home"), fakemodel.Press("ArrowRight"))
	at(1)

	v.press("Space")
	v.count(button("Stop playing"), 1)
	eventually(t, func() error {
		if line := v.one(selected); strings.Contains(line.Text, "item 1.") {
			return fmt.Errorf("playing stays at %q", line.Text)
		}
		return nil
	})
	scrubber := v.one(css("[type=range]"))
	v.do(actions.Action{Kind: actions.Drag, Path: []actions.Point{*scrubber.Point, {X: scrubber.Box.Max.X + 5, Y: scrubber.Point.Y}}})
	at(2000)

	v.do(actions.Action{Kind: actions.Scroll, At: v.one(selected).Point, ScrollY: -20000})
	eventually(t, func() error {
		line, err := v.window.Describe(t.Context(), actions.Point{X: 100, Y: 300})
		if err == nil && (line.Role != "link" || v.one(selected).Point != nil) {
			err = fmt.Errorf("after scrolling far, the timeline shows %s", line)
		}
		return err
	})
}

func TestHistory(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	begin(t, dir, "Buy a teapot").end("failed")
	for i := range 27 {
		begin(t, dir, fmt.Sprint("Buy mug ", i)).end("passed")
	}
	v, rows := openOnLaptop(t, view(t, dir).Link("")), css(".history tbody tr")
	v.count(rows, 25)
	v.click(button("Older"))
	v.count(rows, 3)
	v.click(button("Failed"))
	v.await(rows, "Buy a teapot")
	v.click(button("Succeeded"))
	v.do(fakemodel.Press("/"))
	v.do(fakemodel.Type("MUG 26"))
	v.see("Buy mug 26")
	v.fill("Search sessions", "teapot")
	v.see("No session matches")
}

func TestNarrowScreenAndThemes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	everything(t, dir, strings.Repeat("unbroken", 40))
	v := open(t, view(t, dir).Link(""), browser.Settings{Display: phone, ColorScheme: "dark"})
	const parts = "header > *, .button, .status, .screen, .line, .history td, .facts dd, input"
	v.see("Gave up")
	v.fits(parts)
	v.awaitColour(css(".home"), [3]uint8{14, 15, 20})
	v.click(button("Use the light theme"))
	v.awaitColour(css(".home"), [3]uint8{246, 246, 249})
	v.press("F5")
	v.click(css(".history a"))
	v.see("Session ended")
	v.one(button("Use the dark theme"))
	v.fits(parts)
}
