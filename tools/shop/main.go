// Command shop serves the demo shop by itself, as the app that the examples test.
package main

import (
	"flag"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/pillion-dev/pillion/internal/shop"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:3000", "where to listen")
	flag.Parse()
	password := os.Getenv("SHOP_PASSWORD")
	if password == "" {
		log.Fatal("set SHOP_PASSWORD to the password of the shop's accounts")
	}
	server := &http.Server{Addr: *addr, Handler: shop.New(password), ReadHeaderTimeout: 10 * time.Second}
	log.Print("the shop listens at ", *addr)
	log.Fatal(server.ListenAndServe())
}
