package loop

import (
	"bytes"
	"encoding/json"
	"slices"
)

type noSecrets struct{}

func (noSecrets) Redact(text string) string                    { return text }
func (noSecrets) RedactPrefix(text string) (safe, held string) { return text, "" }

func (s sanitizer) text(text string) string { return s.redactor.Redact(text) }

// A model is never told a secret, but it can read one from a picture and repeat it.
// These fields of the vendors' items hold its words. The others must go back as
// they came: IDs, encrypted reasoning, and Claude's signed thinking.
var spokenFields = []string{"text", "refusal", "arguments", "args", "input", "commands", "diff"}

// raw returns a vendor's item byte for byte, unless the model's words in it hold a secret.
func (s sanitizer) raw(raw json.RawMessage) json.RawMessage {
	changed := false
	var walk func(value any, spoken bool) any
	walk = func(value any, spoken bool) any {
		switch value := value.(type) {
		case string:
			if spoken {
				hidden := s.text(value)
				changed = changed || hidden != value
				return hidden
			}
		case []any:
			for i, inner := range value {
				value[i] = walk(inner, spoken)
			}
		case map[string]any:
			for name, inner := range value {
				value[name] = walk(inner, spoken || slices.Contains(spokenFields, name))
			}
		}
		return value
	}
	var item any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&item) == nil {
		item = walk(item, false)
	}
	if changed {
		raw, _ = json.Marshal(item) // what was decoded encodes
	}
	return raw
}

// call returns a call as it may be kept.
func (s sanitizer) call(call Call) *Call {
	call.Input, call.Invalid = s.text(call.Input), s.text(call.Invalid)
	return &call
}
