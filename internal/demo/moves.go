package demo

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/shop"
)

const (
	toTop = -5000 // pixels
	// iconInset is how far the middle of a date field's calendar icon is from the field's right edge.
	iconInset = 22
)

var errOutOfReach = errors.New("a control is covered or out of view")

// A page is one turn's look at the shop. Its first error sticks, so that a move reads as plain steps.
type page struct {
	date time.Time
	find func(browser.Query) ([]browser.Element, error)
	err  error
}

func (p *page) reply() fakemodel.Reply {
	move := p.next()
	switch {
	case errors.Is(p.err, browser.ErrStale):
		return fakemodel.Look()
	case errors.Is(p.err, errOutOfReach):
		return fakemodel.Act(fakemodel.Press("Escape"), actions.Action{Kind: actions.Scroll, At: &actions.Point{X: 1, Y: 1}, ScrollY: toTop})
	case p.err != nil:
		return fakemodel.GiveUp("The stand-in is lost: " + p.err.Error())
	}
	return move
}

func (p *page) next() fakemodel.Reply {
	switch {
	case p.has(button("OK")):
		return think("The browser asks me to confirm, and the total is the mug plus shipping.", p.click(button("OK")))
	case p.has(heading("Order confirmed")):
		return fakemodel.Say(fmt.Sprintf("Order %s is confirmed: one blue mug for %s, arriving at %s on %s.",
			p.get(testID("order-id")).Text, p.get(testID("total")).Text, address, p.date.Format("January 2")))
	case p.has(button("Sign in")):
		return think("The shop wants a sign-in. I only know the password's name, and Pillion fills in the value.",
			p.fill("Email", shop.Email), p.fill("Password", placeholder.Of(secretName)), p.click(button("Sign in")))
	case p.has(button("Place order")):
		return p.checkOut()
	case p.has(link("Go to checkout")):
		return act(p.click(link("Go to checkout")))
	case p.get(testID("cart-count")).Text != "0":
		return fakemodel.Comment("The mug is in the cart. On to the checkout.").And(act(p.click(link("Cart"))))
	case !p.has(field("Search")):
		return act(p.click(link("Shop")))
	case p.get(field("Search")).Value != "blue":
		return fakemodel.Comment("Signed in. I'll search for blue things.").And(act(p.fill("Search", "blue")))
	}
	return think("There are two blue mugs. The task rules out the XL, so I want the other one.",
		p.click(browser.Query{Text: "Add to cart", In: &browser.Query{Text: product}}))
}

func (p *page) checkOut() fakemodel.Reply {
	date, option := p.get(field("Delivery date")), browser.Query{Role: "option", Text: shipping}
	switch {
	case p.get(field("Address")).Value != address:
		return act(p.fill("Address", address))
	case p.has(option):
		return act(p.click(option))
	case p.get(field("Shipping")).Value != shipping:
		return think("Shipping is a native select. Its list will be in the screenshot, where I can click it.", p.click(field("Shipping")))
	case date.Value != p.date.Format(time.DateOnly):
		return p.pickDate(date)
	}
	return fakemodel.Comment("The form is complete.").And(act(p.click(button("Place order"))))
}

func (p *page) pickDate(date browser.Element) fakemodel.Reply {
	day := button(p.date.Format(longDate))
	switch {
	case p.has(day):
		return act(p.click(day))
	case p.has(button("Next month")):
		return act(p.click(button("Next month")))
	}
	icon := fakemodel.Click(date.Box.Max.X-iconInset, (date.Box.Min.Y+date.Box.Max.Y)/2)
	return think("The date has a picker too. I'll open it by its icon.", []actions.Action{icon})
}

func (p *page) click(query browser.Query) []actions.Action {
	element := p.get(query)
	if !element.Usable() {
		p.err = cmp.Or(p.err, errOutOfReach)
		return nil
	}
	return []actions.Action{fakemodel.Click(element.Point.X, element.Point.Y)}
}

func (p *page) fill(label, text string) []actions.Action {
	steps := p.click(field(label))
	if p.get(field(label)).Value != "" {
		steps = append(steps, fakemodel.Press("CTRL", "A"))
	}
	return append(steps, fakemodel.Type(text))
}

func (p *page) lookUp(query browser.Query) (element browser.Element, ok bool) {
	found, err := p.find(query)
	if p.err = cmp.Or(p.err, err); len(found) == 0 {
		return element, false
	}
	return found[0], true
}

func (p *page) has(query browser.Query) bool {
	_, ok := p.lookUp(query)
	return ok
}

func (p *page) get(query browser.Query) browser.Element {
	element, ok := p.lookUp(query)
	if !ok {
		p.err = cmp.Or(p.err, fmt.Errorf("the page has no %q", cmp.Or(query.Text, query.TestID)))
	}
	return element
}

func act(steps ...[]actions.Action) fakemodel.Reply { return fakemodel.Act(slices.Concat(steps...)...) }

func think(thought string, steps ...[]actions.Action) fakemodel.Reply {
	return fakemodel.Think(thought).And(act(steps...))
}

func button(name string) browser.Query  { return browser.Query{Role: "button", Text: name} }
func link(name string) browser.Query    { return browser.Query{Role: "link", Text: name} }
func heading(name string) browser.Query { return browser.Query{Role: "heading", Text: name} }
func field(label string) browser.Query  { return browser.Query{Field: true, Text: label} }
func testID(id string) browser.Query    { return browser.Query{TestID: id} }
