package effect_test

import (
	"testing"

	v "github.com/pillion-dev/pillion/internal/steps/verdict"
)

func TestAnAmountIsThePriceTimesTheQuantity(t *testing.T) {
	try(t, `
		goal Hire the Baler for 3 days
		page /: - Baler, £185; - Plough, £90
		press Baler, £185|data-id=7
		page /hire: Days
		type days=3
		click
		POST /hire 303|item=7&days=3
		page /hire/9: Charge £555`, map[string]change{
		"a day short":   then(v.PageDiffers, "£555", "£370"),
		"another price": then(passes, "£185", "£200", "£555", "£600"),
		"another label": then(passes, "Charge £555", "Cost £555"),
	})
}

func TestATotalAddsUp(t *testing.T) {
	try(t, `
		page /: Order
		type name=Ada
		click
		POST /orders 303|name=Ada
		page /orders/9: Goods $80; Delivery $5; Discount -$10; Total $75`, map[string]change{
		"a line is left out":    then(v.PageDiffers, "$75", "$70"),
		"a discount is added":   then(v.PageDiffers, "$75", "$95"),
		"other prices":          then(passes, "$80", "$90", "$75", "$85"),
		"a new line":            then(passes, "Total $75", "Tax $6; Total $81"),
		"a line that is a part": then(passes, "Total $75", "Tax included $6; Total $75"),
		"a line is reworded":    then(passes, "Delivery", "Shipping"),
		"a line has gone":       then(passes, "Delivery $5; ", "", "$75", "$70"),
		"a currency's code":     then(passes, "$80", "USD 80", "$75", "USD 75"),
		"rounded lines":         then(passes, "$75", "$75.01"),
	})
}

func TestPricesThatAddUpByChanceAreNoTotal(t *testing.T) {
	try(t, "page /: New\ntype name=Ada\nclick\nPOST /carts 303|name=Ada\npage /shop: Cup $5; Mug $10; Jug $15", map[string]change{
		"another price": then(passes, "$15", "$16"),
	})
}

func TestTheLinesAboveASubtotalDoNotMendATotal(t *testing.T) {
	try(t, "page /: Job\nclick\nPOST /jobs 200\npage /: Oil $20; Labour $80; Net $100; Tax $20; Total $120", map[string]change{
		"no tax": then(v.PageDiffers, "$120", "$100"),
	})
}

func TestWhatIsChargedIsWhatWasOffered(t *testing.T) {
	tryWith(t, 2, `
		page /: Assign
		type brief=Formal
		page /: Assign; Estimate $180
		click
		POST /assign 200|brief=Formal
		page /: Assigned for $180`, map[string]change{
		"another charge":   then(v.PageDiffers, "for $180", "for $36"),
		"another estimate": then(v.PageDiffers, "Estimate $180", "Estimate $150"),
		"another price":    then(passes, "$180", "$190"),
		"no estimate":      then(passes, "; Estimate $180", ""),
	})
}
