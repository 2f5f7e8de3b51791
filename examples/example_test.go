package examples_test

import (
	"fmt"
	"io/fs"

	"github.com/pillion-dev/pillion/examples"
)

func Example() {
	fmt.Println(fs.Glob(examples.Shop, "shop/checkout.*"))
	// Output: [shop/checkout.recording.json shop/checkout.test.yaml] <nil>
}
