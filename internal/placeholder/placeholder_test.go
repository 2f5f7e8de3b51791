package placeholder_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/placeholder"
)

func upper(name string) (string, error) { return strings.ToUpper(name), nil }

func TestATemplateIsReadStrictly(t *testing.T) {
	for template, want := range map[string]string{"a ${b} ${ c }": "a B C", "$${b} costs $5 {x}": "${b} costs $5 {x}", "": ""} {
		if got, err := placeholder.Expand(template, upper); got != want || err != nil {
			t.Errorf("%q: got %q, %v", template, got, err)
		}
	}
	for template, cause := range map[string]string{"a ${b": "never closed", strings.Repeat("x", placeholder.MaxText) + "${a}": "longer than"} {
		if _, err := placeholder.Expand(template, upper); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.20q: got %v", template, err)
		}
	}
	if got, _ := placeholder.Substitute("${a} ${b} $${a}", map[string]string{"a": "1"}); got != "1 ${b} $${a}" {
		t.Errorf("substituted as %q", got)
	}
}

func TestOtherTextKeepsWhatIsNotKnown(t *testing.T) {
	known := func(name string) (string, bool) { return "1", name == "A" }
	if got := placeholder.Fill("${A} ${B} ${ ${A} $${A} ${A", known); got != "1 ${B} ${ 1 $1 ${A" {
		t.Errorf("filled as %q", got)
	}
	if got := placeholder.Escape("${A} ${B} ${", []string{"A"}); got != "${A} $${B} $${" {
		t.Errorf("escaped as %q", got)
	}
	if got := placeholder.RestoreInURL("/a/$%7BKEY%7D?q=%7B%22a%22%7D"); got != "/a/${KEY}?q=%7B%22a%22%7D" {
		t.Errorf("restored as %q", got)
	}
}

func TestExpandEnv(t *testing.T) {
	t.Setenv("SHOP_HOST", "shop")
	got, values, err := placeholder.ExpandEnv("${SHOP_HOST}:${SHOP_PORT:-80}/${KEY}/${a b}", []string{"KEY"})
	if got != "shop:80/${KEY}/${a b}" || !slices.Equal(values, []string{"shop"}) || err != nil {
		t.Errorf("got %q, %q, %v", got, values, err)
	}
	if _, _, err := placeholder.ExpandEnv("${SHOP_PORT}", nil); err == nil || !strings.Contains(err.Error(), "SHOP_PORT") {
		t.Errorf("an unset variable gave %v", err)
	}
}

func FuzzAnEscapedTextExpandsToItself(f *testing.F) {
	for _, seed := range []string{"${a}", "$${", "$$${a}}", "${${"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = placeholder.Expand(text, upper) // any text may be refused, but none may panic
		if got, err := placeholder.Expand(placeholder.Escape(text, nil), upper); got != text || err != nil {
			t.Errorf("%q came back as %q, %v", text, got, err)
		}
	})
}
