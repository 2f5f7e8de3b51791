package service

import (
	"slices"

	"github.com/pillion-dev/pillion/loop"
)

// NoPicture is one grey pixel, for a computer call that must be answered with
// a picture although it was not run, or its screenshot has been forgotten.
var NoPicture = loop.PNG([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01\x00\x00\x00\x01\b\x00\x00\x00\x00:~\x9bU" +
	"\x00\x00\x00\nIDATx\x9cch\x00\x00\x00\x82\x00\x81w\xcdr\xb6\x00\x00\x00\x00IEND\xaeB`\x82"))

// What the adapters tell the model.
const (
	// GoOn ends a request whose last word would otherwise be the model's own.
	GoOn = "Go on."
	// EmptyTurn follows a reply with neither an answer nor a call.
	EmptyTurn = "Your last turn was empty. Go on, or give your final message if the task is done."
)

// PageTextInResults moves each message that quotes the page into the last computer result of
// its turn, where a model distrusts it. One that follows no such result stays where it is.
func PageTextInResults(history []loop.Item) []loop.Item {
	moved := make([]loop.Item, 0, len(history))
	holder := -1
	for _, item := range history {
		switch {
		case item.FromPage && holder >= 0:
			result := *moved[holder].Result
			result.Parts = slices.Concat(result.Parts, item.Parts)
			moved[holder].Result = &result
			continue
		case item.Result == nil && item.Parts == nil:
			holder = -1
		case item.Result != nil && item.Call.Kind == loop.Screen && item.Result.Status != loop.CallSkipped && item.Result.Tabs == nil:
			holder = len(moved) // the content of the other two is prescribed
		}
		moved = append(moved, item)
	}
	return moved
}
