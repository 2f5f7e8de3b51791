package shop

import (
	"fmt"
	"slices"
	"strings"
)

// Cents is an amount of money. It prints as dollars.
type Cents int

func (c Cents) String() string { return fmt.Sprintf("$%d.%02d", c/100, c%100) }

// Product is something on sale.
type Product struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	About string `json:"about"`
	Price Cents  `json:"price"`
	Shape string `json:"shape"` // a symbol in static/pots.svg
	Glaze string `json:"glaze"` // a CSS colour
}

// Some names are close on purpose: "Blue mug" must not be taken for "Blue mug XL".
var catalog = []Product{
	{"sand-teapot", "Sand teapot", "Pours four cups", 5400, "teapot", "#cfa972"},
	{"moss-bowl", "Moss bowl", "For noodles and soup", 2400, "bowl", "#6f8f62"},
	{"rust-mug", "Rust mug", "Stoneware, 300 ml", 1800, "mug", "#bd5f3d"},
	{"ink-vase", "Ink vase", "Holds a few stems", 3800, "vase", "#3a4257"},
	{"blue-mug-xl", "Blue mug XL", "Stoneware, 500 ml", 2200, "tall-mug", "#2f5fa8"},
	{"blue-mug", "Blue mug", "Stoneware, 300 ml", 1800, "mug", "#4a7fcb"},
	{"rose-vase", "Rose vase", "A soft matte glaze", 3600, "vase", "#d59792"},
	{"blue-bowl", "Blue bowl", "For fruit or salad", 2600, "bowl", "#5c93b8"},
}

type shipping struct {
	ID, Name string
	Price    Cents
}

var shippings = []shipping{
	{"standard", "Standard", 400},
	{"express", "Express", 900},
	{"courier", "Bike courier", 1400},
}

// search returns the products whose name holds every word of the query.
func search(query string) []Product {
	words := strings.Fields(strings.ToLower(query))
	return slices.DeleteFunc(slices.Clone(catalog), func(p Product) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(strings.ToLower(p.Name), word) })
	})
}

func find[T any](list []T, match func(T) bool) (found T, ok bool) {
	i := slices.IndexFunc(list, match)
	if i < 0 {
		return found, false
	}
	return list[i], true
}
