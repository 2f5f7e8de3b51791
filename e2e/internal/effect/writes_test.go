package effect_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/e2e/internal/effect"
	v "github.com/pillion-dev/pillion/internal/steps/verdict"
)

func TestTypedValuesAndTheShapeOfAWrite(t *testing.T) {
	const post = `POST /users 201|{"first": "Ada", "last": "Byron", "seats": 2, "fee": 1250, "born": 1800000000, "news": true, "plan": 3, "via": "web", "coupon": "", "sentAt": 1700000000123}`
	try(t, `
		type first=Ada
		type last=Byron
		type seats=2
		type fee=12.50
		type born=2027-01-15
		tick news
		select plan=Team|3
		click
		`+post, map[string]change{
		"swapped fields":      then(v.LostValue, `"Ada", "last": "Byron"`, `"Byron", "last": "Ada"`),
		"a dropped value":     then(v.LostValue, `"first": "Ada", `, ""),
		"another number":      then(v.LostValue, `"seats": 2`, `"seats": 1`),
		"dollars for cents":   then(v.LostValue, "1250", "12.5"),
		"a day early":         then(v.LostValue, "1800000000", "1799913600"),
		"a cleared checkbox":  then(v.LostValue, "true", "false"),
		"another option":      then(v.LostValue, `"plan": 3`, `"plan": 1`),
		"the option's new id": then(passes, "Team|3", "Team|8", `"plan": 3`, `"plan": 8`),
		"another constant":    then(v.LostValue, "web", "api"),
		"another time":        then(passes, "1700000000123", "1700000099999"),
		"a new field":         then(passes, `{"first"`, `{"ab": 1, "first"`),
		"a renamed field":     then(v.LostField, `"last":`, `"surname":`),
		"a lost field":        then(v.LostField, `"coupon": "", `, ""),
		"an emptied field":    then(v.LostField, "1700000000123", "null"),
		"another route":       then(v.Moved, "/users", "/v2/people"),
		"another port":        then(passes, "/users", "http://app:8080/users"),
		"another site":        then(v.Missing, "/users", "http://other.test/users"),
		"no write":            then(v.Missing, post, ""),
		"a double":            then(v.Doubled, post, post+"\n"+post),
		"a double by a timer": then(v.Doubled, post, post+"\n~"+post),
		"a refusal":           then(v.Refused, " 201", " 422"),
		"an error inside":     then(v.Refused, post, post+`|{"success": false}`),
		"a new write":         then(v.New, post, post+"\nDELETE /users/7 204"),
		"a new refused write": then(v.Refused, post, post+"\nPOST /mail 403"),
		"a poll":              then(passes, post, post+"\n~POST /alive 500"),
		"an ignored route":    then(passes, post, post+"\nPOST /metrics/a 500"),
		"analytics elsewhere": then(passes, post, post+"\n"+`POST http://stats.test/e 500|{"name": "Ada"}`),
		"a refresh and retry": then(passes, post, "POST /users 401\nPOST /token 200\n"+post),
		"a guest's 401":       then(v.Refused, post, "GET /me 401\n"+strings.Replace(post, "201", "401", 1)+"\nGET /me 401"),
	})
}

