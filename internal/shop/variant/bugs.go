package variant

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
)

// lie changes a call, while the shop is told the truth behind the browser's back. It stands for
// an app that shows what it meant to send.
func lie(name, statement string) Variant {
	return beforeSend(name, `headers["`+realBody+`"] = JSON.stringify(body) ?? ""; `+statement)
}

// ignoredFailure has the shop fail a write that it has made, and the page take no notice.
func ignoredFailure(name, route string, status int) Variant {
	v := replace(name, calls, "response.ok", "true")
	return on(v, route, func(w http.ResponseWriter, r *http.Request, shop http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		shop.ServeHTTP(w, r)
	})
}

// doubled sends a write twice. The second changes nothing that a page shows.
func doubled(name, path, send string) Variant {
	again := `fetch(path, { method, headers: { ...headers, Again: "1" }, body: JSON.stringify(body) })`
	return on(lie(name, `if (path === "`+path+`") `+strings.Replace(send, "AGAIN", again, 1)), "POST "+path, func(w http.ResponseWriter, r *http.Request, shop http.Handler) {
		if r.Header.Get("Again") == "" {
			shop.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusCreated)
		}
	})
}

// unsent makes a read of a write.
func unsent(name, condition string) Variant {
	return on(lie(name, `if (`+condition+`) { headers.Meant = method; method = "GET"; body = undefined }`), "GET /api/", func(w http.ResponseWriter, r *http.Request, shop http.Handler) {
		if meant := r.Header.Get("Meant"); meant != "" {
			r.Method = meant
		}
		shop.ServeHTTP(w, r)
	})
}

func rewriteRequest(old, with string) func(http.ResponseWriter, *http.Request, http.Handler) {
	return func(w http.ResponseWriter, r *http.Request, shop http.Handler) {
		body, _ := io.ReadAll(r.Body) // a short read fails in the shop
		r.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(body, []byte(old), []byte(with))))
		shop.ServeHTTP(w, r)
	}
}

// Bugs lists the seeded bugs. The password is the shop's.
func Bugs(password string) []Variant {
	return []Variant{
		ignoredFailure("order fails with 500", "POST /api/orders", http.StatusInternalServerError),
		ignoredFailure("quantity fails with 409", "PUT /api/cart/items/", http.StatusConflict),
		doubled("order sent twice", "/api/orders", "await AGAIN"),
		doubled("item sent again later", "/api/cart/items", "setTimeout(() => AGAIN, 300)"),
		unsent("order never sent", `path === "/api/orders"`),
		unsent("removal never sent", `body?.quantity === 0`),
		beforeSend("cart emptied on the way", `if (path === "/api/cart/items") await fetch("/api/cart", { method: "DELETE", headers })`),
		lie("address dropped", `if (body?.address) delete body.address`),
		lie("address cut short", `if (body?.address) body.address = body.address.slice(0, 8)`),
		lie("shipping ignored", `if (body?.shipping) body.shipping = "standard"`),
		lie("date a day early", `if (body?.date) body.date = new Date(Date.parse(body.date) - 864e5).toISOString().slice(0, 10)`),
		lie("gift ignored", `if (body?.gift) body.gift = false`),
		lie("fields swapped", `if (body?.address) [body.address, body.date] = [body.date, body.address]`),
		lie("wrong product", `if (body?.product === "blue-mug") body.product = "blue-mug-xl"`),
		lie("wrong quantity", `if (body?.quantity) body.quantity = 1`),
		on(Variant{Name: "order answered with an error in a 201"}, "POST /api/orders", func(w http.ResponseWriter, r *http.Request, shop http.Handler) {
			answer := httptest.NewRecorder()
			shop.ServeHTTP(answer, r)
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(answer.Code)
			_, _ = io.WriteString(w, strings.Replace(answer.Body.String(), "{", `{"error":"payment declined",`, 1)) // it is a recorder
		}),

		on(Variant{Name: "gift not stored"}, "POST /api/orders", rewriteRequest(`"gift":true`, `"gift":false`)),
		on(Variant{Name: "any password signs in"}, "POST /login", rewriteRequest("not+the+password", password)),
		replace("blue mug gone", "/static/products.js", "products.map(card)", `products.filter((p) => p.id !== "blue-mug").map(card)`),
		replace("search ignored", "/static/products.js", "${encodeURIComponent(asked)}", ""),
		replace("add button disabled", "/", "<button>Add", "<button disabled>Add"),
		replace("remove became save", "/cart", ">Remove<", ">Save for later<"),
		replace("checkout link broken", "/cart", `href="/checkout"`, `href="/check-out"`),
		replace("cart count stale", "/static/cart.js", "showCount(cart);", ""),
		replace("express gone", "/checkout", ">Express<", ">Express (sold out)<"),
		replace("another question", "/static/checkout.js", "Place this order for", "Subscribe monthly for"),
		replace("script throws", "/static/checkout.js", "", "missing();"),
		replace("total wrong", everyPage, "$27.00", "$18.00"),
		style("order button covered", `#checkout { position: relative } #checkout::after { content: ""; position: absolute; inset: auto 0 0; height: 90px }`),
	}
}
