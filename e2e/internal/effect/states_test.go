package effect_test

import (
	"testing"

	v "github.com/pillion-dev/pillion/internal/steps/verdict"
)

func TestARowsState(t *testing.T) {
	const after = "page /: - Kim, Pending, >Mark approved; - Ada, Approved, just now; - Sam, Approved"
	try(t, `
		page /: - Kim, Pending, >Mark approved; - Ada, Pending, >Approve; - Sam, Approved
		press Ada, Pending|data-id=7
		POST /approve/7 200
		`+after, map[string]change{
		"other words":        then(passes, "Pending", "Waiting", "Approved", "Signed off"),
		"its button stays":   then(passes, "just now", ">Approve"),
		"a new row":          then(passes, after, after+"; - Bo, Pending"),
		"no change":          then(v.PageDiffers, "Ada, Approved", "Ada, Pending"),
		"another state":      then(v.PageDiffers, "Ada, Approved", "Ada, Rejected"),
		"every row":          then(v.PageDiffers, "Kim, Pending, >Mark approved; - Ada, Approved", "Kim, Approved; - Ada, Approved"),
		"a second row":       then(v.PageDiffers, "just now", "just now; - Ada, Pending"),
		"it goes":            then(v.PageDiffers, "- Ada, Approved, just now; ", ""),
		"another goes":       then(v.PageDiffers, "now; - Sam, Approved", "now"),
		"reworded and stuck": then(v.PageDiffers, "Ada, Approved, just now", "Ada, Waiting, >Approve", "Pending", "Waiting"),
	})
	try(t, "page /: - _Milk; - Tax\npress Tax|data-id=7\nPUT /done/7 200\npage /: - _Milk; - _Tax", map[string]change{
		"not struck out": then(v.PageDiffers, "_Tax", "Tax"),
		"another style":  then(passes, "_Milk", "Milk, Done", "_Tax", "Tax, Done"),
	})
	try(t, "page /: - Ada, >Follow\npress Ada|data-id=7\nPUT /follow/7 200\npage /: - Ada, >Following", map[string]change{
		"the same button": then(v.PageDiffers, "Following", "Follow"),
		"other words":     then(passes, "Following", "Unfollow"),
	})
}

func TestTheStateOfARowThatMovesToAnotherList(t *testing.T) {
	try(t, `
		page /: # Open; - Ada, Holiday; - Kim, Sick; # Decided; - Sam, Declined
		press Ada, Holiday|data-id=7
		POST /decide/7 200
		page /: # Open; - Kim, Sick; # Decided; - Ada, Approved; - Sam, Declined`, map[string]change{
		"another row's state": then(v.PageDiffers, "Ada, Approved", "Ada, Declined"),
		"other words":         then(passes, "Approved", "Granted"),
	})
}

func TestALineThatGivesWay(t *testing.T) {
	tryWith(t, 2, "page /: Status: Draft\nclick\nPOST /publish 200\npage /: Status: Published", map[string]change{
		"it stays":    then(v.PageDiffers, "Published", "Draft"),
		"other words": then(passes, "Draft", "Private", "Published", "Live"),
	})
}

func TestAStateThatLeavesEveryRow(t *testing.T) {
	tryWith(t, 2, "page /: - Milk, New; - Tax, New\nclick\nPOST /read 200\npage /: - Milk; - Tax", map[string]change{
		"it stays": then(v.PageDiffers, "- Milk; - Tax", "- Milk, New; - Tax, New"),
	})
}

func TestARowThatOnlyChangesItsLook(t *testing.T) {
	tryWith(t, 2, "page /: - Milk; - Tax\npress Tax|data-id=7\nPOST /read/7 200\npage /: - Milk; -- Tax", map[string]change{
		"it does not": then(v.PageDiffers, "-- Tax", "- Tax"),
		"it says so":  then(passes, "-- Tax", "- Tax, Read"),
	})
}

func TestANewRowInTheListThatTheGoalNames(t *testing.T) {
	try(t, "goal Add Tax to Doing\npage /: # Doing; # Done; - Milk\ntype t=Tax\nclick\nPOST /cards 201|t=Tax\npage /: # Doing; - Tax; # Done; - Milk", map[string]change{
		"in another": then(v.PageDiffers, "- Tax; # Done", "# Done; - Tax"),
	})
}

func TestANameLeavesEveryPlace(t *testing.T) {
	try(t, "page /: Selected: Tax; - Milk; - Tax\npress Tax|data-id=7\nDELETE /7 204\npage /: None; - Milk", map[string]change{
		"one is stale":    then(v.PageDiffers, "None", "Selected: Tax"),
		"it is mentioned": then(passes, "None", "Deleted Tax"),
	})
}

