// Package jsonlayout writes JSON that reads well in a diff.
package jsonlayout

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Marshal gives each item a line of its own down to a depth, and keeps what lies deeper on that line. The value must be plain data.
// A deeper list under one of the keys also has a line for each item.
func Marshal(value any, depth int, keys ...string) []byte {
	var compact bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // plain data always encodes
	return []byte(layOut(gjson.Parse(compact.String()), 0, depth, keys) + "\n")
}

func layOut(value gjson.Result, depth, folded int, keys []string) string {
	if !value.IsObject() && !value.IsArray() {
		return value.Raw
	}
	var items []string
	value.ForEach(func(key, item gjson.Result) bool {
		text := layOut(item, depth+1, folded, keys)
		if depth >= folded && slices.Contains(keys, key.Str) {
			text = layOut(item, depth, depth+1, nil)
		}
		if value.IsObject() {
			text = key.Raw + ": " + text
		}
		items = append(items, text)
		return true
	})
	opening, closing := "[", "]"
	if value.IsObject() {
		opening, closing = "{", "}"
	}
	if depth >= folded || len(items) == 0 {
		return opening + strings.Join(items, ", ") + closing
	}
	line := "\n" + strings.Repeat("  ", depth)
	return opening + line + "  " + strings.Join(items, ","+line+"  ") + line + closing
}
