package effect_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/e2e/internal/effect"
	v "github.com/pillion-dev/pillion/internal/steps/verdict"
)

const potluck = `
	page /: Signed in as Hana; - Focaccia by Marta (key +1); - Adobo by Luis; 2 selected
	type dish=Sticky rice
	click
	POST /dishes 201|dish=Sticky+rice
	page /: Signed in as Hana; - Focaccia by Marta (key +1); - Adobo by Luis; - Sticky rice by Hana (key -2); 2 selected; Entry 312 is due in 14 days`

func TestALineInTheSameWordsHasTheSameData(t *testing.T) {
	tryWith(t, 2, potluck, map[string]change{
		"other words":                 then(passes, "rice by Hana (key -2)", "rice from Hana (pitch 7)"),
		"a name that is new":          then(passes, "rice by Hana", "rice by You"),
		"another user":                then(passes, "Hana", "Marta"),
		"another id":                  then(passes, "312", "977"),
		"another length of time":      then(passes, "14 days", "13 days"),
		"other data":                  then(passes, "Adobo", "Stew", "key -2", "key -3"),
		"a lost sign":                 then(v.PageDiffers, "key -2", "key +2"),
		"the name of another row":     then(v.PageDiffers, "rice by Hana", "rice by Marta"),
		"a failed sum from the start": then(v.PageDiffers, "2 selected", "NaN selected"),
	})
}

func TestALineThatTheStepIsNotAboutKeepsItsWords(t *testing.T) {
	tryWith(t, 2, `
		page /: Octavia with Breakdown and Windscreen; - Callum; - Martin
		press Callum|data-id=7
		DELETE /drivers/7 200
		page /: Octavia with Breakdown and Windscreen; - Martin`, map[string]change{
		"fewer all along": then(passes, " and Windscreen", ""),
		"it loses some":   then(v.PageDiffers, " Breakdown and Windscreen; - Martin", "; - Martin"),
	})
}

func TestARowShowsAllOfAListThatWasTyped(t *testing.T) {
	tryWith(t, 2, `
		page /: - Noah Lindqvist, Egg, Karin Lindqvist; - Ida Berg, Nuts, Ola Berg
		press Noah Lindqvist|data-id=7
		type allergies=Egg; sesame
		PUT /children/7 200|{"allergies": "Egg; sesame"}
		page /: - Noah Lindqvist, Egg, sesame, Karin Lindqvist; - Ida Berg, Nuts, Ola Berg`, map[string]change{
		"a part is lost": then(v.PageDiffers, "Egg, sesame, Karin", "Egg, Karin"),
	})
}

func TestALineGoesBackToWhatItWas(t *testing.T) {
	tryWith(t, 2, `
		page /: - Webpack; - Gradle; 0 selected
		press Webpack|data-id=7
		page /: - Webpack; - Gradle; 1 selected
		click
		DELETE /caches/7 200
		page /: - Gradle; 0 selected;`, map[string]change{
		"it goes":  then(passes, "Gradle; 0 selected;", "Gradle;"),
		"it stays": then(v.PageDiffers, "Gradle; 0 selected;", "Gradle; 1 selected;"),
	})
}

func TestALineThatDiffersBetweenSamplesIsNotClaimed(t *testing.T) {
	first, _ := effect.Record(play(potluck))
	confirmed, _ := effect.Confirm(first, play(strings.Replace(potluck, "rice by Hana", "rice by Ines", 1)))
	isLine := func(p effect.PageClaim) bool { return strings.HasPrefix(p.Line, "Sticky rice") }
	if !slices.ContainsFunc(first.Page, isLine) || slices.ContainsFunc(first.Sure().Page, isLine) || slices.ContainsFunc(confirmed.Page, isLine) {
		t.Errorf("first %+v, confirmed %+v", first.Page, confirmed.Page)
	}
}

func TestNumbersInOtherColumnsOfAnotherPageAreNotPaired(t *testing.T) {
	tryWith(t, 2, `
		page /seeds: - Kale, 21 under Left; - Beans, 9 under Left
		press Beans, 9|data-id=7
		POST /requests 303|seed=7
		page /requests: - Kale, 1 under Asked; - Beans, 3 under Asked`, map[string]change{
		"shown otherwise": then(passes, "1 under Asked", "one packet", "3 under Asked", "three packets"),
	})
}

