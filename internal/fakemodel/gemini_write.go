package fakemodel

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/actions"
)

func (gemini) errorBody(failure Reply) object {
	details := []object{{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": failure.code}}
	return object{"error": object{"code": cmp.Or(failure.status, lateStatus(failure)), "message": failure.message, "details": details}}
}

// lateStatus is the number that an error inside a reply goes by, where errors have numbers.
func lateStatus(failure Reply) int {
	if strings.HasPrefix(failure.code, "invalid") {
		return http.StatusBadRequest
	}
	return http.StatusServiceUnavailable
}

func (s gemini) write(r *Request, reply Reply) (object, []object) {
	if reply.ending == failedLate {
		return s.errorBody(reply), []object{s.errorBody(reply)}
	}
	response := func(candidate object, parts ...object) object {
		return object{"candidates": []object{with(candidate, object{"content": object{"role": "model", "parts": parts}})}}
	}
	var parts, events []object
	end, signed := object{"finishReason": "STOP"}, secondGeneration(r)
	for _, it := range reply.items {
		for _, part := range s.parts(r, it) {
			if part["functionCall"] != nil && !signed {
				part["thoughtSignature"], signed = []byte(s.newID(signaturePrefix)), true
			}
			parts = append(parts, part)
			s.spoken[partKey(r.Task, gjson.Parse(encode(part)))] = r.conversation()
			text, isText := part["text"].(string)
			for _, piece := range chunks(text) {
				events = append(events, response(object{}, with(part, object{"text": piece})))
			}
			if !isText {
				events = append(events, response(object{}, part))
			}
		}
		if it.kind == refusal {
			end["finishReason"] = "SAFETY"
		}
	}
	if reply.ending == incomplete {
		end["finishReason"] = "MAX_TOKENS"
	}
	usage := object{"usageMetadata": object{"promptTokenCount": InputTokens, "candidatesTokenCount": OutputTokens}}
	return with(response(end, parts...), usage), append(events, with(response(end, object{"text": ""}), usage))
}

func (s gemini) parts(r *Request, it item) []object {
	call := func(name string, args object) object {
		fields := object{"name": name, "args": args}
		if !secondGeneration(r) {
			fields["id"] = cmp.Or(it.id, s.newID("call"))
		}
		if it.flag != "" {
			args["safety_decision"] = object{"decision": "require_confirmation", "explanation": it.flag}
		}
		return object{"functionCall": fields}
	}
	switch it.kind {
	case answer, commentary:
		return []object{{"text": it.text}}
	case reasoning:
		return []object{{"text": it.text, "thought": true}}
	case computer:
		var calls []object
		for _, action := range it.actions {
			calls = append(calls, call(geminiAction(action, cmp.Or(r.Screen.Size(), s.Display), secondGeneration(r))))
		}
		return calls
	case function:
		return []object{call(it.name, parse(it.text))}
	case freeText:
		return []object{call(it.name, object{"input": it.text})}
	case shell:
		return []object{call("shell", object{"commands": it.commands})}
	case raw:
		return []object{parse(it.text)}
	default:
		return nil
	}
}

// onGrid returns the first point of the 1000 by 1000 grid that is not before a pixel.
func onGrid(p actions.Point, screen actions.Size) (x, y int) {
	return (p.X*1000 + screen.Width - 1) / screen.Width, (p.Y*1000 + screen.Height - 1) / screen.Height
}

// geminiAction spells the actions that scripts use. [Raw] serves for the others.
func geminiAction(a actions.Action, screen actions.Size, legacy bool) (name string, args object) {
	args = object{}
	if a.At != nil {
		args["x"], args["y"] = onGrid(*a.At, screen)
	}
	var names [2]string
	switch a.Kind {
	case actions.Click:
		names = [2]string{"click", "click_at"}
	case actions.Type:
		names, args["text"] = [2]string{"type", "type"}, a.Text
	case actions.Keypress:
		names, args["keys"] = [2]string{"hotkey", "key_combination"}, a.Keys
	default:
		names = [2]string{"take_screenshot", "open_web_browser"}
	}
	if legacy {
		return names[1], args
	}
	return names[0], args
}
