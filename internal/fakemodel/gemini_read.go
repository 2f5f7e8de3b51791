package fakemodel

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

type gemini struct {
	*Server
	vertex bool
}

var (
	geminiFunction = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$`)
	geminiActions  = strings.Fields(`click double_click triple_click middle_click right_click mouse_down mouse_up move type
		press_key key_down key_up hotkey scroll drag_and_drop navigate go_back go_forward wait take_screenshot
		click_at hover_at move_to type_text_at key_combination scroll_at scroll_document wait_5_seconds open_web_browser search`)
)

// secondGeneration has the legacy actions, and gives its calls neither IDs nor signatures.
func secondGeneration(r *Request) bool { return strings.HasPrefix(r.Model, "gemini-2") }

func (s gemini) read(r *Request) error {
	switch key := r.Header.Get("X-Goog-Api-Key"); {
	case s.vertex && r.bearer() != Key:
		return rejection{http.StatusUnauthorized, "ACCESS_TOKEN_TYPE_UNSUPPORTED", "Request had invalid authentication credentials."}
	case !s.vertex && key != Key:
		return rejection{http.StatusBadRequest, "API_KEY_INVALID", "API key not valid. Please pass a valid API key."}
	case secondGeneration(r) && r.Body.Get("generationConfig.thinkingConfig.thinkingLevel").Exists():
		return errors.New("thinking level is not supported for this model")
	}
	r.Instructions = r.Body.Get("systemInstruction.parts.0.text").Str
	if err := cmp.Or(unknownField(r.Body, "contents systemInstruction tools toolConfig generationConfig"), s.readTools(r)); err != nil {
		return err
	}
	in := geminiInput{request: r}
	var before *conversation
	contents := r.Body.Get("contents").Array()
	for i, content := range contents {
		parts := content.Get("parts").Array()
		var err error
		switch role := content.Get("role").Str; {
		case len(parts) == 0 || role != "user" && (i == 0 || i == len(contents)-1):
			err = errors.New("no content may be empty, and the first and the last must be the user's")
		case role == "user":
			err = in.user(parts)
		default:
			err = in.model(parts)
			before = cmp.Or(s.spoken[partKey(in.first, parts[len(parts)-1])], before)
		}
		if err != nil {
			return fmt.Errorf("contents[%d]: %w", i, err)
		}
	}
	if in.blind {
		return errors.New("computer use requires the function response to contain an image of mime_type image/png")
	}
	r.follow(before, in.first)
	return nil
}

func partKey(task string, part gjson.Result) string {
	call := part.Get("functionCall")
	return task + "\x00" + cmp.Or(call.Get("id").Str, call.Get("name").Str+encode(call.Get("args").Value())+part.Get("text").Str)
}

func (gemini) readTools(r *Request) error {
	computer := r.Body.Get("tools.#(computerUse).computerUse")
	if computer.Exists() {
		r.Tools = append(r.Tools, "computer")
	}
	if computer.Exists() && computer.Get("environment").Str != "ENVIRONMENT_BROWSER" {
		return errors.New("computerUse needs an environment")
	}
	for _, function := range r.Body.Get("tools.#.functionDeclarations|@flatten").Array() {
		name := function.Get("name").Str
		switch {
		case !geminiFunction.MatchString(name) || slices.Contains(r.Tools, name):
			return fmt.Errorf("the function name %q is illegal or not unique", name)
		case computer.Exists() && slices.Contains(geminiActions, name):
			return fmt.Errorf("the function %s has the name of a predefined one", name)
		}
		if err := cmp.Or(unknownField(function, "name description parametersJsonSchema"), checkArrays(function.Get("parametersJsonSchema"))); err != nil {
			return err
		}
		r.Tools = append(r.Tools, name)
	}
	for _, name := range r.Body.Get("toolConfig.functionCallingConfig.allowedFunctionNames").Array() {
		if !slices.Contains(r.Tools, name.Str) {
			return fmt.Errorf("allowedFunctionNames has %s, which is not declared", name)
		}
	}
	return nil
}

// geminiInput walks through the contents of one request.
type geminiInput struct {
	request *Request
	first   string
	owed    []gjson.Result
	// blind is set while the newest response to an action has no picture.
	blind bool
}

var errResponseCount = errors.New("the number of function response parts must equal the number of function call parts of the turn")

const signaturePrefix = "signed:"

func validSignature(encoded string) bool {
	signature, _ := base64.StdEncoding.DecodeString(encoded) // what does not decode is not valid
	return strings.HasPrefix(string(signature), signaturePrefix) || base64.URLEncoding.EncodeToString(signature) == "skip_thought_signature_validator"
}

func (in *geminiInput) model(parts []gjson.Result) error {
	if len(in.owed) > 0 {
		return errResponseCount
	}
	in.request.Results, in.request.Messages = nil, nil
	for _, part := range parts {
		call := part.Get("functionCall")
		switch {
		case !call.Exists() && part.Get("text").Str == "":
			return errors.New("a part's data must have one initialized field")
		case !call.Exists():
		case len(in.owed) == 0 && !secondGeneration(in.request) && !validSignature(part.Get("thoughtSignature").Str):
			return errors.New("function call is missing a thought_signature in functionCall parts")
		default:
			in.owed = append(in.owed, call)
		}
	}
	return nil
}

func (in *geminiInput) user(parts []gjson.Result) error {
	r := in.request
	if len(in.owed) > 0 && len(in.owed) != len(parts) {
		return errResponseCount
	}
	for _, part := range parts {
		var err error
		switch response, text := part.Get("functionResponse"), part.Get("text").Str; {
		case response.Exists() != (len(in.owed) > 0):
			err = errResponseCount
		case response.Exists():
			err = in.response(response)
		case text != "":
			in.first, r.Messages = cmp.Or(in.first, text), append(r.Messages, text)
		default:
			err = in.blob(part, &Result{})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (in *geminiInput) response(response gjson.Result) error {
	call, fields := in.owed[0], response.Get("response")
	name := call.Get("name").Str
	isAction := slices.Contains(geminiActions, name)
	switch {
	case response.Get("name").Str != name || response.Get("id").Str != call.Get("id").Str:
		return fmt.Errorf("the response to %s has another name or ID, or is out of order", name)
	case !fields.IsObject():
		return errors.New("function_response.response is required")
	case isAction && fields.Get("url").Str == "":
		return errors.New("computer use requires the function response to contain the URL of the web page in field 'url'")
	case call.Get("args.safety_decision").Exists() && !fields.Get("safety_acknowledgement").Bool():
		return fmt.Errorf("the safety decision from function call %s must be acknowledged", name)
	}
	failure := fields.Get("error")
	result := Result{CallID: call.Get("id").Str, Text: fields.Get("output").Str + failure.Str, Failed: failure.Exists()}
	for _, part := range response.Get("parts").Array() {
		if err := in.blob(part, &result); err != nil {
			return err
		}
	}
	if isAction {
		in.blind = response.Get("parts.0.inlineData.mimeType").Str != "image/png"
	}
	in.owed, in.request.Results = in.owed[1:], append(in.request.Results, result)
	return nil
}

func (in *geminiInput) blob(part gjson.Result, result *Result) error {
	switch mediaType := part.Get("inlineData.mimeType").Str; mediaType {
	case "application/pdf":
		result.Files++
		return nil
	case "image/png", "image/jpeg", "image/webp":
		frame, err := in.request.see(mediaType, part.Get("inlineData.data").Str)
		result.Images = append(result.Images, frame)
		return err
	}
	return fmt.Errorf("the part %.80s is empty or of an unsupported type", part.Raw)
}
