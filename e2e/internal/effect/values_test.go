package effect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/e2e/internal/effect"
	v "github.com/pillion-dev/pillion/internal/steps/verdict"
)

func TestWhatAFormCameWith(t *testing.T) {
	try(t, `
		page /: [kind=Annual leave|annual]; [team=Sales|41]; [public=off]
		type why=Rest
		click
		POST /leave 303|kind=annual&team=41&why=Rest`, map[string]change{
		"other words":     then(passes, "Annual leave", "Holiday"),
		"other ids":       then(passes, "41", "73"),
		"another default": then(v.LostValue, "Annual leave|annual", "Sick leave|sick", "kind=annual", "kind=sick"),
		"another team":    then(v.LostValue, "Sales", "Legal", "41", "73"),
		"a ticked box":    then(v.LostValue, "public=off", "public=on", "&why", "&public=on&why"),
	})
	try(t, "page /: [name=Ada]; [role=Admin|admin]; [bio=]\ntype bio=Poet\nclick\nPOST /me 303|name=Ada&role=admin&bio=Poet", map[string]change{
		"another record":   then(passes, "Ada", "Kim", "Admin", "Guest", "admin", "guest"),
		"a forgotten role": then(v.LostValue, "Admin", "Guest", "admin", "guest"),
	})
}

func TestAFormsTokenIsNoRowsID(t *testing.T) {
	try(t, "page /: - Allow two days; - Tax\npress Allow two days|value _csrf=5f3a9c01d2e4\nPOST /refill 303|_csrf=5f3a9c01d2e4", map[string]change{
		"other words": then(passes, "Allow two days", "Ready soon"),
	})
}

func TestAReportOfAPressIsNoWrite(t *testing.T) {
	try(t, "button Remove\nPOST /tracks/clear 200", map[string]change{
		"named after the button": then(passes, "POST /tracks", `POST /events 202|{"name": "remove", "at": 1}`+"\nPOST /tracks"),
	})
	try(t, "type nights=3\nclick\nPOST /stays 201|nights=3", map[string]change{
		"with a typed number by chance": then(passes, "POST /stays", `POST /events 202|{"name": "wizard_step", "step": 3}`+"\nPOST /stays"),
	})
}

func TestARecordComesBackWithItsMembers(t *testing.T) {
	const after = `"column": "done", "steps": ["Plan"]`
	tryWith(t, 2, `GET /cards 200||[{"id": "5f3a9c01d2", "column": "new", "steps": ["Plan"]}]
		click
		POST /move 204
		GET /cards 200||[{"id": "5f3a9c01d2", `+after+`}]`, map[string]change{
		"empty all along": then(passes, `["Plan"]`, "[]"),
		"it is left out":  then(passes, after, `"column": "done"`),
		"it is emptied":   then(v.PageDiffers, after, `"column": "done", "steps": []`),
		"by another id":   then(v.PageDiffers, `"id"`, `"cardId"`, after, `"column": "done", "steps": []`),
	})
}

