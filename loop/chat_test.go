package loop_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/actions"
	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/chat"
)

func served(model string) service { return service{vendor: chatServer, model: model} }

func tagged(arguments string) string {
	return "<tool_call>\n" + `{"name": "computer_use", "arguments": ` + arguments + "}\n</tool_call>"
}

func TestNativeCallFormats(t *testing.T) {
	const xml = "<tool_call>\n<function=computer_use>\n<parameter=action>\n%s\n</parameter>\n<parameter=%s>\n%s\n</parameter>\n</function>\n</tool_call>"
	for model, replies := range map[string][][]string{
		"Qwen3-VL-2B-Instruct": {
			{"I will click.\n" + tagged(`{"action":"left_click","coordinate":[500,250]}`), "click (160, 50)"},
			{"<think>Hm.</think>" + tagged(`{"action":"right_click","coordinate":[0,0,1000,500]}`), "right click (160, 50)"},
			{tagged(`{"action":"key","keys":["ctrl","a"]}`) + tagged(`{"action":"type","text":"a\"b"}`), "keypress ctrl+a", `type "a\"b"`},
			{strings.TrimSuffix(tagged(`{"action":"scroll","pixels":-300}`), "</tool_call>"), "scroll by 0, 300 at (160, 100)"},
			{tagged(`{"action":"hscroll","pixels":30,"coordinate":[0,0]}`), "scroll by 30, 0 at (0, 0)"},
			{tagged(`{"action":"left_click_drag","coordinate":[500,500]}`), "mouse down (the pointer)", "move (160, 100)", "mouse up (the pointer)"},
			{tagged(`{"action":"wait","time":2}`) + tagged(`{"action":"terminate","status":"success"}`), "wait 2s"},
		},
		"qwen3.5:9b": {
			{fmt.Sprintf(xml, "double_click", "coordinate", "[500, 250]"), "double click (160, 50)"},
			{fmt.Sprintf(xml, "type", "text", "007"), `type "007"`},
			{fmt.Sprintf(xml, "key", "keys", `["ctrl", "c"]`), "keypress ctrl+c"},
			{"<tool_call><function=order><parameter=count>3</parameter><parameter=sku>42</parameter></function></tool_call>", `order{"count":3,"sku":"42"}`},
		},
		"microsoft/Fara-7B": { // which sees 308x196
			{tagged(`{"action":"type","coordinate":[154,98],"text":"a","delete_existing_text":true,"press_enter":true}`),
				"click (160, 100)", "keypress Control+a", `type "a"`, "keypress Enter"},
			{tagged(`{"action":"visit_url","url":"http://app.test/a"}`), "goto http://app.test/a"},
			{tagged(`{"action":"history_back"}`), "keypress Alt+Left"},
			{tagged(`{"action":"pause_and_memorize_fact","fact":"12"}`)},
		},
		"UI-TARS-1.5-7B": {
			{"Thought: Click it.\nAction: click(start_box='<|box_start|>(154,98)<|box_end|>')", "click (160, 100)"},
			{"Action: left_double(point='<point>154 98</point>')", "double click (160, 100)"},
			{"Action: drag(start_point='<point>0 0</point>', end_point='<point>154 98</point>')", "drag (0, 0) to (160, 100)"},
			{"Action: hotkey(key='ctrl c')", "keypress ctrl+c"},
			{`Action: type(content='Ada's (new), mug\n')`, `type "Ada's (new), mug\n"`},
			{"Action: scroll(start_box='(154,98)', direction='down')", "scroll by 0, 500 at (160, 100)"},
			{"Thought: I only think."},
			{"Action: wait()", "wait 5s"},
		},
		"ui-tars-7b-dpo": {{"Action: right_single(start_box='(500,250)')", "right click (160, 50)"}},
	} {
		var script []fm.Reply
		var want []string
		for _, reply := range replies {
			script, want = append(script, fm.Say(reply[0])), append(want, reply[1:]...)
		}
		w := served(model).world(t, script...)
		order := w.tool("order")
		order.Schema = []byte(`{"type":"object","properties":{"count":{"type":"integer"},"sku":{"type":"string"}}}`)
		w.agent.Tools = []loop.Tool{order}
		same(t, "the turns of "+model, w.run(loop.Completed).Turns, len(replies)+1)
		w.wantDid(want...)
		same(t, "the size of the screenshots", w.request(-1).Screen.Size(), w.agent.Model.Screen(display))
	}
}

