package transcribe

import (
	"fmt"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// maxDaysAhead is how far off a date can be, and still be past while its test is in use.
const maxDaysAhead = 366

// FromToday offers a step with its coming dates counted from today, so that it still works once they are past.
// Today is written as 2027-01-31. The offer's label is the first such date in its new form.
func FromToday(step, today string) (offer Offer, ok bool) {
	start, err := time.Parse(time.DateOnly, today)
	if err != nil || strings.Contains(step, "#") { // writing it anew would drop a comment
		return offer, false
	}
	root, err := yamlfile.Parse("step", []byte(step))
	if err != nil {
		return offer, false
	}
	for _, value := range valuesOf(root) {
		date, err := time.Parse(time.DateOnly, value.Text)
		days := int(date.Sub(start) / (24 * time.Hour))
		if err != nil || days < 0 || days > maxDaysAhead {
			continue
		}
		value.Text = placeholder.Of(strings.TrimSuffix(fmt.Sprintf("today+%dd", days), "+0d"))
		if offer.Label == "" {
			offer.Label = value.Text
		}
	}
	if offer.Label == "" {
		return offer, false
	}
	offer.Step = spec.FormatStep(root)
	return offer, true
}

// valuesOf lists the scalars under a node that are not keys.
func valuesOf(node *yamlfile.Node) (values []*yamlfile.Node) {
	if node.Kind == yamlfile.Scalar {
		return []*yamlfile.Node{node}
	}
	for _, item := range node.Items {
		values = append(values, valuesOf(item)...)
	}
	for _, pair := range node.Pairs {
		values = append(values, valuesOf(pair.Value)...)
	}
	return values
}
