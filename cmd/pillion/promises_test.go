package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/internal/contract"
	"github.com/pillion-dev/pillion/web"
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

func TestPromisedRoutes(t *testing.T) {
	answer := httptest.NewRecorder()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/openapi.json", nil)
	request.Header.Set("Authorization", "Bearer token")
	server := web.New(web.Config{Token: "token"})
	defer server.Close(t.Context())
	server.ServeHTTP(answer, request)
	var document map[string]any
	if err := json.Unmarshal(answer.Body.Bytes(), &document); err != nil || document["paths"] == nil {
		t.Fatalf("%v in %.200s", err, answer.Body)
	}
	contract.Keep(t, "../../api/http.txt", slices.Concat(facts("", document["paths"]), facts("", document["components"])))
}

// facts flattens a part of the OpenAPI document into a line for each value, less its prose.
func facts(path string, value any) (lines []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if _, prose := inner.(string); !prose || key != "description" && key != "summary" {
				lines = append(lines, facts(strings.TrimSpace(path+" "+key), inner)...)
			}
		}
	case []any:
		for _, inner := range value {
			if named, ok := inner.(map[string]any); ok && named["name"] != nil {
				lines = append(lines, facts(fmt.Sprint(path, " ", named["name"]), inner)...)
			} else {
				lines = append(lines, facts(path, inner)...)
			}
		}
	default:
		lines = append(lines, fmt.Sprint(path, " ", value))
	}
	return lines
}
