package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/shop"
	"github.com/pillion-dev/pillion/internal/shop/variant"
)

func TestAnAgentWritesATestAndMendsIt(t *testing.T) {
	inScratch(t)
	const password = "kiln-door-4711"
	t.Setenv("SHOP_PASSWORD", password)
	harmless := variant.Harmless()
	reworded := harmless[slices.IndexFunc(harmless, func(v variant.Variant) bool { return v.Name == "remove reworded" })]
	versions, deployed := []http.Handler{shop.New(password), reworded.Apply(shop.New(password))}, new(atomic.Int64)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { versions[deployed.Load()].ServeHTTP(w, r) }))
	defer app.Close()
	transport := &mcp.CommandTransport{Command: command("mcp", "--url", app.URL, "--secret", "SHOP_PASSWORD"), TerminateDuration: st.Timeout}
	client := st.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil))
	defer client.Close()
	type object = map[string]any
	use := func(fails bool, tool string, arguments object, says ...string) string {
		t.Helper()
		result := st.Must(client.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments}))
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError != fails {
			t.Fatalf("%s %v: %s", tool, arguments, text)
		}
		holdsAll(t, text, says...)
		return text
	}
	find := func(pattern, text string) string { return regexp.MustCompile(pattern).FindStringSubmatch(text)[1] }

	use(false, "open", object{})
	page := use(false, "steps", object{"steps": `[{fill: {Email: ada@example.test, Password: "${SHOP_PASSWORD}"}}, {click: Sign in}]`})
	add := find(`(?s)"Blue mug".*?button "Add to cart" \[(e\d+)\]`, page)
	use(false, "steps", object{"steps": "- click: {ref: " + add + "}\n- expect: {request: POST /api/cart/items}\n- goto: /cart\n" +
		"- click: Remove\n  timeout: 2s\n- expect: Your cart is empty"})
	const file = "tests/cart.test.yaml"
	use(true, "save_test", object{"file": "../cart.test.yaml"}, "not a file inside")
	use(true, "save_test", object{"file": "pillion.yaml"}, "must end in .test.yaml")
	use(false, "save_test", object{"file": file, "name": "Empty the cart"}, "{text: Add to cart, in: Blue mug}")
	use(true, "save_test", object{"file": file}, "has steps already")
	use(false, "run_tests", object{}, "1 passed")

	deployed.Store(1)
	failure := use(true, "run_tests", object{"paths": []string{file}}, "failure.md", `button "Take out"`)
	if n := strings.Count(failure, "pillion view"); n != 1 {
		t.Errorf("the failure is shown %d times:\n%s", n, failure)
	}
	line := st.Must(strconv.Atoi(find(file+`:(\d+)`, failure)))
	use(false, "save_test", object{"file": file, "line": line, "steps": "- click: Take out"})
	use(false, "steps", object{"steps": "- goto: /\n- fill: {Email: ada@example.test, Password: '${SHOP_PASSWORD}'}\n- click: Sign in\n- http: DELETE /api/cart"})
	use(false, "run_tests", object{"last_failed": true}, "1 passed")
	holdsAll(t, string(st.Must(os.ReadFile(file))), "name: Empty the cart", "secrets: [SHOP_PASSWORD]", "  - click: Take out\n  - expect: Your cart is empty")
}
