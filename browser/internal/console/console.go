// Package console puts console messages and uncaught exceptions into the page log.
package console

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/clip"
	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

var levels = map[runtime.ConsoleAPICalledType]string{
	"error": "error", "assert": "error", "warning": "warning", "info": "info", "log": "log", "debug": "debug",
}

// agentFrames are the lines of a stack that lie in the agent's hooks, which have no address and mean nothing to the page's author.
var agentFrames = regexp.MustCompile(`(?m)\n +at ([^(\n]*\()?<anonymous>:\d+:\d+\)?$`)

// Track logs what the tree's pages, frames and workers print and throw, from now on.
func Track(tree *targets.Tree, log *pagelog.Log) {
	appURL := func(url string) string { return clip.To(clip.Text, tree.AppURL(url)) }
	// A script that was stopped has left its work half done, just as one that threw.
	tree.Subscribe(targets.Hooks{Frozen: func() {
		log.Add(pagelog.Exception{Text: "A script froze the page, and Pillion stopped it."})
	}})
	tree.Subscribe(targets.Hooks{Attached: func(h *targets.Host) {
		if h.Hidden() {
			return
		}
		wire.On(h.Session, runtime.ConsoleAPICalled, func(e runtime.EventConsoleAPICalled) {
			if level := levels[e.Type]; level != "" {
				log.Add(pagelog.Console{
					Level: level, Text: clip.To(clip.Text, message(e.Args)),
					URL: appURL(scriptURL(e.StackTrace)), Source: h.SourceOfScript(e.ExecutionContextID),
				})
			}
		})
		wire.On(h.Session, runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) {
			details := e.ExceptionDetails
			log.Add(pagelog.Exception{
				Text: clip.To(clip.Text, agentFrames.ReplaceAllString(script.ExceptionText(details), "")),
				URL:  appURL(cmp.Or(scriptURL(details.StackTrace), details.URL)), Source: h.SourceOfScript(details.ExecutionContextID),
			})
		})
	}})
}

func scriptURL(stack *runtime.StackTrace) string {
	if stack == nil || len(stack.CallFrames) == 0 {
		return ""
	}
	return stack.CallFrames[0].URL
}

func message(args []*runtime.RemoteObject) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = script.ValueText(arg)
	}
	return strings.Join(words, " ")
}