func TestARowsIDIsLookedUpAnew(t *testing.T) {
	t.Run("in the answer", func(t *testing.T) {
		try(t, `
			GET /goods 200||[{"id": 1, "name": "Red cup", "stock": 2, "price": 7}, {"id": 2, "name": "Blue mug", "stock": 1, "price": 12.5}]
			press Blue mug, $12.50
			POST /cart 201|{"productId": 2, "quantity": 1, "price": 12.5}`, map[string]change{
			"another row":      then(v.LostValue, `"productId": 2`, `"productId": 1`),
			"other ids":        then(passes, `"id": 2`, `"id": 9`, `"productId": 2`, `"productId": 9`),
			"a stale id":       then(v.LostValue, `"id": 2`, `"id": 9`),
			"another quantity": then(v.LostValue, `"quantity": 1`, `"quantity": 2`),
			"a new price":      then(passes, "12.5", "14.7"),
			"another's price":  then(v.LostValue, `"quantity": 1, "price": 12.5`, `"quantity": 1, "price": 7`),
			"a longer name":    then(v.LostValue, "Red cup", "Blue mug XL", `"productId": 2`, `"productId": 1`),
			"a heal elsewhere": then(v.LostValue, "press Blue mug", "press Red cup", `"productId": 2`, `"productId": 1`),
		})
	})
	t.Run("in the markup", func(t *testing.T) {
		try(t, `
			press Roof repair|id=ticket_12 action=/tickets/12/close
			POST /tickets/12/close 303|_method=patch&authenticity_token=a8Xk2Pq9Zr&commit=Close+it||Type: Document`, map[string]change{
			"other ids and token":    then(passes, "12", "40", "a8Xk2Pq9Zr", "Qq71Lm0Bv3", "Close+it", "Done"),
			"the form's wrong id":    then(v.LostValue, "/tickets/12", "/tickets/11"),
			"the row's id is gone":   then(passes, "id=ticket_12 ", ""),
			"another method":         then(v.LostValue, "patch", "delete"),
			"the form is shown anew": then(v.AnsweredOtherwise, "303", "200"),
			"another row too":        then(v.Doubled, "Document", "Document\nPOST /tickets/11/close 303|_method=patch"),
		})
	})
	t.Run("around a name in parts", func(t *testing.T) {
		try(t, `
			GET /people 200||{"data": [{"id": "p1", "attributes": {"first": "Ada", "last": "King"}}, {"id": "p2", "attributes": {"first": "Ada", "last": "Byron"}}]}
			press Ada Byron
			DELETE /people/p2 204`, map[string]change{"her namesake": then(v.LostValue, "/people/p2", "/people/p1"), "other ids": then(passes, "p2", "p7")})
	})
	for _, row := range []string{"Ada, 12 May", "Ada, 4 days", "Ada|data-id=52"} {
		t.Run("among rows of one name, as "+row, func(t *testing.T) {
			try(t, `
				GET /leave 200||[{"id": 51, "name": "Ada", "from": "2027-03-02", "days": 1}, {"id": 52, "name": "Ada", "from": "2027-05-12", "days": 4}]
				press `+row+`
				POST /leave/52/approve 200`, map[string]change{"her other one": then(v.LostValue, "/52/", "/51/")})
		})
	}
	t.Run("of the page", func(t *testing.T) {
		try(t, `
			page /posts/31: # Hello
			type body=Well said
			click
			POST /comments 201|{"postId": 31, "body": "Well said"}|{"id": "c81f9a20"}
			POST /comments/c81f9a20/notify 200`, map[string]change{
			"another post":    then(v.LostValue, `"postId": 31`, `"postId": 30`),
			"other ids":       then(passes, "31", "77", "c81f9a20", "d9203b11"),
			"another comment": then(v.LostValue, "/c81f9a20", "/aa3f9a21"),
		})
	})
	t.Run("of a record that the page chose", func(t *testing.T) {
		try(t, `
			GET /board 200||[{"id": "c71f0a9e", "name": "Doing"}, {"id": "d02b77c1", "name": "Done"}]
			page /: # Doing; # Done
			click
			POST /advance 200|{"to": "c71f0a9e"}`, map[string]change{
			"another": then(v.LostValue, `"to": "c71f0a9e"`, `"to": "d02b77c1"`), "other ids": then(passes, "c71f", "e55a"),
		})
	})
	t.Run("in a list of picked rows", func(t *testing.T) {
		try(t, `
			press Lunch|data-id=4
			press Roof|data-id=6
			click
			POST /archive 200|{"ids": [4, 6]}`, map[string]change{
			"one too few": then(v.LostValue, "4, 6", "4"), "one too many": then(v.LostValue, "4, 6", "4, 5, 6"), "other ids": then(passes, "4", "9"),
		})
	})
}

