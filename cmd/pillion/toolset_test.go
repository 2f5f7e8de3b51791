package main

import (
	"fmt"
	"regexp"
	"testing"

	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func TestClaudesBrowserToolset(t *testing.T) {
	app := st.NewApp(t)
	var told []string // by turn
	calls := 0
	member := func(name, input string, args ...any) fm.Reply {
		calls++
		const form = `{"type":"tool_use","id":"t%d","toolset_name":"browser","name":%q,"input":%s}`
		return fm.Raw(fmt.Sprintf(form, calls, name, fmt.Sprintf(input, args...)))
	}
	refAfter := func(words string) string {
		return regexp.MustCompile(words + `[^\n]* \[(ref_\d+)\]`).FindStringSubmatch(told[1] + words + " [ref_0]")[1]
	}
	const byRef = `{"target":{"type":"ref","ref":%q}}`
	withModel(t, func(r *fm.Request) fm.Reply {
		switch told = append(told, r.Told()); len(told) {
		case 1:
			return member("find", `{"query":"buy button of the red mug"}`).And(member("read_page", `{"filter":"interactive"}`), member("get_page_text", `{}`))
		case 2:
			return member("left_click", byRef, refAfter(`button "Buy"`)).And(
				member("left_click", `{"target":{"type":"coordinate","x":%d,"y":%d}}`, st.ClickAdd.At.X, st.ClickAdd.At.Y),
				member("scroll_to", byRef, refAfter(`textbox "Name"`)), member("left_click", byRef, refAfter(`textbox "Name"`)),
				member("type", `{"text":"ada"}`), member("key", `{"text":"Tab a Return"}`))
		case 3:
			return member("new_tab", `{}`).And(member("navigate", `{"url":%q}`, app.URL+"/second"), member("switch_tab", `{"tab_id":"1"}`))
		case 4:
			return member("close_tab", `{"tab_id":"2"}`).And(member("navigate", `{"url":"reload"}`),
				member("hover", byRef, refAfter(`button "Add"`)), member("screenshot", `{}`))
		case 5:
			return member("navigate", `{"url":"file:///etc/hostname"}`)
		}
		return fm.Say("Done.")
	})
	writeConfig(t, "pillion.yaml", "model: claude-sonnet-5-5\ncomputer_tool: browser_toolset_20260801")
	call(t, exitOK, "run", "--url", app.URL, "Buy the red mug")
	app.Expect(t, "red", "add", "ada:a", "cookie", "cookie") // the second tab, and the reload
	holdsAll(t, told[3], `"tab_opened"`, `/second"`)
	holdsAll(t, told[4], `"tab_id":"1"`, "is no longer on the page", "Not executed: an earlier action in this turn failed.")
	holdsAll(t, told[5], "only http")
}
