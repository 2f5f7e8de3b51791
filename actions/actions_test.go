package actions_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/actions"
)

var display = actions.Size{Width: 1280, Height: 800}

func ExampleAction_Validate() {
	var batch []actions.Action
	_ = json.Unmarshal([]byte(`[{"type": "click", "x": 40, "y": 60}, {"type": "move", "x": 4000, "y": 1}]`), &batch)
	for _, a := range batch {
		fmt.Println(a, "-", a.Validate(actions.Size{Width: 1280, Height: 800}))
	}
	// Output:
	// click (40, 60) - <nil>
	// move (4000, 1) - the point (4000, 1) is outside the 1280x800 screen
}

func TestValidateNamesTheBadValue(t *testing.T) {
	for text, want := range map[string]string{
		`{"type":"pinch"}`:                                            "pinch",
		`{"type":"click","x":5}`:                                      "both x and y",
		`{"type":"click","x":-1,"y":5}`:                               "(-1, 5)",
		`{"type":"click","x":1e300,"y":5}`:                            "outside",
		`{"type":"click","x":1,"y":1,"button":"thumb"}`:               "thumb",
		`{"type":"click","x":1,"y":1,"keys":["HYPER"]}`:               "HYPER",
		`{"type":"drag","path":[[1,1]]}`:                              "not 1",
		`{"type":"drag","path":[[1,1],{"x":1280,"y":2}]}`:             "(1280, 2)",
		`{"type":"scroll","x":1,"y":1,"scroll_y":-2000000}`:           "-2000000",
		`{"type":"keypress","keys":[]}`:                               "at least one",
		`{"type":"goto","url":"file:///etc/passwd"}`:                  "only http",
		`{"type":"wait","ms":900000}`:                                 "15m",
		`{"type":"type","text":"` + strings.Repeat("é", 20001) + `"}`: "20001",
	} {
		var a actions.Action
		if err := json.Unmarshal([]byte(text), &a); err != nil {
			t.Fatal(err)
		}
		if err := a.Validate(display); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestWrongTypesDoNotDecode(t *testing.T) {
	for _, text := range []string{`{"type":"click","x":"left"}`, `{"type":"drag","path":[[1]]}`, `{"type":"keypress","keys":"A"}`, `[]`} {
		if json.Unmarshal([]byte(text), new(actions.Action)) == nil {
			t.Errorf("%s decoded", text)
		}
	}
}

func TestJSONRoundTripAndOneLine(t *testing.T) {
	number := rapid.IntRange(-5000, 5000)
	point := rapid.Custom(func(t *rapid.T) actions.Point { return actions.Point{X: number.Draw(t, "x"), Y: number.Draw(t, "y")} })
	rapid.Check(t, func(t *rapid.T) {
		want := actions.Action{
			Kind: rapid.SampledFrom(actions.Kinds()).Draw(t, "kind"), At: rapid.Ptr(point, true).Draw(t, "at"),
			Keys: rapid.SliceOf(rapid.String()).Draw(t, "keys"), Path: rapid.SliceOf(point).Draw(t, "path"),
			ScrollY: number.Draw(t, "scroll"), Text: rapid.String().Draw(t, "text"), URL: rapid.String().Draw(t, "url"),
			Duration: time.Duration(number.Draw(t, "ms")) * time.Millisecond,
		}
		data, _ := json.Marshal(want)
		var got actions.Action
		if err := json.Unmarshal(data, &got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
		if strings.ContainsAny(want.String(), "\n\r\x1b") {
			t.Fatalf("%q is not one plain line", want)
		}
		_ = want.Validate(display) // must not panic
	})
}

func TestParseKeys(t *testing.T) {
	for names, want := range map[string]string{
		"CTRL,A": "Control a", "Control+a": "Control a", "a,cmd": "Meta a", "ctrl-shift-T": "Control Shift t",
		"ctrl++": "Control +", "ctrl+-": "Control -", "+": "+", "-": "-", "_": "_", "Page_Down": "PageDown", "page-down": "PageDown",
		"ctrl + Page Up": "Control PageUp", "super": "Meta", "KP_Enter": "Enter", "f12": "F12", "KeyQ": "q", "Digit7": "7",
		"SPACE": " ", "Ё": "ё", "ARROWLEFT": "ArrowLeft", "Shift_L,shift,Tab": "Shift Tab", "Down,Down": "ArrowDown ArrowDown",
	} {
		keys, err := actions.ParseKeys(strings.Split(names, ","))
		if got := fmt.Sprint(keys); err != nil || got != "["+want+"]" {
			t.Errorf("%s: got %s, %v; want %s", names, got, err, want)
		}
	}
	for _, name := range []string{"", "hello", "ctrl+", "ctrl+nope", "f25", "\x1b", strings.Repeat("a+", 20) + "a"} {
		if keys, err := actions.ParseKeys([]string{name}); err == nil {
			t.Errorf("%q was read as %v", name, keys)
		}
	}
}

func TestParseURL(t *testing.T) {
	for text, want := range map[string]string{
		"localhost:3000": "http://localhost:3000", " App:3000/a?b ": "http://app:3000/a?b", "example.test": "http://example.test",
		"HTTPS://x.test/A": "https://x.test/A", "about:blank": "about:blank", "[::1]:80": "http://[::1]:80",
		"": "", "/login": "", "javascript:alert(1)": "", "file:///": "", "chrome://gpu": "", "data:text/html,x": "",
		"view-source:http://x.test": "", "about:flags": "", "http://a b": "",
	} {
		u, err := actions.ParseURL(text)
		if (err != nil) != (want == "") || err == nil && u.String() != want {
			t.Errorf("%q: got %v, %v; want %q", text, u, err, want)
		}
	}
}

func TestParseSize(t *testing.T) {
	if got, err := actions.ParseSize(" 1280 X 800"); err != nil || got != display {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{"", "1280", "0x0", "-5x800", "99999x800", "1280x800x2"} {
		if _, err := actions.ParseSize(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
