package fakemodel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/actions"
)

func (anthropic) errorBody(failure Reply) object {
	return object{"type": "error", "error": object{"type": failure.code, "message": failure.message}}
}

func (s anthropic) write(r *Request, reply Reply) (object, []object) {
	body := object{"id": s.newID("msg"), "type": "message", "role": "assistant", "model": r.Model, "content": []any{}}
	if r.droppedThinking {
		body["input_transformations"] = []object{{"type": "thinking_dropped", "reason": "prefix_binding_mismatch"}}
	}
	events := []object{{"type": "message_start", "message": with(body, object{"usage": object{"input_tokens": InputTokens, "output_tokens": 1}})}}
	if reply.ending == failedLate {
		failure := s.errorBody(reply)
		return failure, append(events, failure)
	}
	prefix := ""
	for _, block := range r.Body.Get("messages.#.content|@flatten").Array() {
		prefix = bind(prefix, block)
	}
	content, end := []object{}, object{"stop_reason": "end_turn"}
	for _, it := range reply.items {
		for _, block := range s.blocks(it, prefix, !slices.Contains(r.Tools, "computer")) {
			events = append(events, blockEvents(block, len(content), it)...)
			content = append(content, block)
			parsed := gjson.Parse(encode(block))
			prefix, s.spoken[spokenKey(r.Task, parsed)] = bind(prefix, parsed), r.conversation()
			if block["type"] == "tool_use" {
				end["stop_reason"] = "tool_use"
			}
		}
		if it.kind == refusal {
			end = object{"stop_reason": "refusal", "stop_details": object{"type": "refusal", "explanation": it.text}}
		}
	}
	reasons := map[ending]string{incomplete: "max_tokens", paused: "pause_turn", overflowed: "model_context_window_exceeded"}
	if reason := reasons[reply.ending]; reason != "" {
		end["stop_reason"] = reason
	}
	events = append(events, object{"type": "message_delta", "delta": end, "usage": object{"output_tokens": OutputTokens}}, object{"type": "message_stop"})
	return with(with(body, end), object{"content": content, "usage": object{"input_tokens": InputTokens, "output_tokens": OutputTokens}}), events
}

func (s anthropic) blocks(it item, prefix string, toolset bool) []object {
	use := func(name string, input object) object {
		return object{"type": "tool_use", "id": cmp.Or(it.id, s.newID("toolu")), "name": name, "input": input}
	}
	switch it.kind {
	case answer, commentary:
		return []object{{"type": "text", "text": it.text}}
	case reasoning:
		return []object{{"type": "thinking", "thinking": it.text, "signature": digest(it.text) + "." + prefix}}
	case computer:
		var uses []object
		for _, action := range it.actions {
			if verb, input := member(action); toolset {
				uses = append(uses, with(use(verb, input), object{"toolset_name": "computer"}))
			} else {
				uses = append(uses, use("computer", with(input, object{"action": verb})))
			}
		}
		return uses
	case function:
		return []object{use(it.name, parse(it.text))}
	case freeText:
		return []object{use(it.name, object{"input": it.text})}
	case shell:
		return []object{use("bash", object{"command": strings.Join(it.commands, "\n")})}
	case raw:
		return []object{parse(it.text)}
	default:
		return nil
	}
}

// member spells an action as a member of the computer toolset.
func member(a actions.Action) (verb string, input object) {
	verb, input = string(a.Kind), object{}
	if a.At != nil {
		input["coordinate"] = []int{a.At.X, a.At.Y}
	}
	if text := cmp.Or(a.Text, strings.Join(a.Keys, "+")); text != "" {
		input["text"] = text
	}
	switch a.Kind {
	case actions.Click:
		verb = cmp.Or(map[actions.Button]string{actions.Right: "right_click", actions.Wheel: "middle_click"}[a.Button], "left_click")
	case actions.Move:
		verb = "mouse_move"
	case actions.MouseDown, actions.MouseUp:
		verb = "left_" + verb
	case actions.Keypress:
		verb = "key"
	case actions.Wait, actions.HoldKey:
		input["duration"] = a.Duration.Seconds()
	case actions.Drag:
		from, to := a.Path[0], a.Path[len(a.Path)-1]
		verb, input["start_coordinate"], input["coordinate"] = "left_click_drag", []int{from.X, from.Y}, []int{to.X, to.Y}
	case actions.Scroll:
		for direction, pixels := range map[string]int{"down": a.ScrollY, "up": -a.ScrollY, "right": a.ScrollX, "left": -a.ScrollX} {
			if pixels > 0 {
				input["scroll_direction"], input["scroll_amount"] = direction, pixels/100
			}
		}
	default:
	}
	return verb, input
}

func blockEvents(block object, index int, it item) []object {
	var deltas []object
	pieces := func(kind, field, text string) {
		for _, piece := range chunks(text) {
			deltas = append(deltas, object{"type": kind, field: piece})
		}
	}
	start := block
	switch {
	case it.kind == raw:
	case block["type"] == "text":
		start = with(block, object{"text": ""})
		pieces("text_delta", "text", it.text)
	case block["type"] == "thinking":
		start = with(block, object{"thinking": "", "signature": ""})
		pieces("thinking_delta", "thinking", it.text)
		deltas = append(deltas, object{"type": "signature_delta", "signature": block["signature"]})
	case it.kind == function:
		start = with(block, object{"input": object{}})
		pieces("input_json_delta", "partial_json", it.text)
	default:
		start = with(block, object{"input": object{}})
		pieces("input_json_delta", "partial_json", encode(block["input"]))
	}
	events := []object{{"type": "content_block_start", "index": index, "content_block": start}}
	for _, delta := range deltas {
		events = append(events, object{"type": "content_block_delta", "index": index, "delta": delta})
	}
	return append(events, object{"type": "content_block_stop", "index": index})
}
