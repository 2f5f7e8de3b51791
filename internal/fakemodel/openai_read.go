package fakemodel

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

type openAI struct {
	*Server
	azure bool
}

const maxAzureImages = 50

const openAIFields = `model input instructions tools tool_choice parallel_tool_calls previous_response_id store include
	stream truncation reasoning temperature max_output_tokens context_management`

func (s openAI) read(r *Request) error {
	if key := cmp.Or(r.Header.Get("Api-Key"), r.bearer()); key != Key {
		return rejection{http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided: " + key}
	}
	r.Instructions = r.Body.Get("instructions").Str
	if err := cmp.Or(unknownField(r.Body, openAIFields), s.readTools(r)); err != nil {
		return err
	}
	in := openAIInput{request: r}
	if id := r.Body.Get("previous_response_id").Str; id != "" {
		if in.before = s.stored[id]; in.before == nil {
			return rejection{http.StatusBadRequest, "previous_response_not_found", fmt.Sprintf("Previous response with id '%s' not found.", id)}
		}
		in.owed, r.images = in.before.owed, in.before.images
	}
	items := r.Body.Get("input").Array()
	if len(items) == 0 {
		return errors.New("the input is empty")
	}
	for i, item := range items {
		if err := cmp.Or(s.checkReasoning(items, i, r.Body.Get("store").Raw != "false"), in.add(item)); err != nil {
			return err
		}
		if said := s.spoken[item.Get("id").Str]; said != nil {
			in.before, r.Results, r.Messages = said, nil, nil
		}
	}
	if len(in.owed) > 0 {
		return fmt.Errorf("no tool output found for call %s", callID(in.owed[0]))
	}
	if in.pictures > 1 && slices.Contains(r.Tools, "computer") {
		return errors.New("computer tool cannot use multiple image inputs")
	}
	if s.azure && r.images > maxAzureImages {
		return rejection{http.StatusBadRequest, "invalid_request_error", "Exceeded maximum number of images (50) allowed in the request."}
	}
	r.follow(in.before, in.first)
	return nil
}

func (openAI) readTools(r *Request) error {
	for _, tool := range r.Body.Get("tools").Array() {
		name, kind := nameOf(tool), tool.Get("type").Str
		var err error
		switch {
		case !toolName.MatchString(name) || slices.Contains(r.Tools, name):
			err = fmt.Errorf("the tool name %q is illegal or not unique", name)
		case kind == "computer":
			err = unknownField(tool, "type")
		case kind == "computer_use_preview" && r.Body.Get("truncation").Str != "auto":
			err = errors.New("computer_use_preview needs truncation auto")
		case kind == "function" && tool.Get("parameters.type").Str != "object":
			err = fmt.Errorf("the schema of %s is not of type object", name)
		case kind == "function" && tool.Get("strict").Bool():
			err = cmp.Or(checkStrict(tool.Get("parameters")), checkArrays(tool.Get("parameters")))
		case kind == "function":
			err = checkArrays(tool.Get("parameters"))
		}
		if preview := strings.HasPrefix(r.Body.Get("model").Str, "computer-use-preview"); strings.HasPrefix(kind, "computer") && preview == (kind == "computer") {
			err = fmt.Errorf("tool %q is not supported with %s", kind, r.Body.Get("model"))
		}
		if err != nil {
			return err
		}
		r.Tools = append(r.Tools, name)
	}
	chosen := r.Body.Get("tool_choice")
	if chosen.Get("type").Str == "allowed_tools" {
		chosen = chosen.Get("tools")
	}
	for _, tool := range chosen.Array() {
		if tool.IsObject() && !slices.Contains(r.Tools, nameOf(tool)) {
			return fmt.Errorf("tool_choice names %s, which is not in tools", tool.Raw)
		}
	}
	return nil
}

func nameOf(tool gjson.Result) string {
	return cmp.Or(tool.Get("name").Str, tool.Get("server_label").Str, tool.Get("type").Str)
}

// checkReasoning holds a reasoning item and the item that it led to together.
// The server gives the two the same number.
func (s openAI) checkReasoning(items []gjson.Result, i int, stores bool) error {
	id := items[i].Get("id").Str
	prefix, number, _ := strings.Cut(id, "_")
	switch {
	case prefix == "rs" && (i+1 == len(items) || !items[i+1].Get("id").Exists()):
		return fmt.Errorf("item %s of type reasoning was provided without its required following item", id)
	case prefix == "rs" && !stores && items[i].Get("encrypted_content").Str == "":
		return fmt.Errorf("item with id %s not found: items are not persisted when store is false", id)
	case prefix != "rs" && s.spoken["rs_"+number] != nil && (i == 0 || items[i-1].Get("id").Str != "rs_"+number):
		return fmt.Errorf("item %s was provided without its required reasoning item", id)
	}
	return nil
}

// openAIInput walks through the input of one request.
type openAIInput struct {
	request  *Request
	before   *conversation
	owed     []gjson.Result
	first    string
	pictures int
}

func callID(item gjson.Result) string {
	return cmp.Or(item.Get("call_id").Str, item.Get("approval_request_id").Str, item.Get("id").Str)
}

// answerType returns the type of the item that answers this one, if any must.
func answerType(item gjson.Result) string {
	switch kind := item.Get("type").Str; {
	case kind == "mcp_approval_request":
		return "mcp_approval_response"
	case strings.HasSuffix(kind, "_call") && item.Get("call_id").Exists():
		return kind + "_output"
	}
	return ""
}

func (in *openAIInput) add(item gjson.Result) error {
	r, kind := in.request, item.Get("type").Str
	switch {
	case item.Get("role").Str == "user":
		if len(in.owed) > 0 {
			return fmt.Errorf("a message comes before the output of call %s", callID(in.owed[0]))
		}
		message, err := in.content(item.Get("content"))
		in.first, in.pictures = cmp.Or(in.first, message.Text), in.pictures+len(message.Images)
		r.Messages = append(r.Messages, message.Text)
		return err
	case strings.HasSuffix(kind, "_output") || kind == "mcp_approval_response":
		if len(in.owed) == 0 || callID(in.owed[0]) != callID(item) || answerType(in.owed[0]) != kind {
			return fmt.Errorf("the %s for %s answers no call, or is out of order", kind, callID(item))
		}
		result, err := in.result(in.owed[0], item)
		result.CallID, in.owed = callID(item), in.owed[1:]
		r.Results = append(r.Results, result)
		return err
	case kind == "computer_call" && slices.Contains(r.Tools, "computer") && (item.Get("pending_safety_checks").Exists() || item.Get("action").Exists()):
		return errors.New(`pending_safety_checks and action are not supported for the "computer" tool`)
	case kind == "computer_call" && item.Get("action").Exists() == (len(item.Get("actions").Array()) > 0):
		return errors.New("computer call input must include exactly one of action or actions")
	case answerType(item) != "":
		in.owed = append(slices.Clone(in.owed), item)
	}
	return nil
}

func (in *openAIInput) result(call, item gjson.Result) (Result, error) {
	output := item.Get("output")
	switch item.Get("type").Str {
	case "computer_call_output":
		for _, check := range call.Get("pending_safety_checks.#.id").Array() {
			if !item.Get(fmt.Sprintf("acknowledged_safety_checks.#(id==%s)", check.Raw)).Exists() {
				return Result{}, fmt.Errorf("computer tool has unacknowledged safety check for %s", check)
			}
		}
		if output.Get("type").Str != "computer_screenshot" || !strings.HasPrefix(output.Get("image_url").Str, "data:image/png;") {
			return Result{}, errors.New("a computer call's output must be a PNG computer_screenshot")
		}
		return in.content(output)
	case "shell_call_output":
		var result Result
		for _, command := range output.Array() {
			result.Text += command.Get("stdout").Str + command.Get("stderr").Str
			result.Failed = result.Failed || command.Get("outcome.exit_code").Raw != "0"
		}
		return result, nil
	case "apply_patch_call_output":
		return Result{Text: output.Str, Failed: item.Get("status").Str == "failed"}, nil
	case "mcp_approval_response":
		if item.Get("approve").Bool() && item.Get("reason").Exists() {
			return Result{}, errors.New("a reason cannot be given with an approval")
		}
		return Result{Text: item.Get("reason").Str, Failed: !item.Get("approve").Bool()}, nil
	}
	if !output.Exists() {
		return Result{}, errors.New("missing required parameter: output")
	}
	result, err := in.content(output)
	result.Failed = strings.HasPrefix(result.Text, "Error: ")
	return result, err
}

func (in *openAIInput) content(parts gjson.Result) (Result, error) {
	result := Result{Text: parts.Str}
	if parts.Type == gjson.String {
		return result, nil
	}
	for _, part := range parts.Array() {
		switch kind := part.Get("type").Str; kind {
		case "input_text":
			result.Text += part.Get("text").Str
		case "input_file":
			result.Files++
		case "input_image", "computer_screenshot":
			frame, err := in.request.seeURL(part.Get("image_url").Str)
			if err != nil {
				return result, err
			}
			result.Images = append(result.Images, frame)
		default:
			return result, fmt.Errorf("unknown content type %q", kind)
		}
	}
	return result, nil
}
