package capture

import (
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestSpansCountAsScriptsDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[ab]{2,3}`).Draw(t, "secret")
		text := rapid.StringMatching(`[abé😀]{0,20}`).Draw(t, "before") + secret
		spans := findSpans(text, []string{secret})
		if len(spans) == 0 {
			t.Fatal("not found")
		}
		for _, span := range spans {
			if got := string(utf16.Decode(utf16.Encode([]rune(text))[span[0]:span[1]])); got != secret {
				t.Fatalf("%v is %q", span, got)
			}
		}
	})
}