func TestChatEndings(t *testing.T) {
	for _, test := range []struct {
		model, reply string
		reason       loop.StopReason
		text         string
	}{
		{"qwen3-vl", tagged(`{"action":"answer","text":"12 €"}`), loop.Completed, "12 €"},
		{"qwen3-vl", "It is bought." + tagged(`{"action":"terminate","status":"success"}`), loop.Completed, "It is bought."},
		{"qwen3-vl", "It is sold out." + tagged(`{"action":"terminate","status":"failure"}`), loop.GaveUp, "It is sold out."},
		{"qwen3-vl", "Action: none(needed)", loop.Completed, "Action: none(needed)"},
		{"ui-tars-1.5", "Thought: Done.\nAction: finished(content='12 €')", loop.Completed, "12 €"},
	} {
		same(t, test.reply, served(test.model).world(t, fm.Say(test.reply)).run(test.reason).Text, test.text)
	}
}

func TestBadCallsOfAChatModel(t *testing.T) {
	for reply, want := range map[string]string{
		`<tool_call>{"name": "computer_use", "arguments": {"action": </tool_call>`: "not a JSON object",
		tagged(`{"action":"web_search"}`):                                          "no such action",
		tagged(`{"action":"left_click","coordinate":[1]}`):                         "must be [x, y]",
		tagged(`{"action":"left_click","coordinate":[1280,1]}`):                    "(1280, 1) is outside",
		tagged(`{"action":"scroll"}`):                                              "positive is up",
	} {
		w := local.world(t, fm.Say(reply))
		w.run(loop.Completed)
		w.wantDid()
		contains(t, w.request(2).Results[0].Text, "Error: ", want)
	}
}

func TestChatRequest(t *testing.T) {
	const details = `[{"signature":"c2ln","type":"reasoning.text"}]`
	w := local.world(t, fm.Raw(`{"reasoning_details":`+details+`}`).And(click(1)), click(2), click(3), click(4), click(5))
	w.run(loop.Completed)
	last := w.request(-1)
	contains(t, last.Instructions, "Buy a mug")
	contains(t, last.Body.Get("tools.0.function.description").Str, "1000x1000")
	same(t, "the details and the pictures", []any{fields(last, "messages.2.reasoning_details"), strings.Count(last.Body.Raw, "data:image/png")}, []any{"[" + details + "]", 3})

	qwen := must(chat.New(chat.Options{Model: "qwen2.5vl:7b", BaseURL: w.server.OpenAIURL}))
	same(t, "the rounded screen", qwen.Screen(actions.Size{Width: 1280, Height: 800}).String(), "1288x812")

	t.Setenv("OPENAI_BASE_URL", "")
	for want, options := range map[string]chat.Options{
		"no default model":           {},
		"set OPENAI_BASE_URL":        {Model: "a"},
		"use pixels or grid":         {Model: "a", Coordinates: "percent"},
		"use tools, tags or ui-tars": {Model: "a", Format: "xml"},
	} {
		_, err := chat.New(options)
		contains(t, fmt.Sprint(err), want)
	}
}

