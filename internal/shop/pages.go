package shop

import (
	"html/template"
	"net/http"
	"slices"
)

var templates = template.Must(template.ParseFS(files, "pages/*.html"))

// page is what a template can show. Email is empty for someone who is not signed in.
type page struct {
	Title     string
	Email     string
	Cart      cart
	Shippings []shipping
	Orders    []Order
	Order     Order
	Tried     string // the address of a sign-in that failed
}

func (s *Shop) routePages(mux *http.ServeMux) {
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) {
		render(w, http.StatusOK, "login.html", page{Title: "Sign in"})
	})
	mux.HandleFunc("POST /login", s.postLogin)
	mux.HandleFunc("POST /logout", func(w http.ResponseWriter, r *http.Request) {
		s.signOut(r)
		http.Redirect(w, r, "/login", http.StatusSeeOther)
	})
	mux.Handle("GET /{$}", s.page("products.html", "Shop"))
	mux.Handle("GET /cart", s.page("cart.html", "Cart"))
	mux.Handle("GET /checkout", s.page("checkout.html", "Checkout"))
	mux.Handle("GET /orders", s.page("orders.html", "Orders"))
	mux.Handle("GET /orders/{id}", s.page("order.html", "Order confirmed"))
}

func (s *Shop) postLogin(w http.ResponseWriter, r *http.Request) {
	email := r.PostFormValue("email")
	if !s.signIn(w, email, r.PostFormValue("password")) {
		render(w, http.StatusUnauthorized, "login.html", page{Title: "Sign in", Tried: email})
		return
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

// page serves a template to those who are signed in.
func (s *Shop) page(name, title string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := s.visitOf(r)
		if v == nil {
			http.Redirect(w, r, "/login", http.StatusSeeOther)
			return
		}
		p := page{Title: title, Email: v.email, Cart: s.cartOf(v), Shippings: shippings, Orders: s.ordersOf(v)}
		slices.Reverse(p.Orders)
		if id := r.PathValue("id"); id != "" {
			var ok bool
			if p.Order, ok = find(p.Orders, func(o Order) bool { return o.ID == id }); !ok {
				http.NotFound(w, r)
				return
			}
		}
		render(w, http.StatusOK, name, p)
	}
}

func render(w http.ResponseWriter, status int, name string, p page) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = templates.ExecuteTemplate(w, name, p) // fails only if the caller has gone
}
