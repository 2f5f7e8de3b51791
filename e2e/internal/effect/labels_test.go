package effect_test

import (
	"fmt"
	"testing"

	"github.com/pillion-dev/pillion/e2e/internal/effect"
	v "github.com/pillion-dev/pillion/internal/steps/verdict"
)

func TestALabelledValueIsKept(t *testing.T) {
	const after = "page /patients/7: Ward: Cedar; Allergies: Penicillin; Seen by: Kim"
	try(t, `
		page /patients/7: Ward: Elm; Allergies: Penicillin; Seen by: Kim
		click
		page /patients/7/move: Move
		select ward=Cedar|CED
		click
		POST /patients/7/move 303|ward=CED
		`+after, map[string]change{
		"another value":     then(v.PageDiffers, "Cedar; Allergies: Penicillin", "Cedar; Allergies: None known"),
		"no value":          then(v.PageDiffers, "Cedar; Allergies: Penicillin", "Cedar; Allergies:"),
		"other data":        then(passes, "Penicillin", "Latex"),
		"it was another's":  then(passes, "Elm; Allergies: Penicillin; Seen by: Kim", "Elm; Allergies: Penicillin; Seen by: Ada"),
		"another label":     then(passes, "Allergies", "Allergic to"),
		"no longer on show": then(passes, "Cedar; Allergies: Penicillin", "Cedar"),
		"more words":        then(passes, "Cedar; Allergies: Penicillin", "Cedar; Allergies: Penicillin (severe)"),
	})
}

func TestALabelledValueIsTakenOver(t *testing.T) {
	tryWith(t, 2, `
		page /: Your branch is Camden; - Soup; - Rice
		type name=Ada
		click
		POST /orders 303|name=Ada
		page /orders/7: Thanks, Ada; Collect from: Camden; Status: Received`, map[string]change{
		"another branch":       then(v.PageDiffers, "from: Camden", "from: Soho"),
		"another to begin":     then(passes, "Camden", "Soho"),
		"a state is reworded":  then(passes, "Received", "In the queue"),
		"it is a list's value": then(passes, "from: Camden", "from: Soho; Collect from: Camden"),
	})
}

func TestABrokenValueOnThePageThatIsConfirmed(t *testing.T) {
	try(t, `
		page /: Pay
		type amount=40
		page /: Loading the fee
		click
		page /: Review; Total 41.50
		click
		POST /pay 200|amount=40
		page /: Paid`, map[string]change{
		"in the review":  then(v.PageDiffers, "41.50", "NaN"),
		"while it loads": then(passes, "the fee", "undefined"),
	})
}

func TestADateThatChanges(t *testing.T) {
	const script = "page /: Due 3 Jan 2027\nclick\nPOST /renew 200\npage /: Due 17 Jan 2027"
	tryWith(t, 2, script, map[string]change{
		"it stays":    then(v.PageDiffers, "17 Jan", "3 Jan"),
		"other dates": then(passes, "3 Jan", "4 Feb", "17 Jan", "18 Feb"),
	})
}

func TestATimeThatThePageMeasuresMayStay(t *testing.T) {
	tryWith(t, 2, "page /: Drawn in 9ms\nclick\nPOST /save 200\npage /: Drawn in 12ms", map[string]change{"it stays": then(passes, "12ms", "9ms")})

	const countdown = "page /: 5:00 left\nclick\nPOST /save 200\npage /: %s left"
	first, _ := effect.Record(play(fmt.Sprintf(countdown, "4:41")))
	claims, _ := effect.Confirm(first, play(fmt.Sprintf(countdown, "4:59")))
	if got := differences(effect.Check(stored(t, claims), play(fmt.Sprintf(countdown, "5:00")))); got != "" {
		t.Errorf("a countdown that has not moved yet: %s", got)
	}
}

func TestACountThatAppears(t *testing.T) {
	tryWith(t, 2, `
		page /: - Kim; - Sam
		type guest=Ada
		click
		POST /guests 201|guest=Ada
		page /: Ada has 1 of 8 seats; Ticket 41`, map[string]change{
		"another count": then(v.PageDiffers, "1 of", "11 of"),
		"other rows":    then(passes, "Sam", "Bo", "1 of", "2 of"),
		"another id":    then(passes, "41", "97"),
	})
}

