package shop

import (
	"encoding/json"
	"net/http"
)

// An endpoint returns what to send as JSON. Its error is always the caller's fault.
type endpoint func(*visit, *http.Request) (any, error)

func (s *Shop) routeAPI(mux *http.ServeMux) {
	mux.HandleFunc("GET /api/products", func(w http.ResponseWriter, r *http.Request) {
		writeJSON(w, http.StatusOK, search(r.FormValue("q")))
	})
	mux.Handle("GET /api/cart", s.api(http.StatusOK, s.getCart))
	mux.Handle("DELETE /api/cart", s.api(http.StatusOK, s.emptyCart))
	mux.Handle("POST /api/cart/items", s.api(http.StatusCreated, s.addItem))
	mux.Handle("PUT /api/cart/items/{product}", s.api(http.StatusOK, s.setItem))
	mux.Handle("GET /api/orders", s.api(http.StatusOK, s.getOrders))
	mux.Handle("POST /api/orders", s.api(http.StatusCreated, s.postOrder))
}

func (s *Shop) api(success int, serve endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := s.visitOf(r)
		if v == nil {
			writeJSON(w, http.StatusUnauthorized, map[string]string{"error": "sign in first"})
			return
		}
		body, err := serve(v, r)
		if err != nil {
			writeJSON(w, http.StatusUnprocessableEntity, map[string]string{"error": err.Error()})
			return
		}
		writeJSON(w, success, body)
	}
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the caller has gone
}

func (s *Shop) getCart(v *visit, _ *http.Request) (any, error) { return s.cartOf(v), nil }

func (s *Shop) getOrders(v *visit, _ *http.Request) (any, error) { return s.ordersOf(v), nil }

func (s *Shop) emptyCart(v *visit, _ *http.Request) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	v.cart = nil
	return summarize(nil), nil
}

func (s *Shop) addItem(v *visit, r *http.Request) (any, error) {
	var body struct{ Product string }
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		return nil, err
	}
	return s.changeCart(v, body.Product, func(present int) int { return present + 1 })
}

func (s *Shop) setItem(v *visit, r *http.Request) (any, error) {
	var body struct{ Quantity int }
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		return nil, err
	}
	return s.changeCart(v, r.PathValue("product"), func(int) int { return body.Quantity })
}

func (s *Shop) postOrder(v *visit, r *http.Request) (any, error) {
	var delivery Delivery
	if err := json.NewDecoder(r.Body).Decode(&delivery); err != nil {
		return nil, err
	}
	return s.placeOrder(v, delivery)
}