func TestWhatWasLoadedGoesBackAsItCame(t *testing.T) {
	const parts = `{"id": "a1", "name": "Intro", "pages": 2}, {"id": "b2", "name": "%", "pages": 5}, {"id": "c3", "name": "Results", "pages": 3}`
	loaded, saved := strings.Replace(parts, "%", "Method", 1), strings.Replace(parts, "%", "Approach", 1)
	t.Run("a document", func(t *testing.T) {
		try(t, `
			GET /doc 200||{"title": "Thesis", "rev": 3, "owner": "kim", "parts": [`+loaded+`]}
			press Method
			type name=Approach
			click
			PUT /doc 200|{"title": "Thesis", "rev": 3, "parts": [`+saved+`]}`, map[string]change{
			"other data":        then(passes, "Thesis", "Essay", "Intro", "Preface", `"rev": 3`, `"rev": 8`, `"parts": [`, `"parts": [{"id": "z9", "name": "Cover"}, `),
			"more is loaded":    then(passes, `"owner"`, `"views": 4, "owner"`),
			"on another item":   then(v.LostValue, saved, strings.Replace(loaded, "Intro", "Approach", 1)),
			"on every item":     then(v.LostValue, saved, strings.Replace(saved, "Intro", "Approach", 1)),
			"an item is lost":   then(v.LostValue, saved, saved[:strings.LastIndex(saved, ", {")]),
			"an item twice":     then(v.LostValue, saved, saved+`, {"id": "d4", "name": "Approach"}`),
			"a member is lost":  then(v.LostValue, saved, strings.Replace(saved, `, "pages": 3`, "", 1)),
			"a value is reset":  then(v.LostValue, saved, strings.Replace(saved, "5", "0", 1)),
			"the title is lost": then(v.LostValue, `|{"title": "Thesis", "rev": 3, "parts"`, `|{"title": "", "rev": 3, "parts"`),
			"all is lost":       then(v.LostValue, saved, ""),
		})
	})
	t.Run("a record of a list", func(t *testing.T) {
		try(t, `
			GET /todos 200||[{"id": 1, "title": "Milk", "done": false, "tag": "home"}, {"id": 2, "title": "Tax", "done": false, "tag": "work"}]
			press Tax
			PUT /todos/2 200|{"id": 2, "title": "Tax", "done": true, "tag": "work"}`, map[string]change{
			"another tag":    then(passes, "work", "money"),
			"not done":       then(v.LostValue, "true", "false"),
			"its tag is off": then(v.LostValue, `true, "tag": "work"`, `true, "tag": "home"`),
			"the other":      then(v.LostValue, `/2 200|{"id": 2, "title": "Tax", "done": true, "tag": "work"}`, `/1 200|{"id": 1, "title": "Milk", "done": true, "tag": "home"}`),
		})
	})
	t.Run("a form of rows", func(t *testing.T) {
		try(t, `
			page /: [row-0-stock=8]; [row-1-stock=]; [row-2-stock=5]
			press Cup|name=row-1-stock
			type row-1-stock=42
			click
			POST / 303|row-0-stock=8&row-1-stock=42&row-2-stock=5`, map[string]change{
			"other rows":        then(passes, "row-0", "row-3", "row-1", "row-0", "=5", "=9"),
			"in another row":    then(v.LostValue, "row-0-stock=8&row-1-stock=42", "row-0-stock=42&row-1-stock="),
			"a row is not sent": then(v.LostValue, "&row-2-stock=5", ""),
			"a row is changed":  then(v.LostValue, "|row-0-stock=8", "|row-0-stock=0"),
		})
	})
	t.Run("a text that is added to", func(t *testing.T) {
		try(t, `
			page /: [text=Dear Kim. ]
			type text=Yours, Ada
			click
			PUT /letter 200|{"text": "Dear Kim. Yours, Ada"}`, map[string]change{
			"another start": then(passes, "Dear Kim", "Hello Sam"),
			"no start":      then(v.LostValue, `"Dear Kim. `, `"`),
			"no end":        then(v.LostValue, `Yours, Ada"`, `"`),
		})
	})
}

