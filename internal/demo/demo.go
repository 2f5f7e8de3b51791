// Package demo is what `pillion demo` runs: a task on the built-in shop, a scripted stand-in for
// the model, a check of the order in the shop's own data, and a replay of a recorded test.
package demo

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/internal/shop"
	"github.com/pillion-dev/pillion/internal/shop/variant"
)

const (
	secretName = "SHOP_PASSWORD"
	longDate   = "January 2, 2006"
	product    = "Blue mug"
	address    = "1 Main St"
	shipping   = "Express"
)

// A Demo is a shop on a loopback port, and one order to place in it.
type Demo struct {
	password string
	date     time.Time
	shop     *shop.Shop
	broken   atomic.Pointer[variant.Shop]
	server   *httptest.Server
}

// Start serves a fresh shop until Close. The order is to be delivered a week from today.
func Start(today time.Time) *Demo {
	d := &Demo{password: rand.Text(), date: today.AddDate(0, 0, 7)}
	d.shop = shop.New(d.password)
	d.server = httptest.NewServer(http.HandlerFunc(d.serve))
	return d
}

// Configure points Pillion at the shop, and gives it the password as a secret.
func (d *Demo) Configure(config *pillion.Config) {
	config.URL, config.Locale = d.server.URL, "en-US"
	config.Secrets = []pillion.Secret{{Name: secretName, Value: d.password}}
}

// Close stops the shop.
func (d *Demo) Close() { d.server.Close() }

// Task says in words what to order.
func (d *Demo) Task() string {
	return fmt.Sprintf("Buy one blue mug (not the XL) for delivery to %s on %s, by express. Sign in as %s with the password ${%s}.",
		address, d.date.Format(longDate), shop.Email, secretName)
}

// Check looks in the shop's data, whatever the page or the model said. It describes the order if that is the one asked for.
func (d *Demo) Check() (string, error) { return d.check(d.shop.Orders()) }

func (d *Demo) check(orders []shop.Order) (string, error) {
	if len(orders) != 1 {
		return "", fmt.Errorf("the shop has %d orders, and should have 1", len(orders))
	}
	order := orders[0]
	var items []string
	for _, item := range order.Items {
		items = append(items, fmt.Sprint(item.Quantity, " × ", item.Name))
	}
	const layout = "%s to %s, %s, on %s"
	got := fmt.Sprintf(layout, strings.Join(items, " and "), strings.TrimSpace(order.Address), order.Shipping, order.Date)
	want := fmt.Sprintf(layout, "1 × "+product, address, strings.ToLower(shipping), d.date.Format(time.DateOnly))
	if !strings.EqualFold(got, want) {
		return "", fmt.Errorf("order %s is %s, and should be %s", order.ID, got, want)
	}
	return fmt.Sprintf("order %s is %s, for %s", order.ID, got, order.Total), nil
}
