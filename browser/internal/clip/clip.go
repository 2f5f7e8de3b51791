// Package clip shortens text that a page controls, before it is kept or shown.
package clip

import "strings"

// The limits, in bytes.
const (
	// Text is for a console message, a title or a dialog's words.
	Text = 16 << 10
	// Quote is for a URL or a message that is quoted within a note or an error.
	Quote = 2000
	// Label is for one item of a list.
	Label = 200
)

// To shortens text to at most limit bytes, and an ellipsis.
func To(limit int, text string) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
