package session_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
)

func TestOnlyAModelIsKeptFromAnotherLocalServer(t *testing.T) {
	neighbour := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer neighbour.Close()
	visit := []actions.Action{{Kind: actions.Keypress, Keys: []string{"ctrl+l"}}, {Kind: actions.Type, Text: neighbour.URL + "\n"}}
	s, _ := open(t, fakemodel.Turns(fakemodel.Act(visit...), fakemodel.Say("I could not.")), session.Options{})
	st.Must(s.Run(t.Context(), session.Task{Text: "Look next door"}))
	if ended := st.Bodies[trace.ActionEnded](s.Dir()); !strings.Contains(ended[len(ended)-1].Error, "private address") {
		t.Errorf("the model's actions ended as %+v", ended)
	}
	if outcome := st.Must(s.Act(t.Context(), session.Batch{By: trace.ByCaller, Actions: visit})); outcome.Failure != nil {
		t.Errorf("a client got %v", outcome.Failure.Err)
	}
}
