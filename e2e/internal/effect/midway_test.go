package effect_test

import (
	"testing"

	v "github.com/pillion-dev/pillion/internal/steps/verdict"
)

func TestThePageThatAWriteLeadsToCountsThoughTheStepLeavesIt(t *testing.T) {
	tryWith(t, 2, `
		page /claim: Total $100
		type note=Airport taxi
		type amount=42.50
		click
		POST /lines 201|note=Airport taxi&amount=42.50
		page /claim: Total $142.50; - Airport taxi
		click
		page /: Claims`, map[string]change{
		"the text is cut":   then(v.PageDiffers, "- Airport taxi", "- Airport"),
		"the total is old":  then(v.PageDiffers, "$142.50", "$100"),
		"another total":     then(passes, "$100", "$200", "$142.50", "$242.50"),
		"it leaves at once": then(passes, "page /claim: Total $142.50; - Airport taxi\n\t\tclick", ""),
	})
}

func TestNumbersAreComparedWithinTheViewThatTheStepEndsOn(t *testing.T) {
	tryWith(t, 2, `
		page /: 5 left; - Room A, 101 sheets; - Room B, 102 sheets
		click
		page /: 3 left; - Suite C, 7 sheets; - Suite D, 8 sheets
		press Suite C, 7 sheets|data-id=7
		POST /rooms/7 200
		page /: 2 left; - Suite C, 7 sheets; - Suite D, 8 sheets`, map[string]change{
		"the count stays":    then(v.PageDiffers, "2 left", "3 left"),
		"another first view": then(passes, "5 left", "1 left"),
	})
}
