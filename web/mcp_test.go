package web_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

type bearer struct{}

func (bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+token)
	return http.DefaultTransport.RoundTrip(r)
}

func TestMCP(t *testing.T) {
	r := newRig(t, fakemodel.Turns(fakemodel.Act(st.ClickAdd), fakemodel.Say("Added.")))
	transport := &mcp.StreamableClientTransport{Endpoint: r.url + "/mcp", HTTPClient: &http.Client{Transport: bearer{}}}
	client := st.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil))
	defer client.Close()
	var id string
	for _, c := range []struct {
		tool           string
		arguments      object
		says           string
		picture, fails bool
	}{
		{"screenshot", object{}, "call open", false, true},
		{"open", object{"url": "file:///"}, "only http", false, true},
		{"open", object{"url": r.app.URL}, `title: "Test app"`, true, false},
		{"act", object{"actions": []any{st.ClickRemove}}, "url: ", true, false},
		{"act", object{"actions": []any{fakemodel.Click(9000, 1)}}, "9000", true, true},
		{"click", object{"text": "Buy"}, "Red mug", false, true},
		{"click", object{"text": "Sell"}, "not on the page", false, true},
		{"click", object{"text": "Sign"}, `The nearest is button "Sign in"`, false, true},
		{"click", object{"text": "Export"}, "Downloaded", true, false},
		{"click", object{"text": "Buy", "in": "Red mug"}, "url: ", true, false},
		{"fill", object{"text": "Add", "value": "x"}, `the field "Add" is not`, false, true},
		{"fill", object{"text": "Name", "value": "${HOME} ${"}, "url: ", true, false},
		{"outline", object{}, `"${HOME} ${"`, false, false},
		{"fill", object{"text": "Name", "value": ""}, "url: ", true, false},
		{"fill", object{"text": "Name", "value": "${PASSWORD}"}, "url: ", true, false},
		{"outline", object{}, "${PASSWORD}", false, false},
		{"fill", object{"text": "Password", "value": "pw", "enter": true}, "url: ", true, false},
		{"run_task", object{"task": "Add one"}, "answer: Added.", true, false},
		{"close", object{}, "Closed", false, false},
		{"screenshot", object{}, "over", false, true},
	} {
		c.arguments["session"] = id
		result := st.Must(client.CallTool(t.Context(), &mcp.CallToolParams{Name: c.tool, Arguments: c.arguments}))
		text := result.Content[0].(*mcp.TextContent).Text
		_, picture := result.Content[len(result.Content)-1].(*mcp.ImageContent)
		if !strings.Contains(text, c.says) || picture != c.picture || result.IsError != c.fails {
			t.Fatalf("%s %v: picture %v, error %v: %s", c.tool, c.arguments, picture, result.IsError, text)
		}
		if match := regexp.MustCompile(`^session: (\S+)`).FindStringSubmatch(text); match != nil {
			id = match[1]
		}
	}
	r.app.Expect(t, "remove", "red", st.Password+":pw", "add")
	if listed := r.expect(200, "GET", "/v1/sessions", nil).Get("sessions.0"); listed.Get("id").Str != id || listed.Get("source").Str != "mcp" {
		t.Errorf("listed as %s", listed)
	}
}
