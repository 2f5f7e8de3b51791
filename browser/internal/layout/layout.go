// Package layout is the US keyboard: which physical key a page sees for each key name.
package layout

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/actions"
)

// A Key is what a page's keyboard event says of one key.
type Key struct {
	Name    actions.Key // KeyboardEvent.key
	Code    string      // KeyboardEvent.code
	KeyCode int64
	Text    string // what it types, if anything
	// Shifted is true for a character that takes Shift to type.
	Shifted bool

	upper actions.Key
}

var keys = map[actions.Key]Key{}

func init() {
	for name, keyCode := range map[string]int64{
		"Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
		"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "PrintScreen": 44, "Insert": 45, "Delete": 46,
		"ContextMenu": 93, "NumLock": 144, "ScrollLock": 145, "BrowserBack": 166, "BrowserForward": 167, "BrowserRefresh": 168,
	} {
		add(Key{Name: actions.Key(name), Code: name, KeyCode: keyCode})
	}
	for name, keyCode := range map[actions.Key]int64{actions.Shift: 16, actions.Control: 17, actions.Alt: 18, actions.Meta: 91} {
		add(Key{Name: name, Code: string(name) + "Left", KeyCode: keyCode})
	}
	for n := range int64(24) {
		name := fmt.Sprint("F", n+1)
		add(Key{Name: actions.Key(name), Code: name, KeyCode: 112 + n})
	}
	add(Key{Name: "Enter", Code: "Enter", KeyCode: 13, Text: "\r"})
	add(Key{Name: " ", Code: "Space", KeyCode: 32, Text: " "})
	for letter := 'A'; letter <= 'Z'; letter++ {
		addPair(strings.ToLower(string(letter))+string(letter), "Key"+string(letter), int64(letter))
	}
	for digit, upper := range ")!@#$%^&*(" {
		addPair(fmt.Sprint(digit)+string(upper), fmt.Sprint("Digit", digit), int64('0'+digit))
	}
	addPair(";:", "Semicolon", 186)
	addPair("=+", "Equal", 187)
	addPair(",<", "Comma", 188)
	addPair("-_", "Minus", 189)
	addPair(".>", "Period", 190)
	addPair("/?", "Slash", 191)
	addPair("`~", "Backquote", 192)
	addPair("[{", "BracketLeft", 219)
	addPair(`\|`, "Backslash", 220)
	addPair("]}", "BracketRight", 221)
	addPair(`'"`, "Quote", 222)
}

func add(key Key) { keys[key.Name] = key }

func addPair(pair, code string, keyCode int64) {
	lower, upper := pair[:1], pair[1:]
	add(Key{Name: actions.Key(lower), Code: code, KeyCode: keyCode, Text: lower, upper: actions.Key(upper)})
	add(Key{Name: actions.Key(upper), Code: code, KeyCode: keyCode, Text: upper, Shifted: true})
}

// Find returns the key of this name, as it is with or without Shift held. A
// character that the US keyboard lacks gets a key with no code, as from another layout.
func Find(name actions.Key, shift bool) Key {
	key, ok := keys[name]
	switch {
	case !ok && shift:
		name = actions.Key(strings.ToUpper(string(name)))
		fallthrough
	case !ok:
		return Key{Name: name, Text: string(name)}
	case shift && key.upper != "":
		return keys[key.upper]
	default:
		return key
	}
}

// Fits reports whether a key event can carry this character. Anything longer,
// such as an emoji or a letter with combining marks, is inserted as an input method would.
func Fits(character string) bool {
	r, size := utf8.DecodeRuneInString(character)
	return size == len(character) && r >= ' ' && r != 0x7f && r <= 0xffff
}
