package loop_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
)

var geminiServices = []service{google, {vendor: geminiAPI, model: "gemini-2.5-computer-use-preview-10-2025"}}

func function(name, args string) fm.Reply {
	return fm.Raw(fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, name, args))
}

func TestEveryActionOfGemini(t *testing.T) {
	const at = `"x":500,"y":250`
	var turn fm.Reply
	var want []string
	for _, action := range [][]string{
		{"click", `{"x":999,"y":0,"intent":"Open the menu"}`, "click (319, 0)"},
		{"double_click", `{` + at + `}`, "double click (160, 50)"},
		{"triple_click", `{` + at + `}`, "triple click (160, 50)"},
		{"middle_click", `{` + at + `}`, "wheel click (160, 50)"},
		{"right_click", `{` + at + `}`, "right click (160, 50)"},
		{"mouse_down", `{` + at + `}`, "mouse down (160, 50)"},
		{"mouse_up", `{` + at + `}`, "mouse up (160, 50)"},
		{"move", `{"x":1000,"y":1000}`, "move (319, 199)"},
		{"type", `{"text":"mug"}`, `type "mug"`},
		{"type", `{"text":"cup","press_enter":true}`, `type "cup"`, "keypress Enter"},
		{"press_key", `{"key":"Tab"}`, "keypress Tab"},
		{"key_down", `{"key":"Shift"}`, "key down Shift"},
		{"key_up", `{"key":"Shift"}`, "key up Shift"},
		{"hotkey", `{"keys":["Control","c"]}`, "keypress Control+c"},
		{"scroll", `{` + at + `,"direction":"down"}`, "scroll by 0, 300 at (160, 50)"},
		{"scroll", `{` + at + `,"direction":"left","magnitude_in_pixels":40}`, "scroll by -40, 0 at (160, 50)"},
		{"scroll", `{` + at + `,"direction":"up","magnitude":500}`, "scroll by 0, -100 at (160, 50)"},
		{"drag_and_drop", `{"start_x":0,"start_y":0,"end_x":500,"end_y":500}`, "drag (0, 0) to (160, 100)"},
		{"navigate", `{"url":"http://app.test/cart"}`, "goto http://app.test/cart"},
		{"go_back", `{}`, "keypress Alt+Left"},
		{"go_forward", `{}`, "keypress Alt+Right"},
		{"wait", `{}`, "wait 1s"},
		{"take_screenshot", `{}`},

		{"open_web_browser", `{}`},
		{"click_at", `{` + at + `}`, "click (160, 50)"},
		{"hover_at", `{` + at + `}`, "move (160, 50)"},
		{"move_to", `{` + at + `}`, "move (160, 50)"},
		{"type_text_at", `{` + at + `,"text":"a"}`, "click (160, 50)", "keypress Control+a", `type "a"`, "keypress Enter"},
		{"type_text_at", `{` + at + `,"text":"b","press_enter":false,"clear_before_typing":false}`, "click (160, 50)", `type "b"`},
		{"key_combination", `{"keys":"Control+A"}`, "keypress Control+A"},
		{"scroll_at", `{` + at + `,"direction":"right"}`, "scroll by 256, 0 at (160, 50)"},
		{"scroll_document", `{"direction":"down"}`, "scroll by 0, 160 at (160, 100)"},
		{"drag_and_drop", `{` + at + `,"destination_x":0,"destination_y":0}`, "drag (160, 50) to (0, 0)"},
		{"wait_5_seconds", `{}`, "wait 5s"},
	} {
		turn, want = turn.And(function(action[0], action[1])), append(want, action[2:]...)
	}
	for _, s := range geminiServices {
		w := s.world(t, turn)
		w.run(loop.Completed)
		w.wantDid(want...)
		same(t, "the intent", eventsOf[loop.Said](w)[0], loop.Said{Kind: loop.Commentary, Text: "Open the menu"})
	}
}

func TestBadActionsOfGemini(t *testing.T) {
	for _, action := range [][3]string{
		{"click", `{"x":5}`, "both x and y"},
		{"click", `{"x":1280,"y":5}`, "(1280, 5) is outside the screen, whose sides run from 0 to 999"},
		{"click", `{"x":"five","y":5}`, "five"},
		{"scroll", `{"x":1,"y":1,"direction":"back"}`, "up, down, left or right"},
		{"wait", `{"seconds":1e30}`, "0 to 300"},
		{"search", `{}`, "stay in the app"},
	} {
		w := google.world(t, function(action[0], action[1]).And(click(1)))
		w.run(loop.Completed)
		w.wantDid()
		contains(t, w.request(2).Results[0].Text, action[2])
		same(t, "the screenshot", w.request(2).Results[1].Images[0].Size(), display)
	}
}

