// Command shop serves the demo shop by itself, as the app that the examples test.
package main

import (
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/internal/shop"
	"github.com/pillion-dev/pillion/internal/shop/variant"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:3000", "where to listen")
	change := flag.String("variant", "", `a seeded bug or a harmless change, such as "order sent twice"`)
	flag.Parse()
	password := os.Getenv("SHOP_PASSWORD")
	if password == "" {
		log.Fatal("set SHOP_PASSWORD to the password of the shop's accounts")
	}
	var handler http.Handler = shop.New(password)
	if *change != "" {
		all := slices.Concat(variant.Bugs(password), variant.Harmless())
		i := slices.IndexFunc(all, func(v variant.Variant) bool { return v.Name == *change })
		if i < 0 {
			log.Fatalf("there is no variant %q: internal/shop/variant lists them", *change)
		}
		handler = all[i].Apply(handler)
	}
	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	log.Print("the shop listens at http://", listener.Addr())
	log.Fatal((&http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}).Serve(listener))
}
