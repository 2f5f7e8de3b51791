package element

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/browser/internal/geometry"
)

// TextRole is the role of a target that is only some words. ARIA has none for that, nor for a diagram's "shape".
const TextRole = "text"

// A Target is what an element is known by once the page has changed or been loaded anew. It holds no pixel,
// no generated id and no time. Label, TestID, Region and Hint only settle a tie; the other fields must match.
type Target struct {
	Role string `json:"role,omitempty"`
	// Name has "*" in place of times and generated ids.
	Name string `json:"name,omitempty"`
	// Text is the words on it, where its name says something else.
	Text   string `json:"text,omitempty"`
	Label  string `json:"label,omitempty"`
	TestID string `json:"test_id,omitempty"`
	// Column is the heading above a cell, or above a field without a label.
	Column string `json:"column,omitempty"`
	// Icon is a fingerprint of the shape that is drawn on it.
	Icon string `json:"icon,omitempty"`
	// Row holds the lines that tell its row or card from the others.
	Row []string `json:"row,omitempty"`
	// In names things around it, such as a section or a diagram's node. Near holds words that are drawn beside it.
	In   []string `json:"in,omitempty"`
	Near []string `json:"near,omitempty"`
	// Value is what it holds or stands for.
	Value string `json:"value,omitempty"`
	Color string `json:"color,omitempty"`
	// Marks are classes and attributes.
	Marks []string `json:"marks,omitempty"`
	// Nth is its place, from 1, among the elements that fit all else. There must be Of of them.
	Nth int `json:"nth,omitempty"`
	Of  int `json:"of,omitempty"`
	// Exact means that its role and punctuation count, since another element differed from it only by those.
	Exact bool `json:"exact,omitempty"`
	// Region is the role of the landmark or dialog around it.
	Region string `json:"region,omitempty"`
	// Hint is its tag and a telling attribute. Without a name, column or test id, it must match.
	Hint string `json:"hint,omitempty"`
	// Frames leads from the page to its frame, outermost first.
	Frames []geometry.Frame `json:"frames,omitempty"`
}

// Tag is the element's HTML name.
func (t Target) Tag() string {
	tag, _, _ := strings.Cut(t.Hint, " ")
	return tag
}

// String names the target as a person would: button "Order" in "Blue mug".
func (t Target) String() string {
	var words []string
	add := func(prefix string, texts ...string) {
		if text := strings.Join(texts, ", "); text != "" {
			words = append(words, prefix+strconv.Quote(text))
		}
	}
	if t.Role != "" {
		words = append(words, t.Role)
	}
	switch {
	case t.Name != "":
		add("", t.Name)
	case t.TestID != "":
		add("with test id ", t.TestID)
	case t.Column != "":
		add("under ", t.Column)
	default:
		words = append(words, "<"+strings.Trim(strconv.Quote(t.Hint), `"`)+">")
	}
	if t.Icon != "" {
		words = append(words, "with the recorded icon")
	}
	add("saying ", t.Text)
	add("holding ", t.Value)
	add("coloured ", t.Color)
	add("marked ", t.Marks...)
	add("in ", slices.Concat(t.Row, t.In)...)
	add("near ", t.Near...)
	if t.Nth > 0 {
		words = append(words, fmt.Sprintf("(%d of %d)", t.Nth, t.Of))
	}
	return strings.Join(words, " ")
}