func TestGeminiRequest(t *testing.T) {
	w := google.world(t, fm.Call("tool_navigate", "{}").And(fm.Call("tool_2fa", "{}"), click(1)))
	w.agent.Tools = []loop.Tool{w.tool("navigate"), w.tool("2fa")}
	w.agent.Settings = loop.Settings{Effort: "low", Temperature: new(0.5), MaxOutputTokens: 900}
	w.agent.Policy.Tool = "navigate"
	w.run(loop.Completed)
	w.wantDid("navigate{}")
	same(t, "the path", w.request(1).Path, "/v1beta/models/gemini-3.8-flash:streamGenerateContent")
	same(t, "the settings", fields(w.request(1), "generationConfig", "toolConfig.functionCallingConfig"),
		`[{"maxOutputTokens":900,"temperature":0.5,"thinkingConfig":{"includeThoughts":true,"thinkingLevel":"LOW"}},`+
			`{"allowedFunctionNames":["tool_navigate","give_up"],"mode":"ANY"}]`)
	same(t, "whether the model's own signature went back", strings.HasPrefix(w.request(2).Body.Get("contents.1.parts.0.thoughtSignature").Str, "c2lnbmVk"), true)

	legacy := geminiServices[1].world(t, click(1))
	legacy.run(loop.Completed)
	same(t, "what is excluded, and the response", fields(legacy.request(2), "tools.0.computerUse.excludedPredefinedFunctions", "contents.2.parts.0.functionResponse.[id,response]"),
		`[["search"],[{"url":"http://app.test/"}]]`)
	legacy.agent.Settings.Effort = "low"
	contains(t, fmt.Sprint(legacy.agent.Validate()), "takes no reasoning effort")
}

func TestGeminisSafetyDecisions(t *testing.T) {
	for _, s := range geminiServices {
		w := s.world(t, click(1).Flagged("It buys something."), click(2).Flagged("It pays."))
		w.approve(func(request loop.Approval) bool { return request.Reason == "It buys something." })
		contains(t, w.run(loop.Denied).Text, "It pays.")
		w.run(loop.Completed)
		w.wantDid("click (1, 10)")
		same(t, "acknowledgements", strings.Count(w.request(3).Body.Raw, "safety_acknowledgement"), 1)
	}
	for decision, want := range map[string]loop.StopReason{"blocked": loop.Refused, "ask_a_manager": loop.Denied} {
		w := google.world(t, function("click", `{"x":1,"y":1,"safety_decision":{"decision":"`+decision+`"}}`))
		w.run(want)
		w.wantDid()
	}
}

func TestGeminisStreams(t *testing.T) {
	const thought, signed = `{"text":"Hm.","thought":true}`, `{"text":" costs 12.","thoughtSignature":"c2ln"}`
	chunk := func(parts, rest string) string {
		return `data: {"candidates":[{"content":{"parts":[` + parts + `]}` + rest + "}\n\n"
	}
	streams := []string{
		chunk(`{"functionCall":{"name":"click","args":{"x":1,"y":1}}}`, `,"finishReason":"MALFORMED_FUNCTION_CALL"}]`),
		": alive\n\n" + chunk(thought+`,{"text":"It"}`, "}]") + chunk(signed+`,{"text":"","thoughtSignature":"c2ln"}`,
			`,"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":90,"toolUsePromptTokenCount":10,"cachedContentTokenCount":40,"candidatesTokenCount":5,"thoughtsTokenCount":7}`),
		`data: {"promptFeedback":{"blockReason":"PROHIBITED_CONTENT"}}` + "\n\n",
	}
	w := newWorld(t, google.connect(gateway(t, func(out http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(out, streams[0])
		streams = streams[1:]
	}), fm.Key))
	result := w.run(loop.Completed)
	w.wantDid()
	same(t, "the answer and its usage", []any{result.Text, result.Usage}, []any{"It costs 12.", loop.Usage{InputTokens: 100, OutputTokens: 12, CachedTokens: 40, ReasoningTokens: 7}})
	contains(t, w.run(loop.Refused).Text, "PROHIBITED_CONTENT")
}
