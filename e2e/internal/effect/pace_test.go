package effect_test

import (
	"testing"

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
	t.Run("an autosave of earlier work", func(t *testing.T) {
		const autosave = `~PUT /book 200|{"pages": [{"title": "Plans", "done": false}]}`
		try(t, `
			page /: - Plans
			press Plans
			`+autosave+`
			click`, map[string]change{"it is not due yet": then(passes, autosave, "")})
	})
}