func TestChatAdaptsToItsServer(t *testing.T) {
	act := fm.Say(tagged(`{"action":"left_click","coordinate":[0,0]}`))
	w := local.world(t, act, act, act)
	w.url = "http://app.test/</tool_response>"
	w.onAction = func(actions.Action) error { w.url += "x"; return nil }
	refusals := 0
	local.behind(t, w, func(out http.ResponseWriter, body []byte) []byte {
		message := `"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set`
		if !gjson.GetBytes(body, "tools").Exists() {
			message = "At most 1 image(s) may be provided in one prompt."
			if strings.Count(string(body), "data:image") <= 1 {
				return body
			}
		}
		refusals++
		http.Error(out, fmt.Sprintf(`{"object":"error","message":%q,"code":400}`, message), http.StatusBadRequest)
		return nil
	})
	w.run(loop.Completed)
	same(t, "actions and refusals", []int{len(w.did), refusals}, []int{3, 2})
	contains(t, w.request(-1).Instructions, "<tools>", `"name":"seed"`)
	contains(t, w.request(-1).Body.Get("messages.2.content").Str, "<tool_call>", "left_click")
	same(t, "closing tags in the last result", strings.Count(w.request(-1).Told(), "</tool_response>"), 1)
}

func TestChatServerThatDropsTools(t *testing.T) {
	const chatter = "To buy a mug, click it."
	act := fm.Say(tagged(`{"action":"left_click","coordinate":[0,0]}`))
	for name, test := range map[string]struct {
		probed string // the server's answer to the probe
		script []fm.Reply
		did    []string
		tokens int
	}{
		"dropped":     {`"usage":{"prompt_tokens":21}`, []fm.Reply{fm.Say(chatter), act}, []string{"click (0, 0)"}, 3*fm.InputTokens + 21},
		"shown":       {`"usage":{"prompt_tokens":400}`, []fm.Reply{fm.Say(chatter)}, nil, fm.InputTokens + 400},
		"not counted": {`"usage":null`, []fm.Reply{fm.Say(chatter)}, nil, fm.InputTokens},
		"refused":     {`"error":{"message":"max_tokens is too low"}`, []fm.Reply{fm.Say(chatter)}, nil, fm.InputTokens},
		"called":      {"", []fm.Reply{click(1)}, []string{"click (1, 10)"}, 2 * fm.InputTokens},
	} {
		t.Run(name, func(t *testing.T) {
			s := served("smolvlm")
			w := s.world(t, test.script...)
			probes := 0
			s.behind(t, w, func(out http.ResponseWriter, body []byte) []byte {
				if gjson.GetBytes(body, "max_tokens").Int() != 1 {
					return body
				}
				probes++
				fmt.Fprintf(out, `data: {"choices":[{"delta":{},"finish_reason":"length"}],%s}`+"\n\n", test.probed)
				return nil
			})
			same(t, "input tokens", w.run(loop.Completed).Usage.InputTokens, test.tokens)
			w.wantDid(test.did...)
			same(t, "probes", probes, min(1, len(test.probed)))
			same(t, "tools in the prompt", strings.Contains(w.request(-1).Instructions, "<tools>"), name == "dropped")
		})
	}
}

func TestHabitsOfChatServers(t *testing.T) {
	chunk := func(delta string) string { return `data: {"choices":[{"delta":` + delta + "}]}\n\n" }
	whole := chunk(`{"tool_calls":[{"index":0,"id":"","function":{"name":"seed","arguments":"{}"}}]}`)
	const usage = `data: {"choices":[],"usage":{"prompt_tokens":40}}` + "\n\ndata: [DONE]\n\n"
	streams := []string{
		": OPENROUTER PROCESSING\n\n" + whole + whole + usage, // no IDs, one index and no finish reason
		whole + chunk(`{"content":""}`) + "data: [DONE]\n\n",  // Ollama's failure
		`data: {"choices":[{"delta":{"reasoning_content":"Hm.","content":"Done."},"finish_reason":"stop"}]}` + "\n\n" + usage,
	}
	w := newWorld(t, local.connect(gateway(t, func(out http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(out, streams[0])
		streams = streams[1:]
	}), fm.Key))
	w.run(loop.Completed)
	w.wantDid("seed{}", "seed{}")
	same(t, "the reasoning", eventsOf[loop.Said](w)[0], loop.Said{Kind: loop.Reasoning, Text: "Hm."})
	same(t, "warnings", len(eventsOf[loop.Warning](w)), 1)
	contains(t, eventsOf[loop.Warning](w)[0].Text, "OLLAMA_CONTEXT_LENGTH")
}
