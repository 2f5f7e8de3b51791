package shop_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/shop"
)

const (
	password = "glaze-and-fire"
	delivery = `{"address": "1 <b>Main</b> St", "shipping": "express", "date": "2031-03-14", "gift": true}`
)

type customer struct {
	t      *testing.T
	base   string
	client *http.Client
}

func open(t *testing.T) (*shop.Shop, string) {
	s := shop.New(password)
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return s, server.URL
}

func stranger(t *testing.T, base string) customer {
	jar, _ := cookiejar.New(nil)
	return customer{t, base, &http.Client{Jar: jar}}
}

func signedIn(t *testing.T, base, email string) customer {
	c := stranger(t, base)
	c.expect("POST /login", login(email, password), 200, "Fresh from the kiln")
	return c
}

func login(email, password string) string {
	return url.Values{"email": {email}, "password": {password}}.Encode()
}

// expect sends a request, follows redirects, and checks the status and a part of the body.
func (c customer) expect(route, body string, status int, part string) {
	c.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, _ := http.NewRequestWithContext(c.t.Context(), method, c.base+path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := c.client.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	got, _ := io.ReadAll(response.Body)
	if response.StatusCode != status || !strings.Contains(string(got), part) {
		c.t.Fatalf("%s: want %d with %q, got %d:\n%s", route, status, part, response.StatusCode, got)
	}
}

func TestOrder(t *testing.T) {
	s, base := open(t)
	c := signedIn(t, base, shop.Email)
	c.expect("POST /api/cart/items", `{"product": "blue-mug"}`, 201, `"count":1`)
	c.expect("POST /api/cart/items", `{"product": "ink-vase"}`, 201, `"count":2`)
	c.expect("PUT /api/cart/items/blue-mug", `{"quantity": 2}`, 200, `"subtotal":7400`)
	c.expect("PUT /api/cart/items/ink-vase", `{"quantity": 0}`, 200, `"subtotal":3600`)
	c.expect("GET /cart", "", 200, "Go to checkout")
	c.expect("GET /checkout", "", 200, "checkout.js")
	c.expect("POST /api/orders", delivery, 201, `"id":"1001"`)
	c.expect("GET /orders/1001", "", 200, "1 &lt;b&gt;Main&lt;/b&gt; St")
	c.expect("GET /orders", "", 200, "$45.00")
	c.expect("POST /api/orders", delivery, 422, "your cart is empty")

	orders := s.Orders()
	want := shop.Delivery{Address: "1 <b>Main</b> St", Shipping: "express", Date: "2031-03-14", Gift: true}
	if len(orders) != 1 || orders[0].Delivery != want || orders[0].Total != 4500 || len(orders[0].Items) != 1 {
		t.Errorf("orders = %+v", orders)
	}
	signedIn(t, base, "other@example.test").expect("GET /orders/1001", "", 404, "not found")
}

func TestSignIn(t *testing.T) {
	_, base := open(t)
	c := stranger(t, base)
	c.expect("GET /cart", "", 200, "Welcome back")
	c.expect("GET /api/cart", "", 401, "sign in first")
	c.expect("POST /login", login(shop.Email, "wrong"), 401, "Wrong email or password")
	c.expect("POST /login", login("ada@elsewhere.test", password), 401, "Wrong email or password")
	c.expect("POST /login", login(" ADA@example.test", password), 200, "Sign out")
	c.expect("POST /logout", "", 200, "Welcome back")
	c.expect("GET /api/cart", "", 401, "sign in first")
}

func TestEachSignInHasItsOwnCart(t *testing.T) {
	_, base := open(t)
	first, second := signedIn(t, base, shop.Email), signedIn(t, base, shop.Email)
	first.expect("POST /api/cart/items", `{"product": "blue-mug"}`, 201, `"count":1`)
	second.expect("GET /api/cart", "", 200, `"items":[]`)
	first.expect("DELETE /api/cart", "", 200, `"count":0`)
	first.expect("GET /cart", "", 200, "Your cart is empty")
}

func TestSearchNeedsEveryWord(t *testing.T) {
	_, base := open(t)
	c := stranger(t, base)
	c.expect("GET /api/products?q=XL+blue", "", 200, `[{"id":"blue-mug-xl"`)
	c.expect("GET /api/products?q=blue+teapot", "", 200, `[]`)
}

func TestBadRequestsChangeNothing(t *testing.T) {
	s, base := open(t)
	c := signedIn(t, base, shop.Email)
	c.expect("POST /api/cart/items", `{"product": "blue-mug"}`, 201, `"count":1`)
	c.expect("POST /api/cart/items", `{"product": "spoon"}`, 422, "no product")
	c.expect("PUT /api/cart/items/blue-mug", `{"quantity": 100}`, 422, "between 0 and 99")
	c.expect("POST /api/orders", `{"shipping": "express", "date": "2031-03-14"}`, 422, "address")
	c.expect("POST /api/orders", `{"address": "a", "shipping": "owl", "date": "2031-03-14"}`, 422, "shipping")
	c.expect("POST /api/orders", `{"address": "a", "shipping": "express", "date": "soon"}`, 422, "date")
	c.expect("GET /api/cart", "", 200, `"count":1`)
	if orders := s.Orders(); len(orders) > 0 {
		t.Errorf("orders = %+v", orders)
	}
}
