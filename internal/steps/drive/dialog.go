package drive

import (
	"context"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// DialogMessage is the part of a drawn dialog that holds the page's words.
var DialogMessage = browser.Query{CSS: "[role=dialog] > p.message"}

// MessageOf returns the words of the open dialog, given what [DialogMessage] found.
func MessageOf(found []browser.Element) string {
	if len(found) == 0 || !found[0].Popup {
		return ""
	}
	return found[0].Text
}

func (d Driver) answer(ctx context.Context, args spec.Dialog) error {
	buttons := d.Search(spec.Target{CSS: "[role=dialog] .buttons > button:first-child"}).inPopup()
	if strings.EqualFold(args.Answer, "accept") {
		buttons = d.Search(spec.Target{CSS: "[role=dialog] .buttons > button:last-child"}).inPopup()
	}
	buttons.Name = "an alert, confirm or prompt"
	buttons.whyAbsent = func(context.Context) string {
		return "this step is for the browser's own dialogs: in one that the page draws, click its button"
	}
	button, err := d.Await(ctx, buttons)
	if err != nil {
		return err
	}
	found, err := d.Page.Find(ctx, DialogMessage)
	if err != nil {
		return err
	}
	if err := d.checkSays(MessageOf(found), args); err != nil {
		return err
	}
	if args.Reply != nil {
		field := d.SearchField(spec.Target{Role: "textbox"}).inPopup()
		field.Name = "the field of a prompt"
		if err := d.Fill(ctx, field, *args.Reply); err != nil {
			return err
		}
	}
	return d.Page.Act(ctx, page.Click(*button.Point))
}

func (d Driver) checkSays(message string, args spec.Dialog) error {
	says := d.Scope.Reveal(args.Says)
	within := words.Contains(message, says)
	if says == "" || words.HasPhrase(message, says) || within && args.Partial != nil && *args.Partial {
		return nil
	}
	err := verdict.Errorf("the dialog says something else, and was not answered").Versus(args.Says, message).
		WithHint("if its words have changed on purpose, change says")
	if within {
		err.Hint = "that is only part of a longer word or number: write it in full, or add partial: true"
	}
	return err
}
