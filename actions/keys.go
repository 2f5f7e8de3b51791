package actions

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxKeys bounds a chord.
const maxKeys = 16

// A Key is a key by the name that pages see in KeyboardEvent.key: "Enter",
// "ArrowLeft", "F5", or the character that it types.
type Key string

// The modifier keys.
const (
	Control Key = "Control"
	Alt     Key = "Alt"
	Shift   Key = "Shift"
	Meta    Key = "Meta"
)

// Modifier reports whether the key changes what other keys do.
func (k Key) Modifier() bool { return k == Control || k == Alt || k == Shift || k == Meta }

// spellings holds each key's other names, as OpenAI, xdotool, Playwright and
// PyAutoGUI write them, in the form that fold gives.
var spellings = map[Key]string{
	Control: "ctrl ctl ctrll ctrlr controll controlr ctrlleft ctrlright controlleft controlright lctrl rctrl controlormeta ⌃", //nolint:misspell // xdotool's Control_L
	Alt:     "option opt altl altr altleft altright optionleft optionright lalt ralt ⌥",
	Shift:   "shiftl shiftr shiftleft shiftright lshift rshift ⇧",
	Meta:    "cmd command super win windows os metal metar metaleft metaright superl superr winleft winright ⌘",

	"Enter": "return ret kpenter numpadenter linefeed ↵ ⏎", "Escape": "esc", "Tab": "", "Backspace": "bksp ⌫",
	"Delete": "del forwarddelete kpdelete", "Insert": "ins", "Home": "kphome", "End": "kpend",
	"PageUp": "pgup prior", "PageDown": "pgdn pgdown next",
	"ArrowUp": "up uparrow kpup ↑", "ArrowDown": "down downarrow kpdown ↓",
	"ArrowLeft": "left leftarrow kpleft ←", "ArrowRight": "right rightarrow kpright →",
	"CapsLock": "caps", "NumLock": "", "ScrollLock": "", "Pause": "break",
	"PrintScreen": "print prtsc prtscr prntscrn", "ContextMenu": "menu apps",
	"BrowserBack": "back xf86back", "BrowserForward": "forward xf86forward", "BrowserRefresh": "refresh reload xf86reload",

	" ": "space spacebar", "+": "plus add kpadd numpadadd", "-": "minus dash hyphen subtract kpsubtract numpadsubtract",
	"*": "asterisk star multiply kpmultiply numpadmultiply", "/": "slash forwardslash divide kpdivide numpaddivide",
	".": "period dot decimal kpdecimal numpaddecimal", ",": "comma", "=": "equal equals", `\`: "backslash",
	";": "semicolon", ":": "colon", "'": "quote apostrophe", `"`: "quotedbl", "`": "grave backquote backtick",
	"[": "bracketleft leftbracket", "]": "bracketright rightbracket", "{": "braceleft", "}": "braceright",
	"(": "parenleft", ")": "parenright", "<": "less", ">": "greater", "?": "question questionmark", "!": "exclam",
	"@": "at", "#": "numbersign hash", "$": "dollar", "%": "percent", "^": "asciicircum caret", "&": "ampersand",
	"_": "underscore", "|": "bar pipe", "~": "asciitilde tilde",
}

var keysByName = func() map[string]Key {
	names := map[string]Key{"\n": "Enter", "\r": "Enter", "\t": "Tab"}
	for key, others := range spellings {
		for _, name := range append(strings.Fields(others), strings.ToLower(string(key))) {
			names[name] = key
		}
	}
	for n := 1; n <= 24; n++ {
		names[fmt.Sprint("f", n)] = Key(fmt.Sprint("F", n))
	}
	return names
}()

var (
	fold     = strings.NewReplacer("_", "", "-", "", " ", "")
	codeName = regexp.MustCompile(`^(?:key([a-z])|(?:digit|numpad|kp|num)([0-9]))$`)
)

// ParseKeys reads a chord. Names may be in any case and any common spelling,
// and may be joined, as in "ctrl+shift+T". Modifiers come first in the result.
// A capital letter does not mean Shift: models write CTRL, A for select-all.
func ParseKeys(names []string) ([]Key, error) {
	var modifiers, others []Key
	for _, name := range names {
		for _, part := range splitChord(name) {
			key, ok := lookUp(part)
			switch {
			case !ok:
				return nil, fmt.Errorf("unknown key %.60q: use a name such as Enter, Tab, Ctrl or ArrowDown, or type text with the type action", part)
			case len(modifiers)+len(others) == maxKeys:
				return nil, fmt.Errorf("too many keys: a chord holds at most %d", maxKeys)
			case !key.Modifier():
				others = append(others, key)
			case !slices.Contains(modifiers, key):
				modifiers = append(modifiers, key)
			}
		}
	}
	return append(modifiers, others...), nil
}

// splitChord splits "ctrl+a" and "ctrl-a", but not "+", "ctrl++" at its last key, or "page-down".
func splitChord(name string) []string {
	var parts []string
	for {
		if _, ok := lookUp(name); ok || len(name) < 3 || len(parts) > maxKeys {
			return append(parts, name)
		}
		at := 1 + strings.IndexAny(name[1:len(name)-1], "+-")
		if at == 0 {
			return append(parts, name)
		}
		parts, name = append(parts, name[:at]), name[at+1:]
	}
}

func lookUp(name string) (Key, bool) {
	if trimmed := strings.TrimSpace(name); trimmed != "" {
		name = trimmed
	}
	name = strings.ToLower(name)
	if key, ok := keysByName[name]; ok {
		return key, true
	}
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && r != utf8.RuneError && unicode.IsPrint(r) {
		return Key(name), true
	}
	name = fold.Replace(name)
	if match := codeName.FindStringSubmatch(name); match != nil {
		return Key(match[1] + match[2]), true
	}
	key, ok := keysByName[name]
	return key, ok && len(name) > 1
}
