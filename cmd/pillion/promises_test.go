package main

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/internal/contract"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func TestPromisedFlags(t *testing.T) {
	var lines []string
	var list func(*cobra.Command)
	list = func(cmd *cobra.Command) {
		lines = append(lines, cmd.CommandPath())
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			lines = append(lines, fmt.Sprintf("%s --%s %s", cmd.CommandPath(), flag.Name, flag.Value.Type()))
			if flag.Shorthand != "" {
				lines = append(lines, fmt.Sprintf("%s -%s is --%s", cmd.CommandPath(), flag.Shorthand, flag.Name))
			}
		})
		for _, sub := range cmd.Commands() {
			list(sub)
		}
	}
	list((&app{config: pillion.DefaultConfig()}).newRootCommand())
	contract.Keep(t, "../../api/cli.txt", lines)
}

func TestPromisedRoutesAndMCPTools(t *testing.T) {
	p := st.Must(pillion.New(pillion.Config{Out: t.TempDir(), ServerConfig: pillion.ServerConfig{Addr: "127.0.0.1:0"}}))
	defer p.Close()
	server := st.Must(p.Watch())
	ask := func(method, path, body string) gjson.Result {
		request := st.Must(http.NewRequestWithContext(t.Context(), method, server.URL()+path, strings.NewReader(body)))
		request.Header = http.Header{
			"Authorization": {"Bearer " + server.Token()}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		}
		response, err := http.DefaultClient.Do(request)
		st.Check(t, err)
		defer response.Body.Close()
		answer := string(st.Must(io.ReadAll(response.Body)))
		_, rest, _ := strings.Cut(answer, "{")
		return gjson.Parse("{" + rest)
	}
	document := ask(http.MethodGet, "/openapi.json", "")
	contract.Keep(t, "../../api/http.txt", slices.Concat(contract.Facts(document.Get("paths").Value()), contract.Facts(document.Get("components").Value())))
	tools := ask(http.MethodPost, "/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`)
	contract.Keep(t, "../../api/mcp.txt", contract.Facts(tools.Get("result.tools").Value()))
}
