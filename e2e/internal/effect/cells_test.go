package effect_test

import (
	"testing"

	v "github.com/pillion-dev/pillion/internal/steps/verdict"
)

func TestNoCellIsWiped(t *testing.T) {
	const after = "- Orchard End, 555 0101 under Phone, K-214 under Key; - Long Acre, 555 0102 under Phone, K-101 under Key"
	tryWith(t, 2, `
		page /: - Orchard End, 555 0101 under Phone; - Long Acre, 555 0102 under Phone, K-101 under Key
		type key=K-214
		press Orchard End|data-id=7
		PUT /plots/7 200|key=K-214
		page /: `+after, map[string]change{
		"other headings": then(passes, "Phone", "Number"),
		"in its own row": then(v.PageDiffers, "555 0101 under Phone, K-214", "K-214"),
		"in another row": then(v.PageDiffers, after, "- Orchard End, 555 0101 under Phone, K-214 under Key; - Long Acre, 555 0102 under Phone"),
	})
}

func TestAValueComesToItsRowOnce(t *testing.T) {
	try(t, `
		page /: - Stairs, Dara; - Harbour, Jonas
		type actor=Imogen Clarke
		press Stairs|data-id=7
		POST /scenes/7/cast 200|actor=Imogen+Clarke
		page /: - Stairs, Dara, Imogen Clarke; - Harbour, Jonas`, map[string]change{
		"with a remark": then(passes, "Dara, Imogen Clarke", "Dara, Imogen Clarke, Imogen Clarke is new"),
		"twice":         then(v.PageDiffers, "Dara, Imogen Clarke", "Dara, Imogen Clarke, Imogen Clarke"),
	})
}