func TestWhatTheFirstWriteIsAnsweredDoesNotDependOnTheNextPage(t *testing.T) {
	tryWith(t, 2, `
		page /: Lists
		click
		page /: 2 songs, private; - Ferry; - Moons
		press Ferry|data-id=7
		POST /add 200|{"song":7}|{"id":1,"visibility":"private"}
		page /: 3 songs, private; - Ferry; - Moons
		press Moons|data-id=8
		POST /star 200|{"song":8}`, map[string]change{
		"it is made public": then(v.LostValue, `:"private"`, `:"public"`, "3 songs, private", "3 songs, public"),
	})
}

func TestAPriceThatWasOfferedIsCharged(t *testing.T) {
	tryWith(t, 2, `
		page /: Half a year for £68.00; A year for £125.00
		click
		POST /apply 303|months=6
		page /check: Fee: £68.00
		click
		POST /check 303|ok=1
		page /done: Fee: £68.00`, map[string]change{
		"another fee":  then(v.PageDiffers, "Fee: £68.00", "Fee: £125.00"),
		"other prices": then(passes, "£68.00", "£70.00"),
	})
}

func TestANameThatTheAppTakesFromThePage(t *testing.T) {
	tryWith(t, 2, `
		page /: Signed in as Tess Walker; Mail kim@example.test; - Hello by Kim Cole
		type note=Refund
		click
		POST /notes 201|note=Refund
		page /: Signed in as Tess Walker; * Copy sent to kim@example.test.; - Hello by Kim Cole; - Refund by Tess Walker`, map[string]change{
		"another author":  then(v.PageDiffers, "Refund by Tess Walker", "Refund by Kim Cole"),
		"another address": then(v.PageDiffers, "to kim@", "to s.am@"),
		"another user":    then(passes, "Tess Walker", "Bo Lund"),
		"other words":     then(passes, "to kim@example.test", "to the customer"),
	})
}

func TestOtherRowsStayAsTheyWere(t *testing.T) {
	const after = "page /: - Ada, Aisle; - Kim, Window seat"
	tryWith(t, 2, "page /: - Ada, Middle; - Kim, Window seat\npress Ada, Middle|data-id=7\nPUT /seats/7 200\n"+after, map[string]change{
		"one changes": then(v.PageDiffers, after, "page /: - Ada, Aisle; - Kim, No window seat"),
		"one gains":   then(passes, after, after+", Neighbour"),
		"other data":  then(passes, "Window seat", "Exit row"),
	})
}

func TestWhatIsMadeOnceIsListedOnceOnTheNextPage(t *testing.T) {
	tryWith(t, 2, "page /new: Apply\ntype plate=LM KTR\nclick\nPOST /permits 303|plate=LM KTR\npage /permits: - Vouchers; - LM KTR", map[string]change{
		"twice": then(v.PageDiffers, "- Vouchers", "- LM KTR"),
	})
}

func TestWhatIsNotTheStepsDataMayDiffer(t *testing.T) {
	tryWith(t, 2, "page /: $10 a month\nselect period=Yearly|year\nclick\nPOST /plan 200|period=year\npage /: Billed each year; Invoice PT-2E51 for $120", map[string]change{
		"a choice's code":   then(passes, "each year", "annually"),
		"an invoice's code": then(passes, "2E51", "900E7"),
	})
	tryWith(t, 2, "page /: Hosts\ntype ip=10.1.2.3\nclick\nPOST /hosts 201|ip=10.1.2.3\npage /: Hosts; - 10.1.2.3", map[string]change{
		"an address is no number": then(v.PageDiffers, "- 10.1.2.3", "- 101.2.3"),
	})
}

func TestARowThatTheAppAddsIsAddedOnce(t *testing.T) {
	tryWith(t, 2, "page /: - Applied; - Called\nclick\nPOST /advance 200\npage /: - Applied; - Called; - Mail sent", map[string]change{
		"twice":       then(v.PageDiffers, "- Mail sent", "- Mail sent; - Mail sent"),
		"and another": then(passes, "- Mail sent", "- Mail sent; - Text sent"),
	})
}

func TestAQueryThatFailsInsideItsAnswer(t *testing.T) {
	const answer = `{"data":{"events":[]}}`
	try(t, "page /: Scale\nclick\nPOST /scale 200\n"+`POST /graphql 200|{"query":"query Events { events { id } }"}|`+answer, map[string]change{
		"it fails":      then(v.PageDiffers, answer, `{"errors":[{"message":"boom"}]}`),
		"it is a guest": then(passes, answer, `{"errors":[{"message":"Unauthenticated"}]}`),
	})
}