func TestWhatCannotBeToldFromARead(t *testing.T) {
	t.Run("server actions", func(t *testing.T) {
		const create = `POST / 200|[{"title": "Oat milk"}]||Next-Action: a1`
		try(t, "type title=Oat milk\nclick\n"+create+"\nPOST / 200|[]||Next-Action: b1", map[string]change{
			"a new build":   then(passes, "a1", "a2", "b1", "b2"),
			"more reads":    then(passes, create, create+"\n"+`POST / 200|["tags"]||Next-Action: c1`),
			"only the read": then(v.LostValue, create, ""),
			"a double":      then(v.Doubled, create, create+"\n"+create),
		})
	})
	t.Run("bound arguments", func(t *testing.T) {
		try(t, `GET /requests 200||[{"name": "Farah Malik", "id": "5f3a9c01d2", "approve": ["5f3a9c01d2", "approve"]}]
			page /: - Farah Malik, Holiday; - Joel Berg, Sick
			press Farah Malik, Holiday|key=5f3a9c01d2
			POST / 200|["5f3a9c01d2", "approve"]||Next-Action: a1`, map[string]change{
			"another id":       then(passes, "5f3a9c01d2", "77b1e0c4aa"),
			"another decision": then(v.LostValue, `"approve"]`, `"decline"]`),
		})
	})
	t.Run("reports of the page's address", func(t *testing.T) {
		const view = `POST /t 202|{"event": "view", "path": "/orders/72607"}`
		try(t, "page /: - Hartley Textiles\npress Hartley Textiles|data-id=72607\npage /orders/72607: Draft\nclick\nPOST /send 200", map[string]change{
			"a view":   then(passes, "click", view+"\nclick"),
			"an order": then(v.New, "click", view+"\n"+`POST /t 202|{"event": "cancelled", "orderId": 72607}`+"\nclick"),
		})
	})
	t.Run("frames", func(t *testing.T) {
		const say = `SEND 421["say", {"text": "At noon", "room": "lobby"}]`
		try(t, "type text=At noon\nclick\n"+say, map[string]change{
			"pings and drafts": then(passes, "click", `SEND 42["typing", "At noon"]`+"\nclick\n~SEND 2"),
			"another room":     then(v.LostValue, "lobby", "staff"),
			"a refusal":        then(v.Refused, say, say+"\n"+`RECV 431[{"error": "muted"}]`),
			"a double":         then(v.Doubled, say, say+"\n"+say),
		})
	})
	t.Run("local storage", func(t *testing.T) {
		const milk, tax = `{"id": "k81x2", "text": "Milk"}`, `{"id": "p19z7", "text": "Tax"}`
		try(t, "press Tax\nSTORE notes|["+milk+"]|["+milk+", "+tax+"]", map[string]change{
			"other notes": then(passes, "Milk", "Eggs", "p19z7", "q1"),
			"another key": then(passes, "STORE", "STORE seen|Tax\nSTORE"),
			"the other":   then(v.LostValue, "|["+milk+"]|", "|["+tax+"]|"),
			"both":        then(v.LostValue, "|["+milk+"]|", "|[]|"),
			"neither":     then(v.LostValue, "|["+milk+"]|", "|["+milk+", "+tax+"]|"),
		})
	})
	t.Run("IndexedDB", func(t *testing.T) {
		const put = `PUTDB 7|{"text": "Plumber", "done": false}`
		try(t, "type text=Plumber\nclick\n"+put, map[string]change{
			"another key": then(passes, "PUTDB 7", "PUTDB 12"),
			"twice":       then(v.Doubled, put, put+"\n"+strings.Replace(put, "7", "8", 1)),
			"as done":     then(v.LostValue, "false", "true"),
			"one deleted": then(v.New, put, put+"\nDELDB 3"),
		})
	})
	t.Run("storage is a cache where something is sent", func(t *testing.T) {
		try(t, "type text=Plumber\nclick\nSTORE last|Plumber\nPOST /notes 201|text=Plumber", map[string]change{"no cache": then(passes, "STORE last|Plumber", "")})
	})
	t.Run("another site", func(t *testing.T) {
		try(t, "type file=lease.txt\nPUT http://bucket.test/x8f2k1 200|Two rooms.\nPOST http://stats.test/e 200|n=lease.txt||Type: Ping", map[string]change{
			"a refusal":     then(v.Refused, "k1 200", "k1 403"),
			"an empty file": then(v.LostValue, "Two rooms.", "undefined"),
			"no beacon":     then(passes, "POST http://stats.test/e 200", "GET /e 200"),
		})
	})
}

