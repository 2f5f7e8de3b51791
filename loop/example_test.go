package loop_test

import (
	"context"
	"fmt"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
)

// parrot is the smallest vendor: it has no service behind it, and always answers the same.
type parrot struct{}

func (parrot) Name() string                             { return "parrot" }
func (parrot) Screen(display actions.Size) actions.Size { return display }
func (parrot) Respond(context.Context, loop.Request, func(loop.Delta)) (loop.Reply, error) {
	return loop.Reply{Items: []loop.Item{{Said: &loop.Said{Kind: loop.Answer, Text: "Polly."}}}}, nil
}

func ExampleConversation_Run() {
	conversation, err := loop.New(loop.Agent{Model: parrot{}}, loop.Env{})
	if err != nil {
		panic(err)
	}
	result, err := conversation.Run(context.Background(), loop.Text("Are you there?"))
	fmt.Println(result.StopReason, result.Text, result.Turns, err)
	// Output: completed Polly. 1 <nil>
}
