package variant

import (
	"net/http"
	"time"
)

func slow(name, route string, by time.Duration) Variant {
	return on(Variant{Name: name}, route, func(w http.ResponseWriter, r *http.Request, shop http.Handler) {
		time.Sleep(by)
		shop.ServeHTTP(w, r)
	})
}

func accepting(v Variant, route string) Variant {
	return on(v, route, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusNoContent) })
}

func inCard(name, statement string) Variant {
	return replace(name, "/static/products.js", "  return item;", statement+"; return item;")
}

// Harmless lists the changes after which the shop works as before.
func Harmless() []Variant {
	return []Variant{
		style("dark colours", `body, header, .panel { background: #222 !important; color: #eee !important } button { background: teal !important }`),
		style("larger type", `html { zoom: 1.3 }`),
		style("capitals", `button, h2, label, nav a { text-transform: uppercase }`),
		style("one column", `.products, .columns { display: block !important } .pot { max-height: 160px }`),
		style("right to left", `body { direction: rtl }`),
		style("sticky header", `header { position: sticky; top: 0; z-index: 5; min-height: 220px; background: #fff } main { padding-bottom: 600px }`),
		style("cards slide in", `.product, .panel { animation: in .4s } @keyframes in { from { opacity: 0; translate: 0 80px } }`),
		style("fields reordered", `#checkout, #checkout .pair { display: flex; flex-direction: column-reverse }`),
		{Name: "tall banner", edits: []edit{{everyPage, "</header>", `</header><p class="sale">Winter sale</p>`}, {"/static/shop.css", "", `.sale { height: 900px }`}}},
		{Name: "cookie bar", edits: []edit{
			{everyPage, "</header>", `</header><aside class="cookies">We use cookies <button>Fine</button></aside>`},
			{"/static/shop.css", "", `.cookies { position: fixed; inset: auto 0 0; z-index: 5; height: 140px; background: #eee } body { padding-bottom: 400px }`},
		}},
		replace("products reversed", "/static/products.js", "products.map(card)", "products.reverse().map(card)"),
		replace("a new product", "/api/products", `[{"id":"sand-teapot"`, `[{"id":"moss-bowl-mini","name":"Moss bowl mini","about":"For dips","price":900,"shape":"bowl","glaze":"#6f8f62"},{"id":"sand-teapot"`),
		replace("new descriptions", "/api/products", "Stoneware, 300 ml", "Hand-thrown, holds 0.3 l"),
		replace("options reordered", "/static/checkout.js", "", `one("#shipping").prepend(...[...one("#shipping").children].reverse().slice(0, 2).reverse());`),
		replace("icons on buttons", "/", "<button>Add to cart", `<button><svg width="12" height="12" aria-hidden="true"><circle r="6" cx="6" cy="6"/></svg> <span>Add to cart</span>`),
		replace("more wrappers", "/", "<h2></h2>", "<div><div><h2></h2></div></div>"),
		{Name: "remove reworded", NeedsHeal: true, edits: []edit{{"/cart", ">Remove<", ">Take out<"}}},
		inCard("new ids and classes", `for (const part of item.querySelectorAll("li, button")) part.classList.add(part.id = "x" + Math.random().toString(36).slice(2))`),
		inCard("times on cards", `one("li", item).prepend("Fired at " + new Date().toLocaleTimeString())`),
		inCard("badges on cards", `one("h2", item).before(Object.assign(document.createElement("span"), { textContent: "Bestseller" }))`),
		beforeSend("an extra field", `if (body) body.requestId = Math.random()`),
		accepting(beforeSend("analytics on another site", `fetch("//localhost:" + location.port + "/events", { method: "POST", body: path, mode: "no-cors" })`), "POST /events"),
		accepting(replace("a heartbeat", calls, "", `setInterval(() => fetch("/alive", { method: "POST" }), 100);`), "POST /alive"),
		on(beforeSend("expiring tokens", `if (method !== "GET") { await fetch(path, { method, headers: { Expired: "1" } }); await fetch("/token", { method: "POST" }) }`), "",
			func(w http.ResponseWriter, r *http.Request, shop http.Handler) {
				if r.Header.Get("Expired") != "" {
					w.WriteHeader(http.StatusUnauthorized)
				} else if r.URL.Path != "/token" {
					shop.ServeHTTP(w, r)
				}
			}),
		slow("slow products", "GET /api/products", 1500*time.Millisecond),
		slow("slow writes", "POST /api/", 800*time.Millisecond),
	}
}