func TestHowFastAStepIsDoneDoesNotMatter(t *testing.T) {
	t.Run("an autosave", func(t *testing.T) {
		try(t, "type t=Blue\n^PUT /draft 200|t=Blue\ntype t=s\n^PUT /draft 200|t=Blues", map[string]change{
			"once":    then(passes, "^PUT /draft 200|t=Blue\n", ""),
			"lagging": then(v.LostValue, "t=Blues", "t=Blue"),
			"refused": then(v.Refused, "200|t=Blue\n", "409|t=Blue\n"),
		})
	})
	t.Run("a draft while the model thinks", func(t *testing.T) {
		try(t, "type t=gift\n^POST /draft 200|t=gift\nclick\nPOST /notes 201|t=gift", map[string]change{
			"no draft":   then(passes, "^POST /draft 200|t=gift", ""),
			"only draft": then(v.Missing, "POST /notes 201|t=gift", ""),
		})
	})
	t.Run("an outbox", func(t *testing.T) {
		const flush = `~POST /sync 200|{"ops": [{"op": "add", "text": "Plumber"}]}`
		try(t, "~POST /sync 200|{\"ops\": []}\ntype t=Plumber\nclick\n"+flush+"\n~POST /sync 200|{\"ops\": []}", map[string]change{
			"never flushed": then(v.LostValue, flush, ""),
			"another op":    then(v.LostValue, "add", "remove"),
		})
	})
	t.Run("a declared one", func(t *testing.T) {
		try(t, "click\nPOST /declared 200\nclick\nPOST /declared 200", map[string]change{"fewer": then(passes, "200\nclick\nPOST /declared 200", "200")})
	})
	t.Run("an object that is stored field by field", func(t *testing.T) {
		const first, last, stale = "PATCH /me 200|first=Ada\n", "PATCH /me 200|last=Byron\n", "PATCH /me 200|first=Old\n"
		try(t, "type first=Ada\ntype last=Byron\nclick\n"+first+last, map[string]change{
			"a race that ends well":  then(passes, last, last+stale+first),
			"a race that ends stale": then(v.Doubled, last, last+stale),
		})
	})
}

func TestADerivedNumberIsHeldWhileTheDataIsTheSame(t *testing.T) {
	try(t, "page /: - Milk; - Tax\npress Tax|data-id=17\nPOST /move 200|{\"id\": 17, \"position\": 0}", map[string]change{
		"off by one": then(v.LostValue, `"position": 0`, `"position": 1`),
		"more rows":  then(passes, "- Milk", "- Eggs; - Milk", `"position": 0`, `"position": 1`),
	})
}

func TestASecondSampleDecidesWhatIsNotSure(t *testing.T) {
	const script = `click` + "\n" + `POST /rolls 201|{"sides": 600, "die": 4}`
	first, _ := effect.Record(play(script))
	confirmed, _ := effect.Confirm(first, play(strings.Replace(script, "4", "5", 1)))
	for _, c := range []struct {
		claims         effect.Claims
		old, new, want string
	}{{first, "600", "20", ""}, {first, "4", "6", "lost a value"}, {confirmed, "600", "20", "lost a value"}, {confirmed, "4", "6", ""}} {
		if got := differences(effect.Check(stored(t, c.claims), play(strings.Replace(script, c.old, c.new, 1)))); got != c.want {
			t.Errorf("%s for %s: got %q", c.new, c.old, got)
		}
	}
}

func TestAChangeIsTakenAndTheRestIsKept(t *testing.T) {
	const script = "type note=gift\npress Mug|data-id=17\n" + `POST /cart/17 201|{"note": "gift", "n": 1, "via": "web"}`
	changed := strings.NewReplacer("/cart", "/v2/basket", `"note"`, `"text"`, `, "via": "web"}`, "}\nPOST /seen 204").Replace(script)
	claims, _ := effect.Record(play(script))
	revised := stored(t, effect.Revise(stored(t, claims), play(changed)))
	for script, want := range map[string]string{
		changed: "",
		strings.Replace(changed, "/17", "/16", 1):       "lost a value",
		strings.Replace(changed, `"gift"`, `""`, 1):     "lost a value",
		strings.Replace(changed, `"n": 1`, `"n": 2`, 1): "lost a value",
		strings.TrimSuffix(changed, "POST /seen 204"):   "missing",
	} {
		if got := differences(effect.Check(revised, play(script))); got != want {
			t.Errorf("%s\ngot %q, want %q", script, got, want)
		}
	}
}

