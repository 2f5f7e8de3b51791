package pillion_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/tools"
)

// A task in which the model calls a Go function beside using the browser.
func Example_functionTool() {
	type inbox struct {
		Address string `json:"address" jsonschema:"Whose mail to read."`
	}
	code := tools.Func("sign_in_code", "Returns the code in the latest mail.", func(_ context.Context, in inbox) (string, error) {
		fmt.Println("reading the mail of", in.Address)
		return "4711", nil
	})

	config, stop := localAppAndModel() // in your program: pillion.Config{URL: "localhost:3000"}
	defer stop()
	config.Tools = []loop.Tool{code}
	result, err := pillion.Run(context.Background(), config, "Sign in as ada@example.test")
	if err != nil {
		log.Print(err)
	}
	fmt.Println(result.StopReason+":", result.Text)
	// Output:
	// reading the mail of ada@example.test
	// completed: Signed in.
}

// typist is the smallest adapter. A real one sends the request's history to its service, and translates the reply.
type typist struct{}

func (typist) Name() string                             { return "typist" }
func (typist) Screen(display actions.Size) actions.Size { return display }

func (typist) Respond(_ context.Context, request loop.Request, _ func(loop.Delta)) (loop.Reply, error) {
	for _, item := range request.History {
		if item.Result != nil {
			text := "I was shown an " + item.Result.Media()[0].MediaType
			return loop.Reply{Items: []loop.Item{{Said: &loop.Said{Kind: loop.Answer, Text: text}}}}, nil
		}
	}
	call := loop.Call{ID: "1", Kind: loop.Screen, Wants: loop.WantScreen, Actions: []actions.Action{{Kind: actions.Type, Text: "Hello"}}}
	return loop.Reply{Items: []loop.Item{{Call: &call}}}, nil
}

// A model of a vendor that is not built in gets the same browser, budgets and trace.
func Example_adapter() {
	config, stop := localAppAndModel()
	defer stop()
	config.Adapter = typist{}
	result, err := pillion.Run(context.Background(), config, "Say hello")
	fmt.Println(result.Text, err)
	// Output: I was shown an image/png <nil>
}

// localAppAndModel stands in for an app and a key, so that the example runs anywhere.
func localAppAndModel() (config pillion.Config, stop func()) {
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<input autofocus>") }))
	model := fakemodel.Start(fakemodel.Turns(
		fakemodel.Call("sign_in_code", `{"address": "ada@example.test"}`), fakemodel.Act(fakemodel.Type("4711")), fakemodel.Say("Signed in."),
	))
	out, err := os.MkdirTemp("", "pillion-example")
	if err != nil {
		log.Fatal(err)
	}
	config.URL, config.Out, config.Chrome = app.URL, out, os.Getenv("PILLION_CHROME")
	config.APIKey, config.BaseURL = fakemodel.Key, model.OpenAIURL
	return config, func() { app.Close(); model.Close(); _ = os.RemoveAll(out) }
}
