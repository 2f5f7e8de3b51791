package effect_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/e2e/internal/effect"
	v "github.com/pillion-dev/pillion/internal/steps/verdict"
)

const leaveRequest = `
	page /: - Dentist, Approved; - Flu, Refused
	type note=Family visit
	click
	POST /leave 200|note=Family+visit
	page /: - Dentist, Approved; - Flu, Refused; - Family visit, Awaiting approval`

func TestANewRowDoesNotTakeTheStateOfOthers(t *testing.T) {
	tryWith(t, 2, leaveRequest, map[string]change{
		"other words":      then(passes, "Awaiting approval", "Pending"),
		"other rows":       then(passes, "Flu", "Cold", "Awaiting approval", "Approved"),
		"approved at once": then(v.PageDiffers, "Awaiting approval", "Approved"),
		"refused at once":  then(v.PageDiffers, "Awaiting approval", "Refused"),
	})
}

func TestAStateThatDiffersBetweenSamplesIsNotClaimed(t *testing.T) {
	first, _ := effect.Record(play(leaveRequest))
	confirmed, _ := effect.Confirm(first, play(strings.Replace(leaveRequest, "Awaiting approval", "Queued", 1)))
	isOwnState := func(p effect.PageClaim) bool { return p.InsteadOf != nil }
	if !slices.ContainsFunc(first.Page, isOwnState) || slices.ContainsFunc(confirmed.Page, isOwnState) {
		t.Errorf("first %+v, confirmed %+v", first.Page, confirmed.Page)
	}
}

func TestOtherRowsKeepTheirOrder(t *testing.T) {
	const after = "- Tin Roof; - Paper Kites; - Last Orders; - Night Bus"
	tryWith(t, 2, "page /: - Tin Roof; - Paper Kites; - Night Bus\ntype song=Last Orders\nclick\nPOST /songs 201|song=Last+Orders\npage /: "+after, map[string]change{
		"the new row goes first":  then(passes, after, "- Last Orders; - Tin Roof; - Paper Kites; - Night Bus"),
		"another order all along": then(passes, "- Tin Roof; - Paper Kites", "- Paper Kites; - Tin Roof"),
		"the save sorts them":     then(v.PageDiffers, after, "- Last Orders; - Night Bus; - Paper Kites; - Tin Roof"),
	})
}

func TestARowThatASearchFindsTooStaysInItsList(t *testing.T) {
	const after = "# Expected; - Anil Raman; # Inside; - Priya Raman"
	tryWith(t, 2, `
		page /: # Expected; - Anil Raman; - Priya Raman; # Inside; - Dev Kapoor
		type find=Raman
		press Priya Raman|data-id=7
		POST /guests/7/in 200
		page /: `+after+"; - Dev Kapoor", map[string]change{
		"other headings": then(passes, "Inside", "Here"),
		"it goes along":  then(v.PageDiffers, after, "# Expected; # Inside; - Anil Raman; - Priya Raman"),
	})
}

func TestARowWithWhatWasTypedComesOnceWhateverTheData(t *testing.T) {
	try(t, "page /: - Goal in 12\ntype who=Priya\nclick\nPOST /subs 201|who=Priya\npage /: - Goal in 12; - Priya is on; - Change for Priya", map[string]change{
		"twice": then(v.PageDiffers, "in 12", "in 30", "- Change for Priya", "- Change for Priya; - Change for Priya"),
	})
}

func TestASlotThatIsBookedIsNoLongerOffered(t *testing.T) {
	tryWith(t, 2, "page /: - 17:00, >Book; - 18:00, >Book\nbutton Book\nPOST /slots 201\npage /: - 17:00, >Book; - 18:00, Yours", map[string]change{
		"other words": then(passes, "Yours", "Mine"),
		"it still is": then(v.PageDiffers, "Yours", ">Book"),
	})
}