func TestVersion1ClaimsNothingThatItCouldNotSee(t *testing.T) {
	const script = `type email=kim@example.test
		click
		POST /trpc/member.add,invite.send?batch=1 200|{"0": {"json": {"email": "kim@example.test"}}, "1": {}}|[{}, {}]
		POST /rpc 200|{"jsonrpc": "2.0", "id": 1, "method": "list"}
		SEND {"type": "invited", "email": "kim@example.test"}
		PUT http://bucket.test/a 200|kim@example.test`
	claims := effect.Claims{Route: "/", Writes: []effect.Write{
		{Method: "POST", Path: "/trpc/member.add,invite.send", Outcome: "2xx", Values: []effect.Value{{Field: "0.json.email", Value: "kim@example.test"}}},
		{Method: "POST", Path: "/rpc", Outcome: "2xx"},
	}}.Upgrade()
	for name, c := range map[string]change{
		"nothing":         then(passes),
		"a renamed field": then(passes, `{"email"`, `{"address"`),
		"a lost value":    then(v.LostValue, `{"email": "kim@example.test"}}`, `{"email": ""}}`),
		"a refused call":  then(v.Refused, "[{}, {}]", `[{}, {"error": {"message": "no"}}]`),
		"a new request":   then(v.New, "click", "click\nDELETE /members/3 204"),
	} {
		if got := differences(effect.Check(claims, play(c.applied(t, script)))); got != string(c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAWriteElsewhereIsNamed(t *testing.T) {
	claims, unchecked := effect.Record(play("click\nPOST https://pay.test/charge 200"))
	if !claims.Unchecked() || !slices.Equal(unchecked, []string{"pay.test"}) {
		t.Errorf("got %v and %v", claims, unchecked)
	}
}

func TestPattern(t *testing.T) {
	got := effect.Pattern("/api/v2/oauth2/81/xKfJsLqP/blue-mug/given/shop.v1.Cart/AddItemToMyCart", []string{"given"})
	if got != "/api/v2/oauth2/*/*/blue-mug/*/shop.v1.Cart/AddItemToMyCart" {
		t.Errorf("got %s", got)
	}
}

func TestOrderDoesNotMatterButEveryWriteDoes(t *testing.T) {
	write := rapid.SampledFrom([]string{"POST /a 200", "POST /a 200|n=Ada", "POST /a 200|n=Ada&m=Byron", "PUT /a/1 200", "POST /a 422"})
	run := func(writes []string) effect.Sample {
		return play("type n=Ada\ntype m=Byron\nclick\n" + strings.Join(writes, "\n"))
	}
	rapid.Check(t, func(t *rapid.T) {
		writes := rapid.SliceOfN(write, 1, 6).Draw(t, "writes")
		claims, _ := effect.Record(run(writes))
		shuffled := rapid.Permutation(writes).Draw(t, "order")
		for i, seen := range [][]string{shuffled, shuffled[1:], append(slices.Clone(shuffled), writes[0])} {
			if got := effect.Check(claims, run(seen)); slices.ContainsFunc(got, v.Effect.Wrong) != (i > 0) {
				t.Fatalf("%q: %+v", seen, got)
			}
		}
	})
}

func FuzzARunMeetsItsOwnClaims(f *testing.F) {
	f.Add(`[{"id": 1, "name": "Mug"}]`, `{"items": [{"id": 1, "n": "Ada"}]}`, "- Mug, 3; Total: 4")
	f.Add(`{"7": {"name": "Mug"}}`, "a%5B7%5D=Ada&b=1", "! Error; [a=1 invalid]")
	f.Add(`["Mug", "Cup"]`, `["Cup", "Ada", []]`, "# Done; - Mug")
	f.Fuzz(func(t *testing.T, loaded, body, page string) {
		if strings.ContainsAny(loaded+body+page, "\n") {
			t.Skip()
		}
		sample := play("GET /a 200||" + loaded + "\npage /: - Mug, 2; Total: 3\ntype n=Ada\npress Mug|id=7\nPUT /a 200|" + body + "\npage /:" + page)
		claims, _ := effect.Record(sample)
		if got := differences(effect.Check(claims, sample)); got != "" {
			t.Errorf("%s: %+v", got, claims)
		}
	})
}
