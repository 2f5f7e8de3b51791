package e2e_test

import (
	"fmt"
	"log"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/e2e"
)

// Options select tests. Pillion.Test runs the ones that ListTests lists.
func ExampleOptions() {
	p, err := pillion.New(pillion.DefaultConfig())
	if err != nil {
		log.Fatal(err)
	}
	tests, err := p.ListTests(e2e.Options{Paths: []string{"../examples/shop"}, Tags: []string{"smoke"}})
	for _, test := range tests {
		fmt.Println(test.Name)
	}
	fmt.Println(err, p.Close())
	// Output:
	// Buy a mug
	// Sign in and out
	// <nil> <nil>
}
