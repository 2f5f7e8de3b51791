package trace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/secret"
)

// maxText bounds each text in an event, and with it the length of a line.
const maxText = 256 << 10

// structural reports whether pillion itself chooses a field's value. A secret that
// happens to be "click" or "2026" must not break the event that holds those.
func structural(field []byte) bool {
	switch string(field) {
	case "type", "time", "started", "expires", "id", "image", "images", "status", "by", "kind", "button",
		"source", "mode", "stop_reason", "outcome", "approval", "trace":
		return true
	}
	return false
}

// clean redacts and caps every text in a line of compact JSON. Working on the line means that no field can be forgotten.
func clean(line []byte, secrets *secret.Set) (cleaned []byte, changed bool) {
	var field []byte
	copied := 0
	for start := 0; start < len(line); start++ {
		if line[start] != '"' {
			continue
		}
		end := endOfString(line, start)
		if line[end] == ':' {
			field = line[start+1 : end-1]
		} else if !structural(field) {
			text := unquote(line[start:end])
			if safe := Cap(secrets.Redact(text), maxText); safe != text {
				quoted, _ := json.Marshal(safe) // a string always encodes
				cleaned = append(append(cleaned, line[copied:start]...), quoted...)
				copied = end
			}
		}
		start = end
	}
	if copied == 0 {
		return line, false
	}
	return append(cleaned, line[copied:]...), true
}

func endOfString(line []byte, start int) int {
	for i := start + 1; ; i++ {
		switch line[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
}

func unquote(quoted []byte) (text string) {
	if !bytes.ContainsRune(quoted, '\\') {
		return string(quoted[1 : len(quoted)-1])
	}
	_ = json.Unmarshal(quoted, &text) // it has just been encoded
	return text
}

// Cap cuts text to about limit bytes and says how much is missing. Redact first: the first few letters of a secret are not recognised.
func Cap(text string, limit int) string { return CapStart(text, 0, limit) }

// CapStart is Cap for the start of a text, of which so many more bytes have been left out already.
func CapStart(start string, more, limit int) string {
	if len(start) <= limit && more == 0 {
		return start
	}
	kept := min(limit, len(start))
	for kept > 0 && kept < len(start) && !utf8.RuneStart(start[kept]) {
		kept--
	}
	return fmt.Sprintf("%s… (%d more bytes)", start[:kept], len(start)-kept+more)
}
