package effect_test

import (
	"testing"

	v "github.com/pillion-dev/pillion/internal/steps/verdict"
)

func TestACartsPage(t *testing.T) {
	try(t, `
		page /: - Red cup, $7.00; - Blue mug, $12.50, was $15.00; # Cart; - Towel; 1 item; Total: $4.25; Updated 09:30
		press Blue mug, $12.50, was $15.00|data-id=7
		POST /cart 201|id=7
		page /: - Red cup, $7.00; - Blue mug, $12.50, was $15.00; # Cart; - Towel; - Blue mug; 2 items; Total: $16.75; Updated 09:31; * Added Blue mug`,
		map[string]change{
			"other prices and start": then(passes, "12.50", "14.00", "1 item", "4 items", "2 items", "5 items", "4.25", "1,000.00", "16.75", "1,014.00"),
			"an empty start":         then(passes, "1 item; Total: $4.25", "Nothing yet", "2 items", "1 item", "16.75", "12.50"),
			"other words":            then(passes, "Total:", "To pay", "item", "thing", "Added Blue mug", "Good choice", "09:31", "23:00"),
			"a welcome alert":        then(passes, "* Added", "! Free delivery is yours; * Added"),
			"a negative success":     then(passes, "* Added Blue mug", "! It is no longer on your wish list, and others can't see it"),
			"an old error":           then(passes, "# Cart", "! Payments are unavailable; # Cart"),
			"another line":           then(v.PageDiffers, "- Blue mug; 2", "- Red cup; 2"),
			"a stale count":          then(v.PageDiffers, "2 items", "1 item"),
			"a double count":         then(v.PageDiffers, "2 items", "3 items"),
			"another's price":        then(v.PageDiffers, "16.75", "11.25"),
			"the old price":          then(v.PageDiffers, "16.75", "19.25"),
			"no number":              then(v.PageDiffers, "16.75", "NaN"),
			"an error":               then(v.PageDiffers, "* Added Blue mug", "! Your cart couldn’t be saved"),
			"a plain error":          then(v.PageDiffers, "* Added Blue mug", "Something went wrong."),
			"a crash":                then(v.PageDiffers, "* Added Blue mug", "Fatal error: Uncaught TypeError in cart.php"),
			"missing pieces":         then(v.PageDiffers, "* Added Blue mug", "undefinedundefined"),
			"a bare template":        then(v.PageDiffers, "* Added Blue mug", "Added {{name}}"),
			"an error in its row":    then(v.PageDiffers, "- Blue mug; 2", "- Blue mug, Not saved; 2"),
			"an invalid field":       then(v.PageDiffers, "* Added Blue mug", "[coupon= invalid]"),
			"another page":           then(v.OtherPage, "id=7\n\t\tpage /", "id=7\npage /oops"),
		})
}

func TestARowThatGoes(t *testing.T) {
	try(t, `
		page /: 3 messages; - 1, Lunch; - 2, Parking; - 3, Roof
		press 2, Parking|data-id=8
		DELETE /mail/8 204
		page /: 2 messages; - 1, Lunch; - 2, Roof`, map[string]change{
		"other rows":       then(passes, "3 messages; - 1, Lunch; - 2, Parking; - 3, Roof", "2 messages; - 1, Roof; - 2, Parking", "2 messages; - 1, Lunch; - 2, Roof", "1 message; - 1, Roof"),
		"it is mentioned":  then(passes, "- 2, Roof", "- 2, Roof; Deleted Parking"),
		"all go":           then(v.PageDiffers, "; - 1, Lunch; - 2, Roof", ""),
		"it stays":         then(v.PageDiffers, "- 2, Roof", "- 2, Parking; - 3, Roof"),
		"another one goes": then(v.PageDiffers, "- 2, Roof", "- 2, Parking"),
	})
}

func TestANewRow(t *testing.T) {
	try(t, `
		page /: - ada@example.test, Editor
		type email=Fix the error log
		select role=Editor|editor
		click
		POST /team 201|email=Fix+the+error+log&role=editor
		page /: - ada@example.test, Editor; - Fix the error log, Editor; ! Added Fix the error log`, map[string]change{
		"other rows":     then(passes, "- ada@example.test, Editor", "- bo@example.test, Owner; - al@example.test, Viewer"),
		"not shown":      then(v.PageDiffers, "- Fix the error log, Editor; ", ""),
		"shown twice":    then(v.PageDiffers, "; !", "; - Fix the error log, Editor; !"),
		"on every row":   then(v.PageDiffers, "page /: - ada@example.test, Editor\n", "page /: - ada@example.test, Viewer\n"),
		"another choice": then(v.PageDiffers, "log, Editor", "log, Viewer"),
	})
}

func TestANewRowInAListThatTheStepBroughtUp(t *testing.T) {
	try(t, `
		page /: Choose a contact
		button Helena Strand
		page /: # Timeline; - Pilot kickoff; - Prefers mornings
		type summary=Extend the pilot
		click
		POST /notes 201|summary=Extend+the+pilot
		page /: # Timeline; - Extend the pilot; - Pilot kickoff; - Prefers mornings`, map[string]change{
		"other rows":      then(passes, "; - Prefers mornings", ""),
		"the others gone": then(v.PageDiffers, "pilot; - Pilot kickoff; - Prefers mornings", "pilot"),
	})
}

func TestANewRowDoesNotReplaceTheOnlyOne(t *testing.T) {
	try(t, `
		page /: # Policies; - Alder Road; - Annual Europe; # Claims; - Annual Europe, Theft
		press Alder Road|data-id=7
		type story=A pipe burst
		click
		POST /claims 201|policy=7&story=A+pipe+burst
		page /: # Policies; - Alder Road; - Annual Europe; # Claims; - Alder Road, A pipe burst; - Annual Europe, Theft`, map[string]change{
		"the old one gone": then(v.PageDiffers, "burst; - Annual Europe, Theft", "burst"),
	})
}

func TestACardThatMoves(t *testing.T) {
	const after = "# To do (0); # Doing (0); # Done (1); - Tax"
	try(t, "page /: # To do (1); - Tax; # Doing (0); # Done (0)\npress Tax|id=3\nPOST /done/3 200\npage /: "+after, map[string]change{
		"other headings": then(passes, "To do", "Open", "Done", "Finished"),
		"elsewhere":      then(v.PageDiffers, after, "# To do (0); # Doing (0); - Tax; # Done (1)"),
		"a copy":         then(v.PageDiffers, after, "# To do (0); - Tax; # Doing (0); # Done (1); - Tax"),
	})
}

func TestABalanceAndANotice(t *testing.T) {
	try(t, `
		page /: Balance 1.200,00 €; - Kim; - Sam
		type amount=25
		press Kim
		POST /pay 200|amount=25&to=Kim
		page /: Balance 1.175,00 €; - Kim; - Sam; * Paid Kim today`, map[string]change{
		"another start": then(passes, "1.200", "90", "1.175", "65"),
		"other words":   then(passes, "Paid Kim today", "Paid in full today"),
		"the wrong way": then(v.PageDiffers, "1.175", "1.225"),
		"another name":  then(v.PageDiffers, "Paid Kim", "Paid Sam"),
	})
}
