package main

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func TestDemoWithoutAKeyUsesTheStandIn(t *testing.T) {
	inScratch(t)
	stdout, stderr := call(t, exitOK, "demo", "--exit", "--addr", "127.0.0.1:0")
	for _, want := range []string{"A scripted stand-in", "/#token=", "${SHOP_PASSWORD}", "option “Express”", "button “OK”", "✓ Buy a mug", "the app refused POST /api/orders"} {
		if !strings.Contains(stderr, want) {
			t.Errorf("no %q in:\n%s", want, stderr)
		}
	}
	if !strings.Contains(stdout, "own data agrees: order 1001 is 1 × Blue mug to 1 Main St") {
		t.Errorf("stdout:\n%s", stdout)
	}
}

func TestDemoWithAKeyDoesNotTakeTheModelsWord(t *testing.T) {
	for _, unset := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY"} {
		model := withModel(t, fakemodel.Turns(fakemodel.Say("I bought it.")))
		t.Setenv(unset, "")
		stdout, stderr := call(t, exitNotCompleted, "demo", "--exit", "--addr", "127.0.0.1:0")
		if len(model.Requests()) != 1 || strings.Contains(stderr, "stand-in") || !strings.Contains(stdout, "the shop has 0 orders") {
			t.Errorf("without %s the model got %d requests:\n%s%s", unset, len(model.Requests()), stdout, stderr)
		}
	}
}

func TestDemoStaysOpenForItsViewer(t *testing.T) {
	withModel(t, fakemodel.Turns(fakemodel.Say("I bought it.")))
	p := spawn(t, "demo", "--addr", "127.0.0.1:0")
	url, token := p.link(t)
	_, id, _ := strings.Cut(p.stderr.String(), "&session=")
	stream := "ws" + strings.TrimPrefix(url, "http") + "/v1/sessions/" + strings.Fields(id)[0] + "/stream"
	viewer, response, err := websocket.DefaultDialer.Dial(stream, http.Header{"Authorization": {"Bearer " + token}})
	st.Check(t, err)
	defer response.Body.Close()
	defer viewer.Close()
	st.Eventually(t, func() bool { return strings.Contains(p.stderr.String(), "The dashboard stays open") })
	if code := p.stop(os.Interrupt); code != exitNotCompleted {
		t.Errorf("after Ctrl-C: %v, want the task's own %v", code, exitNotCompleted)
	}
}
