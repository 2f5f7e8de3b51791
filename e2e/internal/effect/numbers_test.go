package effect_test

import (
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
