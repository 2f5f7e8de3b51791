package effect_test

import (
	"testing"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	v "github.com/pillion-dev/pillion/internal/steps/verdict"
)

func TestWhatDependsOnThePaceIsNotRequired(t *testing.T) {
	t.Run("messages that have the row only in their socket's address", func(t *testing.T) {
		const status = `SEND {"ask": "status"}`
		try(t, `
			page /: - Plans
			press Plans|data-id=7a41c2
			POST /rooms/7a41c2/open 200
			socket /rooms/7a41c2
			`+status+"\n"+status, map[string]change{
			"fewer":      then(passes, status+"\n", ""),
			"more":       then(passes, status+"\n", status+"\n"+status+"\n"),
			"not opened": then(v.Missing, "POST /rooms/7a41c2/open 200", ""),
		})
	})
	t.Run("a layout that a timer stores", func(t *testing.T) {
		const first, last = `^PUT /layout 204|{"launcher": {"open": true}}`, `^PUT /layout 204|{"editor": {"open": true}}`
		try(t, "click\n"+first+"\n"+last, map[string]change{
			"once":        then(passes, first, ""),
			"three times": then(passes, first, first+"\n"+first),
			"never":       then(v.Missing, first, "", last, ""),
		})
	})
	t.Run("a write that came after its action was over", func(t *testing.T) {
		try(t, "click\nPOST /books 201\n~POST /kernels 201", map[string]change{
			"it is part of the action": then(passes, "~POST", "POST"),
			"another is":               then(v.New, "~POST /kernels", "POST /mail"),
		})
	})
	t.Run("but a late write hides no double", func(t *testing.T) {
		const add = `POST /books/7 201|{"title": "Plans"}`
		try(t, "type title=Plans\nclick\n"+add+"\n~POST /books/8 201", map[string]change{"twice": then(v.Doubled, add, add+"\n"+add)})
	})
	t.Run("a list that was loaded before the page's own last write", func(t *testing.T) {
		const note = `{"title": "Plans", "owner": "Ada Byron", "colour": "green", "shelf": "upper"`
		try(t, "GET /notes 200||["+note+"}]\nPUT /notes/plans 200|"+note+"}\ntype body=Two rooms\nclick\nPUT /notes/plans 204|"+note+`, "body": "Two rooms"}`,
			map[string]change{
				"it is out of date": then(passes, `[{"title": "Plans"`, `[{"title": "Draft"`),
				"a field is spoilt": then(v.LostValue, `"upper", "body"`, `"lower", "body"`),
			})
	})
	t.Run("a bar that has room for fewer items once a form is posted", func(t *testing.T) {
		try(t, `
			page /: - Code; - Wiki; - Activity
			click
			POST /labels 200|||Type: Document
			page /: - Code; - Wiki; Saved`, map[string]change{"it has room for all": then(passes, "Saved", "- Activity; Saved")})
	})
	t.Run("the time in an address", func(t *testing.T) {
		try(t, "click\n"+`POST /books?1798582242192 201|{"kind": "blank"}`, map[string]change{"later": then(passes, "242192", "299999")})
	})
}

func TestAnAutosaveIsRequiredUnlessEarlierTypingWaitedForIt(t *testing.T) {
	const step = "type body=Second page\n" + `~PUT /book 200|{"title": "First draft", "body": "Second page"}`
	for before, optional := range map[string]bool{"": true, `POST /books 201|{"title": "First draft"}`: false} {
		sample := play(before + "\n" + step)
		sample.Earlier.Inputs = []effect.Input{{Text: "First draft"}}
		if claims, _ := effect.Record(sample); len(claims.Writes) != 1 || claims.Writes[0].Optional != optional {
			t.Errorf("after %q the writes are %+v", before, claims.Writes)
		}
	}
}

func TestAHeartbeatHidesNoWriteToTheSameAddress(t *testing.T) {
	const submit = "POST /ajax.php 200|action=submit"
	try(t, "click\n"+submit+"\n~POST /ajax.php 200|action=heartbeat", map[string]change{
		"no heartbeat": then(passes, "~POST /ajax.php 200|action=heartbeat", ""),
		"no write":     then(v.Missing, submit, ""),
	})
}

func TestAWriteIsWithheldWhateverItsUniqueValue(t *testing.T) {
	first, second := play("POST /repos/mugs-aeiouaeiou/labels 200"), play("POST /repos/mugs-uoieauoiea/labels 200")
	first.Calls[0].AnsweredBy = browser.ByServer
	writes := effect.ListWithholdable(first.Calls, first.Rules, effect.Memory{}, []string{"aeiouaeiou"})
	if len(writes) != 1 || !writes[0].Fits(second.Calls[0]) {
		t.Errorf("the writes are %+v", writes)
	}
}