func TestAListThatIsSortedOrFiltered(t *testing.T) {
	try(t, "page /: - Milk; - Tax; - Eggs; - Jam\nclick\npage /: - Eggs; - Milk", map[string]change{
		"other rows":    then(passes, "Eggs", "Zips"),
		"a new row":     then(passes, "Eggs; - Milk", "Eggs; - Figs; - Milk"),
		"another order": then(v.PageDiffers, "Eggs; - Milk", "Milk; - Eggs"),
		"one too many":  then(v.PageDiffers, "Eggs; - Milk", "Eggs; - Milk; - Tax"),
		"none":          then(v.PageDiffers, "- Eggs; - Milk", "Nothing found"),
	})
}

func TestWhatAStepLeavesBehind(t *testing.T) {
	try(t, "page /: @Really?; @Yes; @No\nconfirm\nDELETE /all 204\npage /: Done", map[string]change{
		"an open dialog": then(v.PageDiffers, "Done", "@Really?; @Yes; @No"),
		"another dialog": then(passes, "Done", "@Rate us; @No"),
		"a backdrop":     then(v.PageDiffers, "Done", "Done; (covered)"),
		"a busy button":  then(v.PageDiffers, "Done", "Deleting…"),
	})
	const send = "click\nPOST /notes 201|t=Plumber\n"
	try(t, "type t=Plumber\n"+send+"page /: [t=]", map[string]change{"a form that is not cleared": then(v.PageDiffers, "page /: [t=]", "")})
	try(t, "page /: [news=off]\nflip news\nPUT /settings 200\npage /: [news=on]", map[string]change{
		"a box that springs back": then(v.PageDiffers, "=on", "=off"),
		"the form closes":         then(passes, "[news=on]", "Saved"),
	})
}

func TestADateInAnyFormat(t *testing.T) {
	const shown = "8 March 2027, 2:30 PM"
	try(t, "type day=2027-03-08\ntype at=14:30\nclick\nPOST /book 201\npage /: - "+shown, map[string]change{
		"American":      then(passes, shown, "Mar 8th, 2:30pm"),
		"German":        then(passes, shown, "08.03.2027, 14:30"),
		"a range":       then(passes, shown, "8–12 Mar, 2:30–3:00 pm"),
		"another year":  then(v.PageDiffers, "8 March 2027", "2026-03-08"),
		"a day early":   then(v.PageDiffers, "8 March", "7 March"),
		"ten days late": then(v.PageDiffers, "8 March", "18 March"),
		"a month late":  then(v.PageDiffers, "March", "April"),
		"an hour late":  then(v.PageDiffers, "2:30 PM", "3:30 PM"),
		"in the night":  then(v.PageDiffers, "PM", "AM"),
	})
}

func TestADayAndATimeThatArePicked(t *testing.T) {
	const booking = `
		page /: # Wednesday 10 February; - Dr Amin, >14:30, >15:00
		button 14:30
		POST /book 200|{"start": "2027-02-10T14:30:00Z"}
		page /: # Wednesday 10 February; - Dr Amin, >15:00; ! See you at 2:30 PM`
	try(t, "goal Book 14:30"+booking, map[string]change{
		"another day is offered":    then(passes, "10 February", "3 May", "02-10", "05-03"),
		"other words":               then(passes, "See you at 2:30 PM", "Booking 88 is made"),
		"a month late":              then(v.LostValue, "02-10", "03-10"),
		"another time is confirmed": then(v.PageDiffers, "2:30 PM", "1:30 PM"),
	})
	try(t, "goal Book 14:30 on 10 February"+booking, map[string]change{
		"another day is offered": then(v.LostValue, "Wednesday 10", "Thursday 11", "02-10", "02-11"),
	})
}

func TestAnAmountThatAppears(t *testing.T) {
	tryWith(t, 2, "page /: Each $12.50\ntype n=3\nclick\nPOST /orders 201|n=3\npage /thanks: Paid $40.00", map[string]change{
		"another sum":  then(v.PageDiffers, "40.00", "12.50"),
		"other prices": then(passes, "12.50", "10.00", "40.00", "32.50"),
		"other words":  then(passes, "Paid", "Total"),
	})
}

func TestANumberThatAppearsIsNotZero(t *testing.T) {
	tryWith(t, 2, "page /: Import\nclick\nPOST /imports 201\npage /: Import; Imported 12 contacts", map[string]change{
		"none":        then(v.PageDiffers, "12", "0"),
		"more":        then(passes, "12", "13"),
		"other words": then(passes, "Imported 12 contacts", "All done, 0 skipped"),
	})
}

