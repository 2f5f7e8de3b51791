package fakemodel

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

type anthropic struct {
	*Server
	platform platform
}

const anthropicFields = "model max_tokens messages system tools tool_choice thinking output_config stream cache_control context_management"

// What the models of each age take. A model that none of these match is one of the newest.
var (
	smallImageModels = regexp.MustCompile(`claude-(3|\w+-4-[1-6])`)
	oldToolModels    = regexp.MustCompile(`claude-(3|\w+-4-[1-7])`)
	unboundModels    = regexp.MustCompile(`claude-(3|\w+-4|\w+-5$)`)
)

var toolBetas = map[string]string{
	"computer_20251124": "computer-use-2025-11-24",
	"computer_20250124": "computer-use-2025-01-24",
	"computer_20241022": "computer-use-2024-10-22",
}

func (s anthropic) read(r *Request) error {
	if err := s.platform.admit(r); err != nil {
		return err
	}
	r.Instructions = r.Body.Get("system.0.text").Str
	if err := cmp.Or(checkOptions(r), s.readTools(r)); err != nil {
		return err
	}
	in := anthropicInput{request: r}
	var before *conversation
	for i, message := range r.Body.Get("messages").Array() {
		blocks := message.Get("content").Array()
		var err error
		switch role := message.Get("role").Str; {
		case len(blocks) == 0 || i == 0 && role != "user":
			err = errors.New("no message may be empty, and the first must be the user's")
		case role == "user":
			err = in.user(blocks)
		default:
			err = in.assistant(blocks)
			before = cmp.Or(s.spoken[spokenKey(in.first, blocks[len(blocks)-1])], before)
		}
		if err != nil {
			return fmt.Errorf("messages.%d: %w", i, err)
		}
	}
	if len(in.owed) > 0 {
		return fmt.Errorf("tool_use %s has no tool_result", in.owed[0].Get("id"))
	}
	r.follow(before, in.first)
	return s.platform.checkImages(r.images, in.longestSide, in.heaviestImage)
}

func spokenKey(task string, block gjson.Result) string {
	return task + "\x00" + cmp.Or(block.Get("id").Str, block.Get("signature").Str, block.Get("text").Str)
}

func hasBeta(r *Request, beta string) bool {
	return strings.Contains(strings.Join(r.Header.Values("Anthropic-Beta"), ","), beta)
}

func checkOptions(r *Request) error {
	thinking, choice := r.Body.Get("thinking"), r.Body.Get("tool_choice.type").Str
	switch {
	case r.Body.Get("max_tokens").Int() <= thinking.Get("budget_tokens").Int():
		return errors.New("max_tokens is required, and must exceed the thinking budget")
	case thinking.Exists() && (choice == "any" || choice == "tool"):
		return errors.New("thinking may not be enabled when tool_choice forces tool use")
	case thinking.Get("type").Str == "enabled" && thinking.Get("budget_tokens").Int() < 1024:
		return errors.New("thinking.budget_tokens must be at least 1024")
	case thinking.Get("block_binding").Exists() && !hasBeta(r, "thinking-binding-controls-2026-08-01"):
		return errors.New("thinking.block_binding: extra inputs are not permitted")
	case r.Body.Get("context_management").Exists() && !hasBeta(r, "context-management-2025-06-27"):
		return errors.New("context_management: extra inputs are not permitted")
	case strings.Count(r.Body.Raw, `"cache_control":`) > 4:
		return errors.New("a maximum of 4 blocks with cache_control may be provided")
	}
	return nil
}

func (s anthropic) readTools(r *Request) error {
	model := r.Model
	for _, tool := range r.Body.Get("tools").Array() {
		name, kind := nameOf(tool), tool.Get("type").Str
		beta, old := toolBetas[kind]
		var err error
		switch toolset := strings.HasSuffix(kind, "_toolset_20260801"); {
		case !toolName.MatchString(name) || slices.Contains(r.Tools, name):
			err = fmt.Errorf("the tool name %q is illegal or not unique", name)
		case toolset && (oldToolModels.MatchString(model) || s.platform == bedrock),
			old && !unboundModels.MatchString(model) && s.platform != bedrock:
			err = fmt.Errorf("%q does not support tool types: %s", model, kind)
		case toolset:
			err = unknownField(tool, "type configs cache_control")
		case old && (!hasBeta(r, beta) || name != "computer" || tool.Get("display_width_px").Int() == 0):
			err = fmt.Errorf("%s needs the beta %s, its name and a display size", kind, beta)
		case kind == "" && tool.Get("input_schema.type").Str != "object":
			err = fmt.Errorf("the input_schema of %s is not of type object", name)
		case kind == "" && len(tool.Get("input_schema.[oneOf,allOf,anyOf]").Array()) > 0:
			err = errors.New("input_schema does not support oneOf, allOf, or anyOf at the top level")
		case kind == "":
			err = checkForClaude(tool.Get("input_schema"))
		}
		if err != nil {
			return err
		}
		r.Tools = append(r.Tools, name)
	}
	if name := r.Body.Get("tool_choice.name"); name.Exists() && !slices.Contains(r.Tools, name.Str) {
		return fmt.Errorf("tool_choice names %s, which is not in tools", name)
	}
	return nil
}

