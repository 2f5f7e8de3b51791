package effect_test

import (
	"fmt"
	"testing"

	v "github.com/pillion-dev/pillion/internal/steps/verdict"
)

func TestANumberChangesInItsOwnColumn(t *testing.T) {
	const after = "115 under Leeds, 55 under Derby"
	try(t, `
		page /: - Pallet wrap, 140 under Leeds, 30 under Derby; - Tape, 8 under Leeds, 9 under Derby
		press Pallet wrap, 140, 30|data-id=7
		type qty=25
		click
		POST /transfers 200|item=7&qty=25
		page /: - Pallet wrap, `+after+`; - Tape, 8 under Leeds, 9 under Derby; Moved 25`, map[string]change{
		"other headings": then(passes, "Leeds", "North", "Derby", "South"),
		"the wrong way":  then(v.PageDiffers, after, "165 under Leeds, 5 under Derby"),
	})
}

func TestANumberChangesInItsOwnRowThoughRowsStartWithCodes(t *testing.T) {
	const after = "Pump housing, 168 under Good; - WO/03507, Bearing seat, 15 under Good"
	try(t, `
		goal Report 48 for Pump housing
		page /: - WO/03506, Pump housing, 120 under Good; - WO/03507, Bearing seat, 15 under Good
		press WO/03506, Pump housing, 120|data-id=7
		type good=48
		click
		POST /report 200|order=7&good=48
		page /: - WO/03506, `+after, map[string]change{
		"other codes":  then(passes, "WO/035", "WO/078"),
		"the next row": then(v.PageDiffers, after, "Pump housing, 120 under Good; - WO/03507, Bearing seat, 63 under Good"),
	})
}

func TestWhatTheFirstWriteCalculatesIsHeldToTheDataBeforeIt(t *testing.T) {
	const paid = "€1112.50 under Tax"
	script := func(later string) string {
		return `
		page /: - Jonas Berg, €950.00 under Tax; - Mei Chen, €80.00 under Tax
		press Jonas Berg, €950.00|data-id=12
		type bonus=650
		click
		PATCH /staff/12 200|bonus=650
		page /: - Jonas Berg, ` + paid + `; - Mei Chen, €80.00 under Tax` + later + `
		click
		POST /submit 200
		page /: - Jonas Berg, ` + paid + `; - Mei Chen, €80.00 under Tax` + later
	}
	tryWith(t, 2, script(""), map[string]change{
		"other pay":   then(passes, "€950.00", "€900.00", paid, "€1000.00 under Tax"),
		"another sum": then(v.PageDiffers, paid, "€1000.00 under Tax"),
	})
	tryWith(t, 2, script("; - Levy, €5.00 under Tax"), map[string]change{
		"a row that the write brought has another price": then(passes, "€5.00", "€6.00", paid, "€1113.50 under Tax"),
	})
}

func TestEachTimeOfALineChanges(t *testing.T) {
	tryWith(t, 2, `
		page /: Week total 5:00, billable 4:00
		type task=Tax memo
		click
		POST /entries 201|task=Tax+memo
		page /: Week total 7:45, billable 6:45`, map[string]change{
		"other hours":      then(passes, "5:00", "9:00", "7:45", "11:45"),
		"the first stays":  then(v.PageDiffers, "7:45", "5:00"),
		"the second stays": then(v.PageDiffers, "6:45", "4:00"),
	})
}

func TestABadgeIsNoPartOfTheAuthorsName(t *testing.T) {
	tryWith(t, 2, `
		page /: Signed in as Sam Doyle; - Lucy Tan Public, Please look
		type note=Expired certificate
		click
		POST /notes 201|note=Expired+certificate
		page /: Signed in as Sam Doyle; - Lucy Tan Public, Please look; - Sam Doyle Internal, Expired certificate`, map[string]change{
		"another badge":  then(passes, "Internal", "Private"),
		"another author": then(v.PageDiffers, "Sam Doyle Internal", "Lucy Tan Internal"),
	})
}

func TestAMonthInAnAnswerIsNotPinned(t *testing.T) {
	tryWith(t, 2, "page /: Pay run\ntype bonus=650\nclick\nPATCH /run 200|bonus=650|"+`{"id": 3, "period": "May", "status": "Draft"}`, map[string]change{
		"a month later": then(passes, "May", "June"),
		"another state": then(v.LostValue, "Draft", "Void"),
	})
}

func TestAQuantityBesideASumIsNoSum(t *testing.T) {
	tryWith(t, 2, `
		page /: Refills
		type drug=Metformin
		click
		POST /refills 201|drug=Metformin
		page /: Refills; - Metformin 500 mg for $13.50`, map[string]change{
		"another price":    then(passes, "$13.50", "$16.00"),
		"cents as dollars": then(v.PageDiffers, "$13.50", "$1350.00"),
	})
}

func TestWhatAStepStoredFirstDoesNotExplainWhatItStoresNext(t *testing.T) {
	plan := func(first, second bool, more string) string {
		return fmt.Sprintf(`[{"id":"a1","topic":"History","done":%v},{"id":"a2","topic":"Algebra","done":%v}%s]`, first, second, more)
	}
	const added = `,{"id":"a3","topic":"Optics","done":false}`
	try(t, `
		goal Tick off Algebra, and add Optics
		page /: - History; - Algebra
		press Algebra|data-id=a2
		STORE plan|`+plan(false, true, "")+`|`+plan(false, false, "")+`
		type topic=Optics
		click
		STORE plan|`+plan(false, true, added)+`|`+plan(false, true, ""), map[string]change{
		"another is ticked": then(v.LostValue, plan(false, true, ""), plan(true, false, ""), plan(false, true, added), plan(true, false, added)),
	})
}
