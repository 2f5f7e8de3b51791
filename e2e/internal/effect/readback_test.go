package effect_test

import (
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	v "github.com/pillion-dev/pillion/internal/steps/verdict"
)

func TestAListThatTheAnswerRepeats(t *testing.T) {
	try(t, `
		choose Balcony
		choose Terrace
		click
		POST /holds 201|{"seats":["Balcony","Terrace"]}|{"held":["Terrace","Balcony"]}`, map[string]change{
		"one is left out": then(v.LostValue, `["Terrace","Balcony"]`, `["Terrace"]`),
		"there are more":  then(passes, `["Terrace","Balcony"]`, `["Terrace","Porch","Balcony"]`),
		"another shape":   then(passes, `{"held":["Terrace","Balcony"]}`, `{"count":2}`),
	})
}

func TestWhatThePageReadsBack(t *testing.T) {
	const read = `GET /me 200||{"email":"lena@example.test"}`
	try(t, "type user=lena@example.test\nclick\nPOST /profile 200|user=lena@example.test\n"+read, map[string]change{
		"another's data": then(v.LostValue, `:"lena@`, `:"piet@`),
		"no read":        then(passes, read, ""),
		"another shape":  then(passes, `"email":"lena@example.test"`, `"name":"Lena"`),
		"it catches up":  then(passes, read, `GET /me 200||{"email":"old@example.test"}`+"\n"+read),
	})
}

func TestAnObjectInAScriptIsNoLoadedDocument(t *testing.T) {
	try(t, `
		GET / 200||<script>post({grant: 'password', client_id: 'portal', user: form.user})</script>|Type: Document|Accept: text/html
		type user=lena@example.test
		click
		POST /in 200|{"grant":"password","client_id":"portal","user":"lena@example.test"}`, map[string]change{
		"another constant": then(v.LostValue, "password", "implicit"),
	})
}

func TestAHiddenNumberIsNoID(t *testing.T) {
	tryWith(t, 2, "page /: [ttl=3600 hidden]\ntype host=docs\nclick\nPOST /records 201|host=docs&ttl=3600", map[string]change{
		"milliseconds": then(v.LostValue, "3600", "3600000"),
	})
}

func TestAListOfChangesKeepsItsLength(t *testing.T) {
	const set = `{"id":"b7e1c4d2-0000-4000-8000-00000000000a","text":"Ship on Friday"}`
	try(t, `
		GET /page 200||{"blocks":[{"id":"b7e1c4d2-0000-4000-8000-00000000000a"},{"id":"b7e1c4d2-0000-4000-8000-00000000000b"}]}
		type notes=Ship on Friday
		POST /save 200|{"operations":[`+set+`]}`, map[string]change{
		"one more": then(v.LostValue, set, set+`,{"id":"b7e1c4d2-0000-4000-8000-00000000000b","text":""}`),
	})
}

func TestWhatIsTypedLastStays(t *testing.T) {
	try(t, "page /: [notes=]\ntype notes=Ship\ntype notes= on Friday\nPOST /save 200|notes=Ship+on+Friday", map[string]change{
		"it is wiped": then(v.PageDiffers, "on+Friday", "on+Friday\npage /: [notes=]"),
	})
}

func TestJunkInStorage(t *testing.T) {
	try(t, "click\nPOST /token 200\nSTORE token|abcdef", map[string]change{
		"undefined":   then(v.PageDiffers, "abcdef", "undefined"),
		"another one": then(passes, "abcdef", "ghijkl"),
	})
}

func TestAnEarlyWriteDoesNotDependOnThePageThatItLeadsTo(t *testing.T) {
	tryWith(t, 2, "page /: - Class 7B\nclick\nPOST /imports 200|size=2400\npage /: - Ada; - Ben\nclick\nPOST /commit 200", map[string]change{
		"a row is lost": then(v.LostValue, "2400", "1900", "- Ada; ", ""),
		"other data":    then(passes, "2400", "1900", "7B", "8C"),
	})
}

func TestAValueIsInItsColumn(t *testing.T) {
	try(t, `
		page /: - www.test under Name, old.test under Value
		type host=docs.test
		type target=pages.test
		click
		POST /records 201|host=docs.test&target=pages.test
		page /: - www.test under Name, old.test under Value; - docs.test under Name, pages.test under Value`, map[string]change{
		"crossed":        then(v.PageDiffers, "docs.test under Name, pages.test", "pages.test under Name, docs.test"),
		"other headings": then(passes, "Name", "Host", "Value", "Points to"),
	})
}

func TestALoadedDocumentThatWasNotKeptCannotBeChecked(t *testing.T) {
	script := `GET /doc 200||{"id":"doc-1234","title":"Plans","owner":"Kim"}` + "\nclick\n" + `PUT /doc 200|{"id":"doc-1234","title":"Plans","owner":"Kim"}`
	claims, _ := effect.Record(play(script))
	second := play(strings.Replace(script, `||{"id":"doc-1234","title":"Plans","owner":"Kim"}`, "", 1))
	second.Calls[0].ResponseGap = browser.GapCut
	if got := differences(effect.Check(claims, second)); got != string(v.LostValue) {
		t.Errorf("got %q", got)
	}
}

func TestARowThatMovesLeavesTheOtherListWhole(t *testing.T) {
	try(t, "page /: # To do; - Taxes; - Roof; # Done; - Bins\npress Taxes|id=3\nPOST /done/3 200\npage /: # To do; - Roof; # Done; - Bins; - Taxes", map[string]change{
		"it replaces them": then(v.PageDiffers, "- Bins; - Taxes", "- Taxes"),
		"it comes first":   then(passes, "- Bins; - Taxes", "- Taxes; - Bins"),
	})
}

func TestAnAnswerIsOfTheSameType(t *testing.T) {
	try(t, `click
		POST /graphql 200|{"query":"mutation Lock { lock { __typename } }"}|{"data":{"lock":{"__typename":"Issue"}}}`, map[string]change{
		"another member of the union": then(v.LostValue, "Issue", "NeedsReview"),
	})
}

func TestANamelessNumberDependsOnTheData(t *testing.T) {
	try(t, `page /: Order S27
		click
		POST /rpc 200|{"jsonrpc":"2.0","id":1,"method":"confirm","params":{"args":[[27]]}}|{"jsonrpc":"2.0","id":1,"result":true}`, map[string]change{
		"another database": then(passes, "27", "412"),
		"another order":    then(v.LostValue, "[[27]]", "[[28]]"),
	})
}

func TestAnIDThatCameInThePagesMarkup(t *testing.T) {
	try(t, `
		GET / 200||<script>start({"early": "9f2c41d07a", "late": "5be0a7713c"})</script>|Type: Document|Accept: text/html
		click
		POST /hold 200|{"show":"5be0a7713c"}`, map[string]change{
		"other ids":    then(passes, "5be0a7713c", "77aa03c1d9"),
		"another show": then(v.LostValue, `"show":"5be0a7713c"`, `"show":"9f2c41d07a"`),
	})
}