// anthropicInput walks through the messages of one request.
type anthropicInput struct {
	request *Request
	first   string
	owed    []gjson.Result
	ids     []string
	// prefix is the digest of all blocks so far, to which thinking is bound.
	prefix string
	// longestSide is in pixels, and heaviestImage in bytes after base64.
	longestSide, heaviestImage int
}

func bind(prefix string, block gjson.Result) string {
	fields := parse(block.Raw)
	delete(fields, "cache_control")
	return digest(prefix + encode(fields))
}

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

func (in *anthropicInput) assistant(blocks []gjson.Result) error {
	r := in.request
	if len(in.owed) > 0 {
		return fmt.Errorf("tool_use %s has no tool_result", in.owed[0].Get("id"))
	}
	if blocks[len(blocks)-1].Get("type").Str == "thinking" {
		return errors.New("the final block in an assistant message cannot be thinking")
	}
	r.Results, r.Messages = nil, nil
	bound := !unboundModels.MatchString(r.Model)
	drops := r.Body.Get("thinking.block_binding.prefix_mismatch_behavior").Str == "drop_block"
	for _, block := range blocks {
		seal, prefix, _ := strings.Cut(block.Get("signature").Str, ".")
		switch kind, id := block.Get("type").Str, block.Get("id").Str; {
		case kind == "thinking" && seal != digest(block.Get("thinking").Str):
			return errors.New("invalid signature in thinking block")
		case kind == "thinking" && bound && prefix != in.prefix && drops:
			r.droppedThinking = true
		case kind == "thinking" && bound && prefix != in.prefix:
			return errors.New("the block is bound to a different conversation")
		case kind == "text" && strings.TrimSpace(block.Get("text").Str) == "":
			return errors.New("text content blocks must be non-empty")
		case kind == "tool_use" && (slices.Contains(in.ids, id) || !block.Get("input").IsObject()):
			return errors.New("tool_use ids must be unique, and inputs objects")
		case kind == "tool_use":
			in.ids, in.owed = append(in.ids, id), append(in.owed, block)
		}
		in.prefix = bind(in.prefix, block)
	}
	return nil
}

func (in *anthropicInput) user(blocks []gjson.Result) error {
	r := in.request
	for _, block := range blocks {
		in.prefix = bind(in.prefix, block)
		if block.Get("type").Str == "tool_result" {
			if err := in.result(block); err != nil {
				return err
			}
			continue
		}
		if len(in.owed) > 0 {
			return fmt.Errorf("the tool_result for %s must come first", in.owed[0].Get("id"))
		}
		if strings.HasPrefix(block.Get("text").Str, "Browser report") {
			return errors.New("text from a page is given as the user's words") // the service's guide forbids it
		}
		message, err := in.content(block)
		if err != nil {
			return err
		}
		if in.first = cmp.Or(in.first, message.Text); message.Text != "" {
			r.Messages = append(r.Messages, message.Text)
		}
	}
	return nil
}

func (in *anthropicInput) result(block gjson.Result) error {
	id := block.Get("tool_use_id").Str
	if len(in.owed) == 0 || in.owed[0].Get("id").Str != id {
		return fmt.Errorf("the tool_result for %s answers no tool_use, or is out of order", id)
	}
	if in.owed[0].Get("toolset_name").Str != block.Get("toolset_name").Str {
		return fmt.Errorf("the tool_result for %s has the wrong toolset_name", id)
	}
	result, err := in.content(block.Get("content"))
	if name := in.owed[0].Get("name").Str; aboutTabs.MatchString(name) && block.Get("toolset_name").Exists() && !block.Get("is_error").Bool() {
		result, err = readTabs(name, block.Get("content"))
	}
	result.CallID, result.Failed = id, block.Get("is_error").Bool()
	if result.Failed && (result.Text == "" || len(result.Images)+result.Files > 0) {
		return errors.New("if is_error is true, there must be content and all of it text")
	}
	in.owed, in.request.Results = in.owed[1:], append(in.request.Results, result)
	return err
}

func (in *anthropicInput) content(blocks gjson.Result) (result Result, _ error) {
	maxSide, maxTokens := 2576, 4784
	if smallImageModels.MatchString(in.request.Model) {
		maxSide, maxTokens = 1568, 1568
	}
	for _, block := range blocks.Array() {
		switch kind := block.Get("type").Str; {
		case kind == "text" && strings.TrimSpace(block.Get("text").Str) != "":
			result.Text += block.Get("text").Str
		case kind == "document" && block.Get("source.type").Str == "text":
			result.Text += block.Get("source.data").Str
		case kind == "document":
			result.Files++
		case kind == "image":
			f, err := in.request.see(block.Get("source.media_type").Str, block.Get("source.data").Str)
			if err != nil {
				return result, err
			}
			if max(f.Width, f.Height) > maxSide || ((f.Width+27)/28)*((f.Height+27)/28) > maxTokens {
				return result, fmt.Errorf("an image of %s is too large for the model", f.Size())
			}
			in.longestSide = max(in.longestSide, f.Width, f.Height)
			in.heaviestImage = max(in.heaviestImage, len(block.Get("source.data").Str))
			result.Images = append(result.Images, f)
		default:
			return result, fmt.Errorf("the block %.80s is empty or of an unknown type", block.Raw)
		}
	}
	return result, nil
}
