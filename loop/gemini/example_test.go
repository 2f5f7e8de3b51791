package gemini_test

import (
	"context"
	"fmt"

	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/gemini"
)

func ExampleNew() {
	local := fakemodel.Start(fakemodel.Turns(fakemodel.Say("Hello."))) // in your program, leave out APIKey and BaseURL
	defer local.Close()
	model, err := gemini.New(gemini.Options{Model: gemini.DefaultModel, APIKey: fakemodel.Key, BaseURL: local.GoogleURL})
	if err != nil {
		panic(err)
	}
	conversation, err := loop.New(loop.Agent{Model: model}, loop.Env{})
	if err != nil {
		panic(err)
	}
	result, err := conversation.Run(context.Background(), loop.Text("Say hello."))
	fmt.Println(result.Text, err)
	// Output: Hello. <nil>
}
