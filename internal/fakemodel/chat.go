package fakemodel

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/actions"
)

// chat keeps the rules of all of Ollama, llama.cpp, vLLM and OpenRouter at once, and has their habits.
type chat struct{ *Server }

const chatFields = "model messages tools tool_choice parallel_tool_calls max_tokens temperature reasoning_effort stream stream_options"

func (s chat) read(r *Request) error {
	switch choice := r.Body.Get("tool_choice"); {
	case r.bearer() != Key && r.bearer() != "":
		return rejection{http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided: " + r.bearer()}
	case choice.Exists() && (choice.Type != gjson.String || !r.Body.Get("tools").Exists()):
		return errors.New("tool_choice must be a string, and needs tools")
	}
	if err := unknownField(r.Body, chatFields); err != nil {
		return err
	}
	for _, function := range r.Body.Get("tools.#.function").Array() {
		name := function.Get("name").Str
		if !toolName.MatchString(name) || slices.Contains(r.Tools, name) {
			return fmt.Errorf("the tool name %q is illegal or not unique", name)
		}
		if err := checkArrays(function.Get("parameters")); err != nil {
			return err
		}
		r.Tools = append(r.Tools, name)
	}
	in := chatInput{request: r}
	var before *conversation
	for i, message := range r.Body.Get("messages").Array() {
		if err := in.add(message); err != nil {
			return fmt.Errorf("messages[%d]: %w", i, err)
		}
		if in.role == "assistant" {
			before = cmp.Or(s.spoken[messageKey(in.first, message)], before)
		}
	}
	if len(in.owed) > 0 || in.role == "assistant" {
		return errors.New("each call needs a tool message, and the last message must not be the assistant's")
	}
	r.follow(before, in.first)
	return nil
}

func messageKey(task string, message gjson.Result) string {
	return task + "\x00" + cmp.Or(message.Get("tool_calls|@reverse|0.id").Str, message.Get("content").Str)
}

// chatInput walks through the messages of one request.
type chatInput struct {
	request     *Request
	role, first string
	owed, ids   []string
}

func (in *chatInput) add(message gjson.Result) error {
	r, role, content := in.request, message.Get("role").Str, message.Get("content")
	previous := in.role
	in.role = role
	switch {
	case role == previous && role != "tool", role == "system" && previous != "":
		return errors.New("roles must alternate, and only the first may be system")
	case (role == "tool") != (len(in.owed) > 0):
		return errors.New("tool messages must follow their calls directly, one for each")
	case role == "user":
		return in.user(content)
	case content.Type != gjson.String:
		return fmt.Errorf("the content of a %s message must be a string", role)
	case role == "system":
		r.Instructions = content.Str
	case role == "assistant":
		return in.assistant(message)
	case message.Get("tool_call_id").Str != in.owed[0]:
		return fmt.Errorf("the tool message for %s is out of order", in.owed[0])
	default:
		r.Results = append(r.Results, Result{CallID: in.owed[0], Text: content.Str, Failed: strings.HasPrefix(content.Str, "Error: ")})
		in.owed = in.owed[1:]
	}
	return nil
}

func (in *chatInput) assistant(message gjson.Result) error {
	in.request.Results, in.request.Messages = nil, nil
	for _, call := range message.Get("tool_calls").Array() {
		id := call.Get("id").Str
		if id == "" || slices.Contains(in.ids, id) || !gjson.Valid(call.Get("function.arguments").Str) {
			return errors.New("a call needs an id of its own, and arguments that are JSON")
		}
		in.ids, in.owed = append(in.ids, id), append(in.owed, id)
	}
	return nil
}

// user takes each line as a message, since a client must join its own. Pictures count as the last result's.
func (in *chatInput) user(content gjson.Result) error {
	r := in.request
	for _, part := range content.Array() {
		for line := range strings.Lines(cmp.Or(part.Str, part.Get("text").Str)) {
			line = strings.TrimSuffix(line, "\n")
			in.first, r.Messages = cmp.Or(in.first, line), append(r.Messages, line)
		}
		if !part.IsObject() || part.Get("type").Str == "text" {
			continue
		}
		frame, err := r.seeURL(part.Get("image_url.url").Str)
		if err != nil {
			return err
		}
		if n := len(r.Results); n > 0 {
			r.Results[n-1].Images = append(r.Results[n-1].Images, frame)
		}
	}
	return nil
}

func (chat) errorBody(failure Reply) object { return openAI{}.errorBody(failure) }

func (s chat) write(r *Request, reply Reply) (object, []object) {
	if reply.ending == failedLate {
		return s.errorBody(reply), []object{s.errorBody(reply)}
	}
	message, calls := object{"role": "assistant", "content": ""}, []object{}
	var events []object
	send := func(delta object) { events = append(events, object{"choices": []object{{"delta": delta}}}) }
	for _, it := range reply.items {
		if field := map[itemKind]string{answer: "content", commentary: "content", reasoning: "reasoning", refusal: "refusal"}[it.kind]; field != "" {
			message[field] = it.text
			for _, piece := range chunks(it.text) {
				send(object{field: piece})
			}
		}
		if it.kind == raw {
			message = with(message, parse(it.text))
			send(parse(it.text))
		}
		for _, called := range s.calls(r, it) {
			index, id := len(calls), cmp.Or(it.id, s.newID("call"))
			calls = append(calls, object{"id": id, "type": "function", "function": object{"name": called[0], "arguments": called[1]}})
			message["tool_calls"] = calls
			send(object{"tool_calls": []object{{"index": index, "id": id, "function": object{"name": called[0]}}}})
			for _, piece := range chunks(called[1]) {
				send(object{"tool_calls": []object{{"index": index, "function": object{"arguments": piece}}}})
			}
		}
	}
	s.spoken[messageKey(r.Task, gjson.Parse(encode(message)))] = r.conversation()
	finish := "stop" // beside calls too, as some servers have it
	if reply.ending == incomplete {
		finish = "length"
	}
	usage := object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens}
	events = append(events, object{"choices": []object{{"delta": object{}, "finish_reason": finish}}})
	if r.Body.Get("stream_options.include_usage").Bool() && reply.ending != broken {
		events = append(events, object{"choices": []object{}, "usage": usage})
	}
	return object{"choices": []object{{"message": message, "finish_reason": finish}}, "usage": usage}, events
}

// calls returns the name and the arguments of each call that an item makes.
func (s chat) calls(r *Request, it item) (calls [][2]string) {
	switch it.kind {
	case computer:
		for _, action := range it.actions {
			calls = append(calls, [2]string{"computer_use", encode(s.action(r, action))})
		}
	case function:
		calls = append(calls, [2]string{it.name, it.text})
	case freeText:
		calls = append(calls, [2]string{it.name, encode(object{"input": it.text})})
	case shell:
		calls = append(calls, [2]string{"shell", encode(object{"commands": it.commands})})
	default:
	}
	return calls
}

// action speaks as Qwen3-VL does if that is the model's name, and otherwise in pixels.
func (s chat) action(r *Request, a actions.Action) object {
	verb, input := member(a)
	if a.At != nil && strings.Contains(r.Model, "qwen3") {
		x, y := onGrid(*a.At, cmp.Or(r.Screen.Size(), s.Display))
		input["coordinate"] = []int{x, y}
	}
	if a.Kind == actions.Keypress {
		input = object{"keys": a.Keys}
	}
	return with(input, object{"action": verb})
}
