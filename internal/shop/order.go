package shop

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	firstOrder  = 1001
	maxQuantity = 99
)

// Item is a line of a cart or an order.
type Item struct {
	Product
	Quantity int `json:"quantity"`
}

// Total is the price of the whole line.
func (i Item) Total() Cents { return i.Price * Cents(i.Quantity) }

// Delivery is what the checkout form asks for.
type Delivery struct {
	Address  string `json:"address"`
	Shipping string `json:"shipping"` // standard, express or courier
	Date     string `json:"date"`     // as 2006-01-02
	Gift     bool   `json:"gift"`
}

// Order is a cart that was checked out.
type Order struct {
	ID    string `json:"id"`
	Email string `json:"email"`
	Items []Item `json:"items"`
	Delivery
	ShippingPrice Cents `json:"shipping_price"`
	Total         Cents `json:"total"`
}

type cart struct {
	Items    []Item `json:"items"`
	Count    int    `json:"count"`
	Subtotal Cents  `json:"subtotal"`
}

func summarize(items []Item) cart {
	c := cart{Items: append([]Item{}, items...)}
	for _, item := range items {
		c.Count += item.Quantity
		c.Subtotal += item.Total()
	}
	return c
}

func (s *Shop) cartOf(v *visit) cart {
	s.mu.Lock()
	defer s.mu.Unlock()
	return summarize(v.cart)
}

// changeCart gives a product the quantity that change makes of its present one. Zero removes it.
func (s *Shop) changeCart(v *visit, id string, change func(present int) int) (cart, error) {
	product, ok := find(catalog, func(p Product) bool { return p.ID == id })
	if !ok {
		return cart{}, fmt.Errorf("there is no product %q", id)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	items := slices.Clone(v.cart)
	i := slices.IndexFunc(items, func(item Item) bool { return item.ID == id })
	if i < 0 {
		i, items = len(items), append(items, Item{Product: product})
	}
	items[i].Quantity = change(items[i].Quantity)
	if items[i].Quantity < 0 || items[i].Quantity > maxQuantity {
		return cart{}, fmt.Errorf("the quantity must be between 0 and %d", maxQuantity)
	}
	v.cart = slices.DeleteFunc(items, func(item Item) bool { return item.Quantity == 0 })
	return summarize(v.cart), nil
}

// price checks the form, and returns what its shipping costs.
func (d Delivery) price() (Cents, error) {
	if strings.TrimSpace(d.Address) == "" {
		return 0, errors.New("enter an address")
	}
	if _, err := time.Parse(time.DateOnly, d.Date); err != nil {
		return 0, errors.New("choose a delivery date")
	}
	method, ok := find(shippings, func(m shipping) bool { return m.ID == d.Shipping })
	if !ok {
		return 0, errors.New("choose a shipping method")
	}
	return method.Price, nil
}

func (s *Shop) placeOrder(v *visit, d Delivery) (Order, error) {
	price, err := d.price()
	if err != nil {
		return Order{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(v.cart) == 0 {
		return Order{}, errors.New("your cart is empty")
	}
	order := Order{
		ID:            strconv.Itoa(firstOrder + len(s.orders)),
		Email:         v.email,
		Items:         v.cart,
		Delivery:      d,
		ShippingPrice: price,
		Total:         summarize(v.cart).Subtotal + price,
	}
	s.orders, v.cart = append(s.orders, order), nil
	return order, nil
}

func (s *Shop) ordersOf(v *visit) []Order {
	orders := append([]Order{}, s.Orders()...)
	return slices.DeleteFunc(orders, func(o Order) bool { return o.Email != v.email })
}
