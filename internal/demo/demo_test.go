package demo

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/shop"
)

func TestCheckWantsExactlyTheOrderAskedFor(t *testing.T) {
	d := &Demo{date: time.Date(2031, 3, 14, 0, 0, 0, 0, time.UTC)}
	order := func(change func(*shop.Order)) []shop.Order {
		o := shop.Order{
			ID: "1001", Total: 2700, Items: []shop.Item{{Product: shop.Product{Name: "Blue mug"}, Quantity: 1}},
			Delivery: shop.Delivery{Address: "1 main st ", Shipping: "express", Date: "2031-03-14"},
		}
		change(&o)
		return []shop.Order{o}
	}
	right := order(func(*shop.Order) {})
	if got, err := d.check(right); err != nil || !strings.Contains(got, "$27.00") {
		t.Errorf("the right order: %q, %v", got, err)
	}
	for want, orders := range map[string][]shop.Order{
		"0 orders":     nil,
		"2 orders":     append(right, right...),
		"Blue mug XL":  order(func(o *shop.Order) { o.Items[0].Name += " XL" }),
		"2 × Blue mug": order(func(o *shop.Order) { o.Items[0].Quantity++ }),
		"mug and 1 ×":  order(func(o *shop.Order) { o.Items = append(o.Items, o.Items...) }),
		"2 Side St":    order(func(o *shop.Order) { o.Address = "2 Side St" }),
		"standard":     order(func(o *shop.Order) { o.Shipping = "standard" }),
		"2031-04-13":   order(func(o *shop.Order) { o.Date = "2031-04-13" }),
	} {
		if _, err := d.check(orders); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// The command's test runs the demo as it is. Here the date is beyond the picker's first page, and the layout is another.
func TestStandInOrdersOnAnotherScreen(t *testing.T) {
	d := Start(time.Now().AddDate(0, 0, 45))
	defer d.Close()
	config := pillion.Config{Out: t.TempDir()}
	config.Chrome, config.Display = os.Getenv("PILLION_CHROME"), "900x760"
	standIn := d.NewStandIn(0)
	defer standIn.Close()
	d.Configure(&config)
	standIn.Configure(&config)
	config.BeforeTask = func(_ context.Context, s *session.Session) { standIn.Join(s) }
	p, err := pillion.New(config)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	task, err := p.Start(t.Context(), d.Task())
	if err != nil {
		t.Fatal(err)
	}
	result, err := task.Wait()
	if err != nil || !strings.Contains(result.Text, "Order 1001 is confirmed") {
		t.Errorf("the task ended with %+v, %v", result, err)
	}
	if _, err := d.Check(); err != nil {
		t.Error(err)
	}
	if refused := standIn.server.Violations(); len(refused) > 0 {
		t.Errorf("requests broke the protocol: %q", refused)
	}
}