func TestNumbersThatAreNewInEveryRunLeaveTheClaimsThatNoneDecides(t *testing.T) {
	const script = "page /: - Slugs, %[1]d views; - Felt, 7 views\ntype body=Use tape\nclick\n" +
		`POST /posts 201|body=Use+tape|{"id": 4, "author": "fern", "state": "new"}` + "\npage /: - Slugs, %[1]d views; - Felt, 7 views; - Use tape"
	first, _ := effect.Record(play(fmt.Sprintf(script, 120)))
	claims, _ := effect.Confirm(first, play(fmt.Sprintf(script, 345)))
	for name, c := range map[string]change{
		"nothing":        then(passes),
		"another state":  then(passes, `"new"`, `"hot"`),
		"other data":     then(passes, "Felt", "Seeds", "fern", "pete"),
		"another author": then(v.LostValue, "fern", "pete"),
		"a lost row":     then(v.PageDiffers, "- Felt, 7 views; - Use", "- Use"),
	} {
		if got := differences(effect.Check(stored(t, claims), play(c.applied(t, fmt.Sprintf(script, 678))))); got != string(c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnalyticsThatAreDownAreNoFailedLoad(t *testing.T) {
	try(t, "click\nPOST /posts 201", map[string]change{"down": then(passes, "click", "click\n"+`POST /collect 503|{"event": "click"}`)})
}

func TestAnOrderHasOnlyTheRowsThatWerePicked(t *testing.T) {
	tryWith(t, 2, "page /: - Inhaler; - Statin\npress Inhaler|data-id=5f3a9c01d2\n"+`POST /orders 201|{"item": "5f3a9c01d2"}|{"items": [{"name": "Inhaler"}]}`, map[string]change{
		"no list":     then(passes, `"items"`, `"lines"`),
		"all of them": then(v.LostValue, `"Inhaler"}`, `"Inhaler"}, {"name": "Statin"}`),
	})
}

func TestAFlagIsAConstantWhateverItsName(t *testing.T) {
	tryWith(t, 2, "click\nPUT /marks 200|release=false", map[string]change{"flipped": then(v.LostValue, "false", "true")})
}

func TestAnAccountKeepsItsZeros(t *testing.T) {
	try(t, "type account=00482913\nclick\nPOST /accounts 303|account=00482913\npage /staff: - Marta Novak, 00482913", map[string]change{
		"as a number": then(v.PageDiffers, ", 00482913", ", 482913"),
	})
}

func TestAMessageLikeOneThatCountsCountsToo(t *testing.T) {
	const power = `SEND {"type": "state", "on": true}`
	try(t, "socket /hub\nclick\n"+power+"\ntype tone=Warm white\nclick\n"+`SEND {"type": "state", "tone": "Warm white"}`, map[string]change{
		"it is not sent": then(v.Missing, power, ""),
	})
}

func TestACodeIsOneWhateverItsDigits(t *testing.T) {
	const script = "page /: - Orders, vol-%s; - Media\nclick\nPOST /resize 200"
	first, _ := effect.Record(play(fmt.Sprintf(script, "bfc12a50a019")))
	if claims, _ := effect.Confirm(first, play(fmt.Sprintf(script, "f8530fe4c7b1"))); !strings.HasPrefix(claims.Data, "~") {
		t.Errorf("the samples have no data in common: %q", claims.Data)
	}
}

func TestARowMayBeCreditedToAnotherUserWhoIsSignedIn(t *testing.T) {
	const before = "Ann Voss; - Filling, Ann Voss; - Crown, Kim Lee"
	tryWith(t, 2, "page /: "+before+"\ntype note=Caries\nclick\nPOST /findings 201|note=Caries\npage /: "+before+"; - Caries, Ann Voss", map[string]change{
		"another user":  then(passes, "/: Ann Voss", "/: Sam Amari", "Caries, Ann Voss", "Caries, Sam Amari"),
		"another row's": then(v.PageDiffers, "Caries, Ann Voss", "Caries, Kim Lee"),
	})
}

func TestAStoredRowShowsBeforeTheStepGoesOn(t *testing.T) {
	const added = "page /: - Airport run; - Client visit\n"
	tryWith(t, 2, "page /: - Airport run\ntype purpose=Client visit\nclick\n"+`STORE trips|[{"purpose": "Client visit"}]|[]`+"\n"+added+
		"click\npage /summary: - Airport run; - Client visit", map[string]change{
		"it does not": then(v.PageDiffers, added, "page /: - Airport run\n"),
	})
}

func TestARecordedRowCountsThoughItLooksLikeAForm(t *testing.T) {
	const script = "page /: - Night train; - Ferry\npress Night train|data-id=5f3a9c01d2\nPOST /book 200|trip=5f3a9c01d2"
	claims, _ := effect.Record(play(script))
	asForm := play(script)
	asForm.Moments[0].Page.Pressed[0].Form = true
	if got := differences(effect.Check(stored(t, claims), asForm)); got != "" {
		t.Errorf("the replay differs: %s", got)
	}
	if fresh, _ := effect.Record(asForm); strings.Contains(fmt.Sprint(fresh.Writes), "Night train") {
		t.Errorf("a form's caption is claimed as a row: %v", fresh.Writes)
	}
}

func TestANumberStaysANumber(t *testing.T) {
	try(t, "type seconds=95\ntype code=4711\nclick\n"+`POST /stories 201|{"seconds": 95, "code": "4711", "live": false}`, map[string]change{
		"a number as text": then(v.LostField, ": 95", `: "95"`),
		"a flag as text":   then(v.LostField, "false", `"false"`),
		"text as a number": then(passes, `"4711"`, "4711"),
	})
}

func TestWhatTheAnswerGivesBack(t *testing.T) {
	const answer = `{"post": {"id": 4, "title": "Oat milk", "status": "published"}}`
	try(t, "type title=Oat milk\nclick\n"+`POST /posts 201|{"title": "Oat milk", "status": "published"}|`+answer, map[string]change{
		"no answer's body": then(passes, answer, ""),
		"a tidied value":   then(passes, `4, "title": "Oat milk"`, `4, "title": "Oat Milk"`),
		"a cut value":      then(v.LostValue, `4, "title": "Oat milk"`, `4, "title": "Oat"`),
		"nothing":          then(v.LostValue, answer, `{"post": null}`),
		"still a draft":    then(v.LostValue, `"published"}}`, `"draft"}}`),
	})
}

func TestTheAnswerIsAboutTheRecordThatWasSent(t *testing.T) {
	try(t, "page /: - Milk; - Tax\npress Tax|data-id=5f3a9c01d2\n"+`POST /tasks/5f3a9c01d2/done 200||{"id": "5f3a9c01d2"}`, map[string]change{
		"another id":     then(passes, "5f3a9c01d2", "77b1e0c4aa"),
		"another record": then(v.LostValue, `"id": "5f3a9c01d2"`, `"id": "77b1e0c4aa"`),
	})
}

func TestAnAnswerKeepsTheNamesWithinItsRecord(t *testing.T) {
	tryWith(t, 2, "click\n"+`POST /replies 201||{"id": 4, "author": {"name": "Jo Park"}}`, map[string]change{
		"no author": then(v.LostValue, `{"name": "Jo Park"}`, "null"),
	})
}

func TestAnAnswerKeepsItsLinks(t *testing.T) {
	tryWith(t, 2, "click\n"+`POST /returns 201||{"id": 4, "label": "/labels/R4"}`, map[string]change{
		"another link": then(passes, "/labels/R4", "https://cdn.example.test/R5.pdf"),
		"none":         then(v.LostValue, `"/labels/R4"`, "null"),
	})
}

func TestARecordIsComparedWithItsOwnAndNotWithItsLike(t *testing.T) {
	const other = `"ownerName": "Ola Berg", "points": 2, "size": "small"`
	try(t, `GET /tasks 200||[{"id": "5f3a9c01d2", "title": "Retry", "ownerName": "Dev Patel", "points": 3, "size": "large", "tags": ["api", "urgent"]}, {"id": "77b1e0c4aa", "title": "Audit", `+other+`, "tags": ["api"]}]
		page /: - Retry; - Audit
		press Retry
		type owner=Marta Silva
		type points=8
		click
		PUT /task 200|{"id": "5f3a9c01d2", "ownerName": "Marta Silva", "points": 8, "size": "large", "tags": ["api", "urgent"]}`, map[string]change{
		"a record like the edited one": then(passes, other, `"ownerName": "Marta Silva", "points": 8, "size": "large"`),
	})
}

func TestAnAnswerThatSaysWhatWasDone(t *testing.T) {
	tryWith(t, 2, "click\n"+`POST /pay 200||{"id": 7, "status": "settled", "deletedCount": 1}`, map[string]change{
		"another id":    then(passes, "7", "9"),
		"another shape": then(passes, `"id": 7, "status": "settled"`, `"ok": true`),
		"another state": then(v.LostValue, "settled", "held"),
		"no record":     then(v.LostValue, "7", "null"),
		"none deleted":  then(v.LostValue, ": 1", ": 0"),
	})
}

func TestAnOutcomeThatIsNotInTheStatus(t *testing.T) {
	tryWith(t, 2, "click\n"+`POST /save 200||{"type": "success"}`, map[string]change{"sent elsewhere": then(v.LostValue, "success", "redirect")})
	try(t, "click\n"+`POST /exports 202||{"id": "e81f2"}`+"\n"+`GET /jobs/e81f2 200||{"state": "done"}`, map[string]change{
		"the job fails":     then(v.Refused, "done", "failed"),
		"in an envelope":    then(v.Refused, `{"id": "e81f2"}`, `{"result": {"id": "e81f2"}}`, `{"state": "done"}`, `{"result": {"id": "e81f2", "state": "failed"}}`),
		"another job fails": then(passes, `jobs/e81f2 200||{"state": "done"}`, `jobs/a11b3 200||{"state": "failed"}`),
	})
	try(t, "click\nPOST /soap 200||<r><Success>true</Success></r>|Accept: text/xml", map[string]change{"no success": then(v.Refused, "true", "false")})
}

func TestASettingThatTheServerSupplied(t *testing.T) {
	const script = "GET / 200||<input value=Asia/Tokyo>|Type: Document\npage /: [tz=Asia/Tokyo hidden]\nclick\nPOST /me 200|tz=Asia/Tokyo"
	tryWith(t, 2, script, map[string]change{"it is reset": then(v.LostValue, "Asia/Tokyo", "UTC")})
	tryWith(t, 2, strings.Replace(script, " value=Asia/Tokyo", "", 1), map[string]change{"a script's own": then(passes, "Asia/Tokyo", "UTC")})
}

func TestTheMutationBehindAName(t *testing.T) {
	try(t, "click\n"+`POST /graphql 200|{"query": "mutation Ship { fulfil { id } }"}`, map[string]change{
		"more is selected": then(passes, "{ id }", "{ id at } __typename"),
		"another name":     then(passes, "Ship", "Send"),
		"another one":      then(v.Moved, "fulfil", "cancel"),
	})
}

func TestAnIDWithinOtherText(t *testing.T) {
	try(t, `GET /todos 200||[{"id": 4, "name": "Milk"}, {"id": 5, "name": "Tax"}]`+"\npress Tax\nDELETE /todos?id=eq.5 204", map[string]change{
		"another row": then(v.LostValue, "eq.5", "eq.4"),
		"other ids":   then(passes, "5", "9"),
	})
	try(t, "press Milk|data-id=4\npress Tax|data-id=6\nclick\nDELETE /todos?id=in.(4,6) 204", map[string]change{
		"one too few":    then(v.LostValue, "4,6", "6"),
		"all the others": then(v.LostValue, "=in", "=not.in"),
		"other ids":      then(passes, "=4", "=9", "4,6", "6,9"),
	})
	try(t, `GET /me 200||{"project_id": 12}`+"\nclick\nPOST /projects/12/builds 201", map[string]change{
		"another project": then(v.LostValue, "/12/", "/11/"),
		"other ids":       then(passes, "12", "31"),
	})
}

func TestAReadMustAskTheRightThing(t *testing.T) {
	const search = "GET /find?q=mug&sort=price&limit=20 200"
	try(t, "type q=mug\nclick\n"+search, map[string]change{
		"no request":    then(passes, search, ""),
		"longer pages":  then(passes, "limit=20", "limit=50"),
		"another name":  then(passes, "?q=", "?query="),
		"loaded ahead":  then(passes, "click\n"+search, search+"\nclick\nGET /find?q=cup 200"),
		"a stale query": then(v.LostValue, "q=mug&", "q=mu&"),
		"another order": then(v.LostValue, "price", "name"),
		"a failure":     then(v.Refused+", "+v.PageDiffers, " 200", " 500"),
	})
}

func TestWritesInDisguise(t *testing.T) {
	try(t, "press Tax|data-id=17\nGET /todos/17/delete 302", map[string]change{
		"another row": then(v.LostValue, "/17/", "/16/"),
		"none":        then(v.Missing, "GET /todos/17/delete 302", ""),
	})
	const milk = `{"id": "k81x2", "text": "Milk"}`
	try(t, "page /: - Milk\nclick\nSTORE notes|[]|["+milk+"]", map[string]change{"a list that is not emptied": then(v.Missing, "STORE notes|[]|["+milk+"]", "")})
	const start = `SEND {"type": "start"}`
	try(t, "click\n"+start, map[string]change{
		"more chatter":    then(passes, start, start+"\n"+`SEND {"type": "clearTyping"}`),
		"another command": then(v.Missing, "start", "stop"),
		"a removal too":   then(v.New, start, start+"\n"+`SEND {"type": "deleteAll"}`),
	})
	try(t, "type to=Ada\ntype from=Kim\nclick\n"+`POST /soap 200|<a n="1"><to>Ada</to><from>Kim</from></a>||Content-Type: text/xml`, map[string]change{
		"swapped": then(v.LostValue, "Ada</to><from>Kim", "Kim</to><from>Ada"),
	})
}

func TestAHeaderThatBindsAWrite(t *testing.T) {
	try(t, "click\nPUT /doc 200|||If-Match: v7|Authorization: Bearer a1|X-Trace: 9", map[string]change{
		"other values": then(passes, "v7", "v8", "a1", "b2", "|X-Trace: 9", ""),
		"no condition": then(v.LostField, "|If-Match: v7", ""),
		"no token":     then(v.LostField, "a1", "undefined"),
	})
}

func TestAListGoesBackInItsOrder(t *testing.T) {
	const rest = `{"id": 1, "name": "One"}, {"id": 2, "name": "Two"}, {"id": 3, "name": "Three"}`
	try(t, "GET /doc 200||["+rest+"]\ntype name=Four\nclick\nPUT /doc 200|[ "+rest+`, {"id": 4, "name": "Four"}]`, map[string]change{
		"reversed": then(v.LostValue, "[ "+rest, `[{"id": 3, "name": "Three"}, {"id": 2, "name": "Two"}, {"id": 1, "name": "One"}`),
	})
}

func TestADocumentGoesBackWithItsItemMoved(t *testing.T) {
	const museum, walk = `{"id": "a1b2c3d4", "title": "Tile Museum"}`, `{"id": "e5f6a7b8", "title": "Alfama walk"}`
	days := func(friday, saturday, sunday string) string {
		return fmt.Sprintf(`{"days": [{"name": "Friday", "stops": [%s]}, {"name": "Saturday", "stops": [%s]}, {"name": "Sunday", "stops": [%s]}]}`, friday, saturday, sunday)
	}
	loaded, moved := days(walk, museum, ""), days(walk, "", museum)
	start := "GET /trip 200||" + loaded + "\npage /: - Alfama walk; - Tile Museum\npress Tile Museum\n"
	try(t, start+"PUT /trip 200|"+moved, map[string]change{"as it was loaded": then(v.LostValue, moved, loaded)})
	try(t, start+"choose Sunday\nPUT /trip 200|"+moved, map[string]change{
		"to another day": then(v.LostValue, moved, days(walk+", "+museum, "", "")),
		"another stop":   then(v.LostValue, moved, days("", museum, walk)),
	})
}

func TestAMessageIsRepliedTo(t *testing.T) {
	const say = "type text=At noon\nclick\n" + `SEND {"type": "say", "ref": 7, "text": "At noon"}` + "\n"
	const ack, news = `RECV {"type": "ack", "ref": 7}`, `RECV {"type": "said", "text": "At noon"}`
	try(t, say+ack, map[string]change{"silence": then(v.LostValue, ack, ""), "news for a reply": then(passes, ack, news)})
	tryWith(t, 2, say+news, map[string]change{"silence": then(v.LostValue, news, "")})
}

func TestMarkupIsNoAnswerWhereDataIsDue(t *testing.T) {
	try(t, "click\n"+`POST /save 200|{}|{"id": 1}|Content-Type: application/json`, map[string]change{
		"a crash":            then(v.AnsweredOtherwise, `{"id": 1}`, "<br><b>Fatal error</b>"),
		"the app's own page": then(v.AnsweredOtherwise, `{"id": 1}`, "<!DOCTYPE html><div id=root>"),
	})
}

func TestSizeHidesNoValue(t *testing.T) {
	var form strings.Builder
	for i := range 2100 {
		fmt.Fprintf(&form, "token%d=%d&", i, 7000+i)
	}
	try(t, "type note=Two rooms\nclick\nPOST /save 200|"+form.String()+"note=Two+rooms", map[string]change{
		"the last field is cut": then(v.LostValue, "Two+rooms", "Two"),
	})
	const rows = `RECV [{"id": "a81f", "name": "Plans"}, {"id": "b92c", "name": "Minutes"}]` + "\n"
	ticks := strings.Repeat(`RECV {"tick": true}`+"\n", 600)
	try(t, rows+ticks+"page /: - Plans; - Minutes\npress Plans\n"+`POST /archive 200|{"id":"a81f"}`, map[string]change{
		"other ids":   then(passes, "a81f", "c03d"),
		"another row": then(v.LostValue, `"id":"a81f"`, `"id":"b92c"`),
	})
}

func TestWhatTheServerSetsInARecord(t *testing.T) {
	const answer = `{"id": 7, "currency": "EUR", "owner": "Kim Lee", "locked": false, "color": "red", "message": "Done", "status": "Awaiting approval"}`
	tryWith(t, 2, "page /: - Jonas, Kim Lee\nclick\nPOST /deals 201||"+answer, map[string]change{
		"what is not data": then(passes, "red", "blue", "Done", "Made"),
		"other data":       then(passes, "Kim Lee", "Ada Byron", "EUR", "USD"),
		"another currency": then(v.LostValue, "EUR", "USD"),
		"no owner":         then(v.LostValue, `"Kim Lee"`, "null"),
		"a flag":           then(v.LostValue, "false", "true"),
		"another state":    then(v.LostValue, "Awaiting approval", "Approved"),
	})
}

func TestAnOutboxDoesNotVouchForItsWrite(t *testing.T) {
	const entry = `{"id": "e81f22c0", "note": "Drafted findings", "billable": true}`
	try(t, "type note=Drafted findings\nclick\nPUTDB 1|"+entry+"\nPOST /push 200|{\"ops\": ["+entry+"]}", map[string]change{
		"another id":    then(passes, "e81f22c0", "a11b33d7"),
		"both are lost": then(v.LostValue, "true", "false"),
	})
}

func TestAnAddedItemDoesNotReplaceOne(t *testing.T) {
	const note = `{"id": "n81f2", "title": "Lisbon ideas", "body": "Tram early", "book": "Inbox", "tags": ["food"`
	try(t, "GET /note 200||"+note+"]}\ntype tag=summer\nclick\nPUT /note 200|"+note+`, "summer"]}`, map[string]change{
		"other tags":  then(passes, "food", "trips"),
		"one is lost": then(v.LostValue, `"food", "summer"`, `"summer"`),
	})
}

func TestAnIDFromARowsLink(t *testing.T) {
	try(t, "page /: - Roof; - Taxes\npress Taxes|href=/records/101/edit\nPUT /records/101 200|{\"ttl\": 5}", map[string]change{
		"other ids":                then(passes, "101", "9301"),
		"another row":              then(v.LostValue, "PUT /records/101", "PUT /records/103"),
		"only the body has it now": then(v.LostValue, "PUT /records/101", "PUT /records/103", `"ttl"`, `"id": 101, "ttl"`),
	})
}

func TestARecordThatComesBackWithNothingOfItsOwn(t *testing.T) {
	const kept = `"summary": "A night out by the river", "author": "Priya Nair"}`
	try(t, `
		GET /articles 200||[{"id": 7, "title": "Draft", `+kept+`, {"id": 8, "title": "Soup", "summary": "Hot", "author": "Lena"}]
		page /: - Draft; - Soup
		press Draft|data-id=7
		type title=Night market
		click
		PUT /articles/7 200|{"title": "Night market", `+kept, map[string]change{
		"another summary": then(passes, "A night out", "An evening"),
		"all is wiped":    then(v.LostValue, `market", `+kept, `market", "summary": "", "author": ""}`),
	})
}
