package fakemodel

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

func (openAI) errorBody(failure Reply) object {
	return object{"error": object{"type": failure.code, "code": failure.code, "message": failure.message, "param": nil}}
}

func (s openAI) write(r *Request, reply Reply) (object, []object) {
	stores := r.Body.Get("store").Raw != "false"
	body := object{"id": s.newID("resp"), "object": "response", "model": r.Body.Get("model").Str, "store": stores, "status": "in_progress"}
	events := []object{{"type": "response.created", "response": body}}

	after, output := r.conversation(), []object{}
	for i, it := range reply.items {
		if i == 0 || reply.items[i-1].kind != reasoning || it.kind == reasoning {
			s.serial++
		}
		out := openAIItem(it, strconv.Itoa(s.serial), slices.Contains(r.Tools, "computer_use_preview"))
		output, events = append(output, out), append(events, itemEvents(out, i)...)
		after.hear(gjson.Parse(encode(out)))
		if id, ok := out["id"].(string); ok {
			s.spoken[id] = after
		}
	}
	if stores {
		s.stored[body["id"].(string)] = after
	}

	body = with(body, object{"status": "completed", "output": output, "usage": object{"input_tokens": InputTokens, "output_tokens": OutputTokens}})
	switch reply.ending {
	case incomplete:
		body["status"], body["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	case failedLate:
		body["status"], body["error"] = "failed", object{"code": reply.code, "message": reply.message}
	case failedBare:
		body["status"], body["error"] = "failed", nil
	default:
	}
	events = append(events, object{"type": "response." + body["status"].(string), "response": body})
	if reply.ending == failedBare && reply.code != "" {
		events = append(events, object{"type": "error", "error": object{"type": "too_many_requests", "code": reply.code, "message": reply.message}})
	}
	return body, events
}

// hear notes that an output item needs an answer, or is one.
func (c *conversation) hear(item gjson.Result) {
	if answerType(item) != "" {
		c.owed = append(c.owed, item)
	} else if item.Get("call_id").Exists() {
		c.owed = slices.DeleteFunc(c.owed, func(call gjson.Result) bool { return callID(call) == callID(item) })
	}
}

func openAIItem(it item, number string, preview bool) object {
	message := func(phase string, part object) object {
		return object{"type": "message", "id": "msg_" + number, "role": "assistant", "status": "completed", "phase": phase, "content": []object{part}}
	}
	call := func(kind, prefix string, fields object) object {
		return with(fields, object{"type": kind, "id": prefix + number, "call_id": cmp.Or(it.id, "call_"+number), "status": "completed"})
	}
	switch it.kind {
	case answer:
		return message("final_answer", object{"type": "output_text", "text": it.text, "annotations": []any{}})
	case commentary:
		return message("commentary", object{"type": "output_text", "text": it.text, "annotations": []any{}})
	case refusal:
		return message("final_answer", object{"type": "refusal", "refusal": it.text})
	case reasoning:
		summary := []object{{"type": "summary_text", "text": it.text}}
		return object{"type": "reasoning", "id": "rs_" + number, "summary": summary, "encrypted_content": "sealed" + number}
	case computer:
		fields := object{"actions": it.actions}
		if preview {
			fields = object{"action": it.actions[0], "pending_safety_checks": []any{}}
		}
		if it.flag != "" {
			fields["pending_safety_checks"] = []object{{"id": "cu_sc_" + number, "code": "malicious_instructions", "message": it.flag}}
		}
		return call("computer_call", "cu_", fields)
	case function:
		return call("function_call", "fc_", object{"name": it.name, "arguments": it.text})
	case freeText:
		return call("custom_tool_call", "ctc_", object{"name": it.name, "input": it.text})
	case shell:
		return call("shell_call", "sh_", object{"action": object{"commands": it.commands, "timeout_ms": nil, "max_output_length": 4096}})
	default:
		return parse(it.text)
	}
}

func itemEvents(out object, index int) []object {
	events := []object{{"type": "response.output_item.added", "output_index": index, "item": with(out, object{"status": "in_progress"})}}
	fields := gjson.Parse(encode(out))
	for _, text := range [][2]string{{"summary.0.text", "response.reasoning_summary_text.delta"}, {"content.0.text", "response.output_text.delta"}} {
		for _, piece := range chunks(fields.Get(text[0]).Str) {
			events = append(events, object{"type": text[1], "output_index": index, "item_id": out["id"], "delta": piece})
		}
	}
	return append(events, object{"type": "response.output_item.done", "output_index": index, "item": out})
}