func TestAnAmountFollowsFromThePricesOnAnEarlierPage(t *testing.T) {
	tryWith(t, 2, "page /: - Hat, $9.00\npress Hat, $9.00|id=3\npage /return: Why?\nclick\nPOST /returns 201|id=3\npage /: - Hat, $9.00 refunded $9.00", map[string]change{
		"another sum":          then(v.PageDiffers, "refunded $9.00", "refunded $0.00"),
		"other prices":         then(passes, "9.00", "7.00"),
		"zero at other prices": then(v.PageDiffers, "refunded $9.00", "refunded $0.00", "9.00", "7.00"),
	})
}

func TestASumWhosePricesWereNotShownKeepsItsSize(t *testing.T) {
	tryWith(t, 2, "page /: Book\ntype nights=3\nclick\nPOST /stays 201|nights=3\npage /stays/812: - Nights, 3; - Total, CHF 185", map[string]change{
		"high season":  then(passes, "185", "320"),
		"joined texts": then(v.PageDiffers, "185", "14045"),
		"cents":        then(v.PageDiffers, "185", "1.85"),
		"a refund":     then(v.PageDiffers, "185", "-185"),
	})
}

func TestOneValueDoesNotBecomeSeveral(t *testing.T) {
	try(t, "page /: [extras=off]; [extras=off cover]\ntick extras=|meal\nclick\nPOST /stays 201|extras=meal", map[string]change{
		"it is ticked":  then(v.LostValue, "|extras=meal", "|extras=meal&extras=cover"),
		"a list of one": then(passes, "|extras=meal", `|{"extras":["meal"]}`),
		"a new option":  then(passes, "[extras=off cover]", "[extras=off cover]; [extras=off spa]"),
	})
}

func TestAFiltersCountDependsOnTheData(t *testing.T) {
	try(t, "page /: 3 entries; - Failed; -- Kite; -- Loom; -- Moss\npress Failed\npage /: 2 entries; - Failed; -- Kite; -- Moss", map[string]change{
		"more rows": then(passes, "3 entries; - Failed;", "5 entries; - Failed; -- Nori; -- Opal;"),
	})
}

func TestAnIDInAMessagesName(t *testing.T) {
	try(t, "page /: - Table 5; - Table 12\npress Table 12|data-id=232\nSEND {\"type\":\"ticket:232:ready\"}", map[string]change{
		"other ids":   then(passes, "232", "8812"),
		"another row": then(v.LostValue, ":232:", ":231:"),
	})
}

func TestAnAmountInAnotherCurrency(t *testing.T) {
	tryWith(t, 2, "page /: Total £10.00\nclick\npage /: Total €11.70", map[string]change{
		"the old sign": then(v.PageDiffers, "€", "£"),
		"today's rate": then(passes, "11.70", "12.10"),
		"sign last":    then(passes, "€11.70", "11,70 €"),
	})
}

func TestARowDoesNotTakeAnotherState(t *testing.T) {
	try(t, "page /: - Tax, Open; - Roof, Cancelled\npress Tax, Open|id=3\nPOST /ship/3 200\npage /: - Tax, Shipped; - Roof, Cancelled", map[string]change{
		"another state": then(v.PageDiffers, "Shipped", "Cancelled"),
		"other words":   then(passes, "Shipped", "On its way"),
	})
}

func TestRawText(t *testing.T) {
	changes := map[string]change{
		"a file of another row": then(passes, "Shipped; - Roof", "Shipped; - Roof, plan.final.pdf"),
		"a sentence":            then(passes, "Shipped", "Sent. Arrives 3.5 days from now (100%)"),
	}
	for _, raw := range []string{"order.state.SHIPPED", "IN_TRANSIT", "Sent to {name}", "Sent to null", "ExpÃ©diÃ©", "<b>Sent</b>", "Sent 1970-01-01"} {
		changes[raw] = then(v.PageDiffers, "Shipped", raw)
	}
	try(t, "page /: - Taxes, Open; - Roof\npress Taxes, Open|id=3\nPOST /ship/3 200\npage /: - Taxes, Shipped; - Roof", changes)
}

func TestWhatAStepLoads(t *testing.T) {
	const picture = "GET /files/7.png 200|||Type: Image"
	try(t, "page /: Sign\nGET /me 200\nclick\nPOST /sign 201\n"+picture, map[string]change{
		"a broken picture":    then(v.PageDiffers, "7.png 200", "7.png 404"),
		"a reload that fails": then(v.PageDiffers, picture, "GET /me 500"),
		"a second try":        then(passes, picture, "GET /me 503\nGET /me 200"),
		"an old failure":      then(passes, "/me 200", "/me 404", picture, "GET /me 404"),
		"another site's":      then(passes, picture, "GET https://cdn.example.test/a.png 404|||Type: Image"),
		"an icon":             then(passes, picture, "GET /favicon.ico 404|||Type: Other"),
		"a poll":              then(passes, picture, "~GET /news 500"),
	})
}