func TestAnotherRowDoesNotBecomeTheStepsOwn(t *testing.T) {
	const after = "# Here; - Tobi; # Gone; - Amara, By Grace Bello"
	tryWith(t, 2, `
		page /: # Here; - Amara; - Tobi; # Gone
		press Amara|data-id=7
		type by=Grace Bello
		POST /children/7 200|by=Grace+Bello
		page /: `+after, map[string]change{
		"it goes too": then(v.PageDiffers, after, "# Here; # Gone; - Amara, By Grace Bello; - Tobi, >Undo, With Grace Bello"),
	})
}

func TestASmallNumberComesToOneRow(t *testing.T) {
	tryWith(t, 2, `
		page /: - Ferns, 5 min; - Tomatoes, 10 min; - Herbs, 8 min
		type minutes=25
		press Tomatoes, 10 min|data-id=7
		PUT /zones/7 200|minutes=25
		page /: - Ferns, 5 min; - Tomatoes, 25 min; - Herbs, 8 min`, map[string]change{
		"another row had it": then(passes, "Herbs, 8", "Herbs, 25"),
		"it is not shown":    then(v.PageDiffers, "Tomatoes, 25 min", "Tomatoes, 10 min"),
		"every row gets it":  then(v.PageDiffers, "5 min; - Tomatoes, 25 min; - Herbs, 8", "25 min; - Tomatoes, 25 min; - Herbs, 25"),
	})
}

func TestMinutesThatCountAreNotWhatWasTyped(t *testing.T) {
	try(t, "page /: - Tea\ntype minutes=25\nclick\nPOST /timers 201|minutes=25\npage /: - Tea, 25 min left", map[string]change{
		"a minute later": then(passes, "25 min", "24 min"),
	})
}

func TestCardsWithHeadingsAreOneList(t *testing.T) {
	try(t, `
		page /: - # Ferns, Nobody; - # Herbs, Nobody
		type keeper=Ada Byron
		press Herbs, Nobody|data-id=7
		PUT /zones/7 200|keeper=Ada+Byron
		page /: - # Ferns, Nobody; - # Herbs, Ada Byron`, map[string]change{
		"every card gets it": then(v.PageDiffers, "Nobody; - # Herbs, Ada", "Ada Byron; - # Herbs, Ada"),
	})
}

func TestACardsOwnTitleIsNoList(t *testing.T) {
	try(t, `
		goal Add the word mesa, meaning table
		page /: # queijo; - cheese
		type front=table
		type back=mesa
		click
		POST /cards 201|front=table&back=mesa
		page /: # queijo; - cheese; # table; - mesa`, map[string]change{
		"the cards lose their headings": then(passes, "# queijo; - cheese; # table; - mesa", "- queijo, cheese; - table, mesa", "# queijo; - cheese", "- queijo, cheese"),
	})
}

func TestAWriteBringsNoOtherRows(t *testing.T) {
	tryWith(t, 2, "page /: # Chapters; - Intro; - Cables\ntype title=Questions\nclick\nPOST /chapters 201|title=Questions\npage /: # Chapters; - Intro; - Cables; - Questions", map[string]change{
		"a colleague's":       then(passes, "- Questions", "- Questions; - Outro"),
		"the filter is lost":  then(v.PageDiffers, "- Questions", "- Questions; - Volcanoes; - Glaciers"),
		"the page is doubled": then(v.PageDiffers, "# Chapters; - Intro; - Cables; - Questions", "# Chapters; # Chapters; - Intro; - Cables; - Questions"),
	})
}

func TestAnEditMakesNoSecondRecord(t *testing.T) {
	tryWith(t, 2, `
		page /: - Biscuit; - Rex
		press Biscuit|data-id=7
		POST /dogs/7/feed 200
		page /dogs/7: # All guests; - Rex Beagle; - Biscuit Spaniel`, map[string]change{
		"it does": then(v.PageDiffers, "- Biscuit Spaniel", "- Biscuit Spaniel; - Biscuit Spaniel"),
	})
}