func TestATextThatIsSentBackIsReturnedWhole(t *testing.T) {
	try(t, `
		GET /posts/7 200||{"id":7,"title":"Roses","tag":"garden","body":"Cut the dead wood first"}
		page /: Edit
		type title=Winter
		click
		PUT /posts/7 200|{"id":7,"title":"Winter","tag":"garden","body":"Cut the dead wood first"}|{"body":"Cut the dead wood first","id":7}`, map[string]change{
		"it is cut":    then(v.LostValue, `wood first","id"`, `wo","id"`),
		"another text": then(passes, "dead wood", "old stems"),
	})
}

func TestThePageThatAStepReturnsToIsPartOfItsData(t *testing.T) {
	tryWith(t, 2, `
		page /: Matters
		click
		page /matters/7: Rate £280; Unbilled £600
		click
		page /matters/7/time: Record time
		click
		POST /matters/7/time 303|kind=call
		page /matters/7: Rate £280; Unbilled £1300`, map[string]change{
		"another sum":  then(v.PageDiffers, "£1300", "£900"),
		"another rate": then(passes, "£280", "£310", "£1300", "£1375"),
	})
}

func TestARowThatIsAddedTakesNoOthersPlace(t *testing.T) {
	tryWith(t, 2, "page /: - Tuesday, Quiet 2; - Monday, Loft\nclick\nPOST /book 200\npage /: - Tuesday, Quiet 2; - Monday, Loft; - Friday, Hall", map[string]change{
		"it replaces one": then(v.PageDiffers, "Quiet 2; - Monday, Loft; - Friday", "Quiet 2; - Friday"),
		"a full list":     then(passes, "Quiet 2; - Monday, Loft; - Friday", "Quiet 3; - Friday", "Quiet 2", "Quiet 3"),
	})
}

func TestCodesThatAreNewInEveryRunAreNotThePagesData(t *testing.T) {
	const script = "page /: - Drain, R-%d, Open\ntype title=Sink\nclick\nPOST /repairs 201|title=Sink\npage /: - Drain, R-%[1]d, Open; - Sink, Open"
	first, _ := effect.Record(play(fmt.Sprintf(script, 6871)))
	claims, _ := effect.Confirm(first, play(fmt.Sprintf(script, 1828)))
	for name, c := range map[string]change{
		"nothing":       then(passes),
		"another state": then(v.PageDiffers, "Sink, Open", "Sink, Closed"),
		"other data":    then(passes, "Sink, Open", "Sink, Closed", "Drain", "Door"),
	} {
		if got := differences(effect.Check(stored(t, claims), play(c.applied(t, fmt.Sprintf(script, 9573))))); got != string(c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestANumbersLabelIsStoredAsThePageSpellsIt(t *testing.T) {
	claims, _ := effect.Record(play("page /: 18 days left this year\nclick\nPOST /leave 201\npage /: 17 days left this year"))
	if got := claims.Page[0].Number; got != "days left this year" {
		t.Errorf("the label is %q", got)
	}
}

func TestATotalThatIsWrongFromTheReviewOn(t *testing.T) {
	try(t, `
		page /: - Miradouro, $128.00; - Baixa, $110.00
		type nights=3
		click
		POST /draft 303|nights=3
		page /review: Total: $384.00
		click
		POST /confirm 303
		page /booked: Total: $384.00`, map[string]change{
		"a night too many": then(v.PageDiffers, "384", "512"),
		"other prices":     then(passes, "128", "130", "384", "390"),
	})
}

func TestTheAuthorOfAComment(t *testing.T) {
	tryWith(t, 2, `
		page /: Noor Haddad; - Greta Lind, Spare seedlings?; - Owen Park, Berries
		type text=I've got six
		click
		POST /replies 201|text=I've+got+six
		page /: Noor Haddad; - Greta Lind, Spare seedlings?; - Noor Haddad I've got six; - Owen Park, Berries`, map[string]change{
		"another author": then(v.PageDiffers, "Noor Haddad I've", "Greta Lind I've"),
		"another user":   then(passes, "Noor Haddad", "Kim Lee"),
	})
}
