package loop_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/anthropic"
)

func member(name, input string) fm.Reply {
	return fm.Raw(fmt.Sprintf(`{"type":"tool_use","id":"t%x","toolset_name":"computer","name":%q,"input":%s}`, name+input, name, input))
}

func TestEveryMemberOfTheToolset(t *testing.T) {
	var turn fm.Reply
	var want []string
	for _, m := range [][]string{
		{"left_click", `{"coordinate":[1,2],"text":"ctrl+shift"}`, "click (1, 2) holding ctrl+shift"},
		{"left_click", `{"coordinate":null}`, "click (the pointer)"},
		{"right_click", `{"coordinate":[1,2]}`, "right click (1, 2)"},
		{"middle_click", `{"coordinate":[1,2]}`, "wheel click (1, 2)"},
		{"double_click", `{"coordinate":[1,2]}`, "double click (1, 2)"},
		{"triple_click", `{"coordinate":[1,2]}`, "triple click (1, 2)"},
		{"left_click_drag", `{"start_coordinate":[1,2],"coordinate":[3,4]}`, "drag (1, 2) to (3, 4)"},
		{"left_click_drag", `{"coordinate":[3,4]}`, "mouse down (the pointer)", "move (3, 4)", "mouse up (the pointer)"},
		{"left_mouse_down", `{}`, "mouse down (the pointer)"},
		{"left_mouse_up", `{}`, "mouse up (the pointer)"},
		{"scroll", `{"scroll_direction":"up","scroll_amount":3,"coordinate":[1,2]}`, "scroll by 0, -300 at (1, 2)"},
		{"scroll", `{"scroll_direction":"right","scroll_amount":1,"text":"shift"}`, "scroll by 100, 0 at (the pointer) holding shift"},
		{"type", `{"text":"héllo"}`, `type "héllo"`},
		{"key", `{"text":"Page_Down","repeat":2}`, "keypress Page_Down", "keypress Page_Down"},
		{"key", `{"text":"ctrl+a BackSpace"}`, "keypress ctrl+a", "keypress BackSpace"},
		{"hold_key", `{"text":"shift","duration":2}`, "hold key shift 2s"},
		{"wait", `{"duration":0.5}`, "wait 500ms"},
		{"mouse_move", `{"coordinate":[30,40]}`, "move (30, 40)"},
		{"cursor_position", `{}`},
		{"screenshot", `{}`},
		{"zoom", `{"region":[0,0,50,100]}`},
	} {
		turn, want = turn.And(member(m[0], m[1])), append(want, m[2:]...)
	}
	w := claude.world(t, turn)
	w.run(loop.Completed)
	w.wantDid(want...)
	r := w.request(2).Results
	same(t, "answers", []any{r[0].Text, len(r[0].Images), r[18].Text, r[19].Images[0].Size(), r[20].Images[0].Size()},
		[]any{"OK", 0, "X=30, Y=40", display, actions.Size{Width: 100, Height: 200}})
}

func TestBadMembersHaltTheBatch(t *testing.T) {
	for _, m := range [][3]string{
		{"pinch", `{}`, "no such action"},
		{"left_click", `{"coordinate":[1]}`, "[1]"},
		{"mouse_move", `{}`, "needs both x and y"},
		{"scroll", `{"scroll_direction":"back"}`, "up, down, left or right"},
		{"key", `{"text":"a","repeat":101}`, "1 to 100"},
		{"key", `{"text":"hyperspace"}`, "hyperspace"},
		{"wait", `{"duration":301}`, "0 to 300"},
		{"zoom", `{"region":[1,2]}`, "x0, y0, x1, y1"},
		{"zoom", `{"region":[0,0,999,9]}`, "999"},
	} {
		w := claude.world(t, member(m[0], m[1]).And(click(1)))
		w.run(loop.Completed)
		w.wantDid()
		results := w.request(2).Results
		contains(t, results[0].Text, m[2])
		same(t, "the results", []any{results[0].Failed, results[1].Failed, results[1].Text}, []any{true, true, "Not executed: an earlier computer action in this turn failed."})
	}
}

func TestLargeDisplayIsScaled(t *testing.T) {
	t.Parallel()
	w := service{vendor: claudeAPI, model: "claude-sonnet-4-6"}.world(t, fm.Act(fm.Click(784, 100)), fm.Call("computer", `{"action":"cursor_position"}`), fm.Act(fm.Click(1600, 1)))
	w.env.Display = actions.Size{Width: 3136, Height: 400}
	w.run(loop.Completed)
	w.wantDid("click (1569, 201)")
	same(t, "sizes", []any{w.request(2).Screen.Size().String(), fields(w.request(1), "tools.0.display_width_px", "tools.0.display_height_px")}, []any{"1568x200", "[1568,200]"})
	contains(t, w.request(3).Told(), "X=784, Y=100")
	contains(t, w.request(4).Told(), "(1600, 1) is outside the 1568x200 screen")

	for name, want := range map[string]string{"claude-haiku-4-5": "1389x868", "claude-opus-5-5": "1440x900"} {
		model := must(anthropic.New(anthropic.Options{Model: name, APIKey: fm.Key}))
		same(t, "the screen of "+name, model.Screen(actions.Size{Width: 1440, Height: 900}).String(), want)
	}
}

