package chat_test

import (
	"context"
	"fmt"

	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/chat"
)

func ExampleNew() {
	local := fakemodel.Start(fakemodel.Turns(fakemodel.Say("Hello."))) // in your program, a server such as Ollama
	defer local.Close()
	model, err := chat.New(chat.Options{Model: "qwen3-vl:8b", APIKey: fakemodel.Key, BaseURL: local.OpenAIURL})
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