func TestARowKeepsOneDateAndMovesAnother(t *testing.T) {
	const renewed = "- Middlemarch, Since 2031-01-10, Due 25 February 2031"
	tryWith(t, 2, `
		page /: - Middlemarch, Since 2031-01-10, Due 4 February 2031; - Piranesi, Lost; You owe £0.00
		press Middlemarch|data-id=7
		POST /loans/7 200
		page /: `+renewed+`; - Piranesi, Lost; You owe £0.00;`, map[string]change{
		"other dates":        then(passes, "2031", "2032"),
		"a longer loan":      then(passes, "25 February", "4 March"),
		"another format":     then(passes, renewed, "- Middlemarch, Since 10/01/2031, Due 25 February 2031"),
		"the start slips":    then(v.PageDiffers, renewed, "- Middlemarch, Since 2031-01-09, Due 25 February 2031"),
		"it is due as ever":  then(v.PageDiffers, "25 February", "4 February"),
		"it is due sooner":   then(v.PageDiffers, "25 February", "14 January"),
		"it brings a charge": then(v.PageDiffers, "£0.00;", "£2.50;"),
	})
}

func TestANewRowDoesNotTakeAWordOfTheOthers(t *testing.T) {
	tryWith(t, 2, `
		page /: - Pothole, Routine with Highways; - Sofa, Routine with Waste
		type fault=Dark lamp
		click
		POST /reports 201|fault=Dark+lamp
		page /: - Pothole, Routine with Highways; - Sofa, Routine with Waste; - Dark lamp, Urgent with Lighting`, map[string]change{
		"other words":  then(passes, "Urgent", "Priority"),
		"another rank": then(v.PageDiffers, "Urgent", "Routine"),
		"another team": then(v.PageDiffers, "Lighting", "Waste"),
	})
}

const booking = `
	page /book: Book a visit
	type name=Zoe Okafor
	click
	POST /visits 303|name=Zoe+Okafor
	page /visits: - Tomas Okafor, Flu; - Zoe Okafor, Flu`

func TestANewRowIsNotLeftAloneOnAPageNotSeenBefore(t *testing.T) {
	tryWith(t, 2, booking, map[string]change{
		"other rows":      then(passes, "- Tomas Okafor, Flu", "- Ada Byron, Flu; - Kim Lee, Flu"),
		"the others gone": then(v.PageDiffers, "- Tomas Okafor, Flu; ", ""),
	})
	tryWith(t, 2, "type note=Burr on edge\nclick\nPOST /log 303|note=Burr+on+edge\npage /orders/17: - Scratch; - Burr on edge", map[string]change{
		"the others gone from a record's page": then(v.PageDiffers, "- Scratch; ", ""),
	})
}

func TestOnlyThePickedRowComesToTheNextPage(t *testing.T) {
	const result = "/returns/17: - Sweater, Open"
	tryWith(t, 2, "page /: - Canvas tote; - Sweater\npress Sweater|data-id=7\nPOST /returns 303|line=7\npage "+result, map[string]change{
		"an earlier return": then(passes, result, result+"; - Rain hat, Open"),
		"the whole order":   then(v.PageDiffers, result, result+"; - Canvas tote, Open"),
	})
}

func TestTheRowsOfALaterPage(t *testing.T) {
	const after = "/tickets/17: # Thread; - Tom Reyes, It closes; # Queue; - Printer jam"
	tryWith(t, 2, "page /: - VPN drops; - Printer jam\npress VPN drops|data-id=7\nPOST /merge 303|id=7\npage "+after, map[string]change{
		"a message names the row": then(passes, "# Thread", "Merged VPN drops; # Thread"),
		"it is still listed":      then(v.PageDiffers, "Queue; ", "Queue; - VPN drops; "),
		"a row comes twice":       then(v.PageDiffers, "; # Queue", "; - Tom Reyes, It closes; # Queue"),
	})
}

func TestABookingIsMadeOnceWhateverItsReference(t *testing.T) {
	tryWith(t, 2, "click\nPOST /book 303\npage /bookings: - SH4711 for a deep clean", map[string]change{
		"another kind": then(passes, "deep clean", "deep clean; - SH4712 for the windows"),
		"twice":        then(v.PageDiffers, "deep clean", "deep clean; - SH4712 for a deep clean"),
	})
}

func TestAWizardsNewRowIsNotLeftAlone(t *testing.T) {
	tryWith(t, 2, "page /: # Cars; - Skoda\ntype driver=Maren Holt\nclick\nPOST /hire 201|driver=Maren+Holt\npage /: # Bookings; - Ola Berg; - Maren Holt", map[string]change{
		"the earlier one is gone": then(v.PageDiffers, "- Ola Berg; ", ""),
	})
}

func TestARowKeepsItsName(t *testing.T) {
	tryWith(t, 2, `
		page /: - Mill Lane, Lead; - Quarry, Zinc
		press Mill Lane, Lead|data-id=7
		type value=Too high
		POST /results/7 200|value=Too+high
		page /: - Mill Lane, Lead, Too high; - Quarry, Zinc`, map[string]change{
		"it is lost": then(v.PageDiffers, "Mill Lane, Lead, Too high", "Too high"),
	})
}