func TestVersionsFollowTheModel(t *testing.T) {
	for model, want := range map[string][2]string{
		"claude-opus-5-5":            {"computer_toolset_20260801", "thinking-binding-controls-2026-08-01,context-management-2025-06-27"},
		"claude-sonnet-5":            {"computer_toolset_20260801", ""},
		"claude-opus-4-8":            {"computer_toolset_20260801", ""},
		"claude-opus-4-5-20251101":   {"computer_20251124", "computer-use-2025-11-24"},
		"claude-sonnet-4-6":          {"computer_20251124", "computer-use-2025-11-24"},
		"claude-haiku-4-5":           {"computer_20250124", "computer-use-2025-01-24"},
		"claude-sonnet-4-20250514":   {"computer_20250124", "computer-use-2025-01-24"},
		"claude-3-5-sonnet-20241022": {"computer_20241022", "computer-use-2024-10-22"},
	} {
		w := service{vendor: claudeAPI, model: model}.world(t, click(1))
		w.run(loop.Completed)
		w.wantDid("click (1, 10)")
		same(t, model, [2]string{w.request(1).Body.Get("tools.0.type").Str, w.request(1).Header.Get("Anthropic-Beta")}, want)
	}

	w := claude.world(t)
	w.agent.Model = must(anthropic.New(anthropic.Options{
		Model: "claude-opus-5", ComputerTool: "computer_20251124", Betas: []string{"extra"}, APIKey: fm.Key, BaseURL: w.server.AnthropicURL,
	}))
	w.run(loop.Completed)
	same(t, "the overridden version", []any{fields(w.request(1), "tools.0.type", "tools.0.enable_zoom"), w.request(1).Header.Get("Anthropic-Beta")},
		[]any{`["computer_20251124",true]`, "extra,computer-use-2025-11-24"})
}

func TestAnthropicRequest(t *testing.T) {
	const redacted = `{"data":"c2VhbGVk","type":"redacted_thinking"}`
	w := claude.world(t, fm.Think("A <b> & c").And(fm.Raw(redacted), fm.Comment(" "), click(1)), click(2), fm.Comment("Wait.").Paused())
	w.agent.Settings = loop.Settings{Effort: "low", MaxOutputTokens: 900, ParallelCalls: new(false)}
	w.run(loop.Completed)
	r := w.request(3)
	same(t, "settings", fields(r, "output_config", "max_tokens", "tool_choice", "thinking.type"),
		`[{"effort":"low"},900,{"disable_parallel_tool_use":true,"type":"auto"},"adaptive"]`)
	same(t, "the replayed turn", fields(r, "messages.1.content.#.type", "messages.1.content.1"), `[["thinking","redacted_thinking","tool_use"],`+redacted+`]`)
	same(t, "breakpoints", []any{fields(r, "system.0.cache_control.type", "messages.4.content.0.cache_control.type"), strings.Count(r.Body.Raw, "cache_control")},
		[]any{`["ephemeral","ephemeral"]`, 3})
	same(t, "the last message after a pause", fields(w.request(4), "messages.#", "messages.5.role"), `[6,"assistant"]`)

	w.agent.Settings.Temperature, w.talk = new(0.5), nil
	contains(t, fmt.Sprint(w.agent.Validate()), "temperature")
}

func TestAnthropicToolChoice(t *testing.T) {
	for _, test := range []struct {
		model, effort string
		policy        loop.Policy
		want          string
	}{
		{"claude-haiku-4-5", "", loop.Policy{Tool: "seed"}, `[{"name":"seed","type":"tool"}]`},
		{"claude-haiku-4-5", "", loop.Policy{Choice: loop.ChoiceRequired}, `[{"type":"any"}]`},
		{"claude-haiku-4-5", "medium", loop.Policy{Tool: "seed"}, `[{"type":"auto"},4096]`},
		{"claude-opus-5-5", "", loop.Policy{Tool: "seed"}, `[{"type":"auto"}]`},
		{"claude-opus-5-5", "", loop.Policy{Choice: loop.ChoiceNone}, `[{"type":"none"}]`},
	} {
		w := service{vendor: claudeAPI, model: test.model}.world(t, fm.Call("seed", "{}"))
		w.agent.Policy, w.agent.Settings.Effort = test.policy, test.effort
		w.run(loop.Completed)
		same(t, fmt.Sprint(test), fields(w.request(1), "tool_choice", "thinking.budget_tokens"), test.want)
	}
}
