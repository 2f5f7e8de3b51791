package loop

import (
	"cmp"
	_ "embed" // for the built-in prices
	"encoding/json"
	"fmt"
	"regexp"
	"sync"
)

// A Price is what a model costs, in US dollars for a million tokens.
// A cache price that is left out is the Input price.
type Price struct {
	Input       float64 `json:"input" yaml:"input"`
	CachedInput float64 `json:"cached_input,omitempty" yaml:"cached_input"`
	CacheWrite  float64 `json:"cache_write,omitempty" yaml:"cache_write"`
	Output      float64 `json:"output" yaml:"output"`
}

//go:embed prices.json
var pricesJSON []byte

var builtInPrices = sync.OnceValue(func() (prices map[string]Price) {
	if err := json.Unmarshal(pricesJSON, &prices); err != nil {
		panic("prices.json: " + err.Error())
	}
	return prices
})

// A snapshot costs what its model does. No other ending is cut off, since
// gpt-5.4-mini is not priced like gpt-5.4.
var snapshotDate = regexp.MustCompile(`-\d{4}-?\d\d-?\d\d$`)

// price returns nil when the model's price is unknown.
func (a Agent) price() *Price {
	name := a.Model.Name()
	for _, prices := range []map[string]Price{a.Prices, builtInPrices()} {
		for _, key := range []string{name, snapshotDate.ReplaceAllString(name, "")} {
			if price, ok := prices[key]; ok {
				return &price
			}
		}
	}
	return nil
}

func (p *Price) of(u Usage) *float64 {
	if p == nil {
		return nil
	}
	fresh := max(0, u.InputTokens-u.CachedTokens-u.CacheWriteTokens)
	return new((float64(fresh)*p.Input +
		float64(u.CachedTokens)*cmp.Or(p.CachedInput, p.Input) +
		float64(u.CacheWriteTokens)*cmp.Or(p.CacheWrite, p.Input) +
		float64(u.OutputTokens)*p.Output) / 1e6)
}

func checkPrices(prices map[string]Price) error {
	for model, p := range prices {
		if !(min(p.Input, p.CachedInput, p.CacheWrite, p.Output) >= 0) {
			return fmt.Errorf("the price of %s cannot be negative", model)
		}
		if (p.Input == 0) != (p.Output == 0) {
			return fmt.Errorf("the price of %s needs both input and output", model)
		}
	}
	return nil
}