func TestADownload(t *testing.T) {
	try(t, "click\ndownload orders-1.csv", map[string]change{
		"another name": then(passes, "orders-1", "export"),
		"another kind": then(v.PageDiffers, "csv", "html"),
		"none":         then(v.PageDiffers, "download orders-1.csv", ""),
	})
}

func TestWhatARowKeeps(t *testing.T) {
	try(t, `
		page /: - Desk, Open, $120.00, Oslo · 14 kg · unassigned, 3; - Lamp, Open, $30.00
		press Desk, Open|data-id=7
		POST /assign/7 200
		page /: - Desk, Open, $120.00, Oslo · 14 kg · on its way, 3; - Lamp, Open, $30.00`, map[string]change{
		"other data":        then(passes, "120", "99", "14 kg", "20 kg", "Oslo", "Rome"),
		"other words":       then(passes, "Open", "Active"),
		"a number moved":    then(passes, "Oslo", "Rome", "way, 3", "way, 4"),
		"a price is reset":  then(v.PageDiffers, "$120.00, Oslo · 14 kg · on", "$150.00, Oslo · 14 kg · on"),
		"a piece is spoilt": then(v.PageDiffers, "14 kg · on", "31 kg · on"),
		"a count is wiped":  then(v.PageDiffers, "way, 3", "way, 0"),
	})
}

func TestWhatTheAppFillsIn(t *testing.T) {
	const old = "- Dentist, Pending, Marta Nowak; - Flu, Taken, Marta Nowak"
	tryWith(t, 2, "page /: "+old+"\ntype note=Family visit\nclick\nPOST /leave 200|note=Family+visit\npage /: - Family visit, Pending, Marta Nowak; "+old, map[string]change{
		"other words":       then(passes, "Pending", "Waiting"),
		"other rows":        then(passes, "Flu", "Cold", "visit, Pending, Marta Nowak", "visit, Pending, Dan Reyes"),
		"another state":     then(v.PageDiffers, "visit, Pending", "visit, Draft"),
		"another approver":  then(v.PageDiffers, "visit, Pending, Marta Nowak", "visit, Pending, Dan Reyes"),
		"a row is replaced": then(v.PageDiffers, "Nowak; - Dentist, Pending, Marta Nowak", "Nowak"),
	})
	tryWith(t, 2, `
		page /: - Halden, Partly paid; - Nordic, Paid
		press Halden, Partly paid
		page /bills/7: Halden; Partly paid
		click
		POST /bills/7/pay 200
		page /bills/7: Thanks; Partly paid; Halden`, map[string]change{
		"other words":   then(passes, "Partly paid", "Open"),
		"another state": then(v.PageDiffers, "Thanks; Partly paid", "Thanks; Paid"),
	})
}

func TestARowLosesNoOtherWords(t *testing.T) {
	try(t, "page /: - Lisbon, Inbox food\npress Lisbon|data-id=7\nPUT /move/7 200\npage /: - Lisbon, Travel food", map[string]change{
		"other data":    then(passes, "food", "trips", "Inbox", "Unsorted"),
		"a tag is lost": then(v.PageDiffers, "Travel food", "Travel"),
	})
}

func TestTheResultOfAForm(t *testing.T) {
	tryWith(t, 2, `
		page /: - Lessons, Food: Open, Roads: Locked; - Soup, $11.00
		type note=No peanuts
		click
		POST /send 200|note=No+peanuts
		page /: - Lessons, Food: Done, Roads: Start; - Soup, $11.00; Score: 100%; - Thanks, No peanuts, Charged: $13.00`, map[string]change{
		"other words":     then(passes, "Done", "Passed"),
		"other prices":    then(passes, "$11", "$12", "$13", "$14"),
		"a line is stuck": then(v.PageDiffers, "Roads: Start", "Roads: Locked"),
		"another share":   then(v.PageDiffers, "100%", "75%"),
		"a fee":           then(v.PageDiffers, "$13.00", "$16.50"),
	})
}

func TestARecordThatIsShownElsewhere(t *testing.T) {
	tryWith(t, 2, `
		page /: - Metformin, 500 mg; - Stock, Replicas: 4
		type shop=Harbor
		press Metformin, 500 mg|data-id=7
		POST /refill/7 200|shop=Harbor
		page /: - Metformin, 500 mg; - Stock, Replicas: 4; - Order, Harbor, 500 units`, map[string]change{
		"other data":     then(passes, "500", "250"),
		"another amount": then(v.PageDiffers, "500 units", "850 units"),
	})
	tryWith(t, 2, "page /: # Chipped handle #7\ntype title=left\nclick\nPOST /title 200|title=left\npage /: # Chipped left handle #7; It is now left", map[string]change{
		"another number": then(passes, "#7", "#9"),
		"a stale title":  then(v.PageDiffers, "Chipped left handle", "Chipped handle"),
	})
}
