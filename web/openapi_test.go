package web_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

var update = flag.Bool("update", false, "write docs/openapi.json anew")

// The committed document makes every change to the API show in a diff.
func TestOpenAPIIsTheCommittedDocument(t *testing.T) {
	const golden = "../docs/openapi.json"
	var served bytes.Buffer
	st.Check(t, json.Indent(&served, newRig(t, nil).send("GET", "/openapi.json", nil).body, "", "  "))
	if *update {
		st.Check(t, os.WriteFile(golden, served.Bytes(), 0o644))
	}
	committed, err := os.ReadFile(golden)
	st.Check(t, err)
	if diff := cmp.Diff(string(committed), served.String()); diff != "" {
		t.Errorf("the API has changed. If that is meant, run `go test ./web -run OpenAPI -update`.\n%s", diff)
	}
}