func TestARowShowsTheBoxThatWasTicked(t *testing.T) {
	tryWith(t, 2, "page /: - Ann Voss, Hello\ntype body=Refund is queued\ntick Internal\nclick\nPOST /notes 201|body=Refund+is+queued&Internal=on\n"+
		"page /: - Ann Voss, Hello; - Ann Voss, Internal, Refund is queued", map[string]change{
		"other words": then(passes, "Voss, Internal", "Voss, Private"),
		"it does not": then(v.PageDiffers, "Voss, Internal", "Voss"),
	})
}

func TestAnotherRowMayHaveTheRecordedTimeByChance(t *testing.T) {
	const script = `
		page /: - Press, Since 02:45, Waiting; - Lathe, Since 02:10, Waiting
		press Press, Since 02:45|data-id=7
		type note=Bring seals
		POST /stops/7 200|note=Bring+seals
		page /: - Press, Since 02:45, Sent 2 people, Bring seals; - Lathe, Since 02:10, Waiting`
	tryWith(t, 2, script, map[string]change{
		"the times change places": then(passes, "02:45", "02:10", "02:10", "02:45"),
		"it takes the other's":    then(v.PageDiffers, "02:45, Sent", "02:10, Sent"),
	})
}

func TestAListOnAPageNotSeenBeforeHasRows(t *testing.T) {
	tryWith(t, 2, `
		page /: Your booking
		type plate=SK68 WXD
		click
		POST /amend 303|plate=SK68+WXD
		page /bookings/1742: # Passengers; - Morag Baird; - Euan Baird; # Vehicles; - SK68 WXD`, map[string]change{
		"other rows":      then(passes, "- Morag Baird; - Euan Baird", "- Ada Byron"),
		"a line for them": then(passes, "- Morag Baird; - Euan Baird", "Morag and Euan Baird"),
		"cards":           then(passes, "- Morag Baird; - Euan Baird", "- # Morag Baird; - # Euan Baird"),
		"no such part":    then(passes, "# Passengers; - Morag Baird; - Euan Baird; ", ""),
		"an empty list":   then(v.PageDiffers, "- Morag Baird; - Euan Baird; ", ""),
	})
}

func TestRowsThatEarlierRunsLeftAreNotAskedFor(t *testing.T) {
	first, _ := effect.Record(play(booking))
	confirmed, _ := effect.Confirm(first, play(strings.Replace(booking, "- Tomas", "- Zoe Adler, Flu; - Tomas", 1)))
	clean := play(strings.Replace(booking, "- Tomas Okafor, Flu; ", "", 1))
	if got := differences(effect.Check(stored(t, confirmed), clean)); got != "" {
		t.Errorf("on an empty database a claim %s", got)
	}
}

func TestACountMayFollowItsLabel(t *testing.T) {
	tryWith(t, 2, `
		page /count: - Wrap, 36; - Tape, 140
		press Wrap, 36|data-id=7
		type count=31
		click
		POST /review 200|count=31
		page /review: - Wrap, 31, -5
		click
		POST /post 303|count=31
		page /done/4: Adjustments: 1 for Wrap`, map[string]change{
		"other stock":      then(passes, "36", "39", "-5", "-8"),
		"more adjustments": then(v.PageDiffers, "Adjustments: 1", "Adjustments: 2"),
	})
}

func TestARowMayLoseOneOfItsSums(t *testing.T) {
	tryWith(t, 2, `
		page /shop: - Oat milk, £1.85; - Eggs, £3.45
		press Oat milk, £1.85|data-id=7
		type qty=3
		click
		POST /basket 303|qty=3
		page /basket: - Oat milk, 3, £1.85, £5.55`, map[string]change{
		"no unit price": then(passes, "3, £1.85, £5.55", "3, £5.55"),
		"another sum":   then(v.PageDiffers, "£5.55", "£3.70"),
	})
}

func TestALineIsNotClaimedIfItFollowsAVariableOrHoldsASecret(t *testing.T) {
	const script = `
		page /: - Mug; - Cup; Key none has 3 uses
		type qty=2
		click
		POST /keys 201|qty=2
		page /: - Mug; - Cup; Key pw-73519842 has 5 uses`
	for name, c := range map[string]struct {
		adjust func(*effect.Sample)
		want   bool
	}{
		"neither":    {func(*effect.Sample) {}, true},
		"a variable": {func(s *effect.Sample) { s.Changing = []string{"2"} }, false},
		"a secret":   {func(s *effect.Sample) { s.Redact = strings.NewReplacer("pw-73519842", "${KEY}").Replace }, false},
	} {
		sample := play(script)
		c.adjust(&sample)
		claims, _ := effect.Record(sample)
		if got := slices.ContainsFunc(claims.Page, func(p effect.PageClaim) bool { return p.Line != "" }); got != c.want {
			t.Errorf("%s: %+v", name, claims.Page)
		}
	}
}
