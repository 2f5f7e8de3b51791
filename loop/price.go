package loop

import (
	"cmp"
	_ "embed" // for the built-in prices
	"encoding/json"
	"fmt"
	"regexp"
	"sync"
	"time"
)

// A Price is what a model costs, in US dollars for a million tokens.
// A cache price that is left out is the Input price.
type Price struct {
	Input       float64 `json:"input" yaml:"input"`
	CachedInput float64 `json:"cached_input,omitempty" yaml:"cached_input"`
	CacheWrite  float64 `json:"cache_write,omitempty" yaml:"cache_write"`
	Output      float64 `json:"output" yaml:"output"`
	// LongPrompt is the higher rate of requests with long prompts, if the model has one.
	LongPrompt *LongPrompt `json:"long_prompt,omitempty" yaml:"long_prompt"`
}

// LongPrompt multiplies a [Price] for each request whose prompt has more than Over tokens.
type LongPrompt struct {
	Over         int     `json:"over" yaml:"over"`
	InputFactor  float64 `json:"input_factor" yaml:"input_factor"`
	OutputFactor float64 `json:"output_factor" yaml:"output_factor"`
}

// A listedPrice is an entry of prices.json.
type listedPrice struct {
	Price
	// Next takes the price's place at the time Until, if the vendor has announced a change.
	Until time.Time `json:"until"`
	Next  *Price    `json:"next"`
}

//go:embed prices.json
var pricesJSON []byte

var builtInPrices = sync.OnceValue(func() (prices map[string]listedPrice) {
	if err := json.Unmarshal(pricesJSON, &prices); err != nil {
		panic("prices.json: " + err.Error())
	}
	return prices
})

// decoration matches what Bedrock, Vertex and snapshots add to a model's name. No
// other ending is cut off, since gpt-5.4-mini is not priced like gpt-5.4.
var decoration = regexp.MustCompile(`^([a-z-]+\.)?anthropic\.|^models/|([-@]\d{4}-?\d\d-?\d\d)?(-v\d+(:\d+)?)?$`)

// price returns nil when the model's price is unknown.
func (a Agent) price() *Price {
	name := a.Model.Name()
	names := []string{name, decoration.ReplaceAllString(name, "")}
	for _, name := range names {
		if price, ok := a.Prices[name]; ok {
			return &price
		}
	}
	for _, name := range names {
		listed, ok := builtInPrices()[name]
		if ok && listed.Next != nil && !time.Now().Before(listed.Until) {
			return listed.Next
		} else if ok {
			return &listed.Price
		}
	}
	return nil
}

// tokensPriced is the number of tokens for which a price is given.
const tokensPriced = 1e6

func (p Price) of(u Usage) float64 { return p.ofInput(u) + p.ofOutput(u) }

func (p Price) ofInput(u Usage) float64 {
	fresh := max(0, u.InputTokens-u.CachedTokens-u.CacheWriteTokens)
	return (float64(fresh)*p.Input +
		float64(u.CachedTokens)*cmp.Or(p.CachedInput, p.Input) +
		float64(u.CacheWriteTokens)*cmp.Or(p.CacheWrite, p.Input)) / tokensPriced
}

func (p Price) ofOutput(u Usage) float64 { return float64(u.OutputTokens) * p.Output / tokensPriced }

// surcharge returns what one request costs beyond the standard rate.
func (p Price) surcharge(u Usage) float64 {
	long := p.LongPrompt
	if long == nil || u.InputTokens <= long.Over {
		return 0
	}
	return p.ofInput(u)*(long.InputFactor-1) + p.ofOutput(u)*(long.OutputFactor-1)
}

func checkPrices(prices map[string]Price) error {
	for model, p := range prices {
		if !(min(p.Input, p.CachedInput, p.CacheWrite, p.Output) >= 0) {
			return fmt.Errorf("the price of %s cannot be negative", model)
		}
		if (p.Input == 0) != (p.Output == 0) {
			return fmt.Errorf("the price of %s needs both input and output", model)
		}
		if long := p.LongPrompt; long != nil && !(min(long.InputFactor, long.OutputFactor) >= 1) {
			return fmt.Errorf("the long_prompt price of %s needs an input_factor and an output_factor of 1 or more", model)
		}
	}
	return nil
}
