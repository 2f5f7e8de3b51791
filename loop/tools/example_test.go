package tools_test

import (
	"context"
	"fmt"

	"github.com/pillion-dev/pillion/loop/tools"
)

func ExampleFunc() {
	type restock struct {
		Count int `json:"count" jsonschema:"How many mugs to add."`
	}
	tool := tools.Func("restock", "Adds mugs to the stock.", func(_ context.Context, in restock) (string, error) {
		fmt.Println("adding", in.Count)
		return "done", nil
	})
	for _, arguments := range []string{`{"count": 3}`, `{"count": "many"}`} {
		_, err := tool.Run(context.Background(), arguments)
		fmt.Println("refused:", err != nil)
	}
	// Output:
	// adding 3
	// refused: false
	// refused: true
}
