package loop

import (
	"encoding/json"
	"fmt"
	"slices"
)

const checkpointVersion = 1

// state is all that a checkpoint holds.
type state struct {
	Version int    `json:"version"`
	Model   string `json:"model"`
	// Turn counts the turns of all tasks.
	Turn    int    `json:"turn"`
	History []Item `json:"history"`
	// Sent is how much of History the model has seen, and Cursor the service's name for that.
	Sent   int    `json:"sent"`
	Cursor string `json:"cursor,omitempty"`
	// Open holds the calls of the present turn, and Outbox the messages that will follow their results.
	Open   []slot `json:"open,omitempty"`
	Outbox []Item `json:"outbox,omitempty"`
	// Obliged is set until a permitted call of the present task has run.
	Obliged bool  `json:"obliged,omitempty"`
	Spent   spent `json:"spent"`
	// URL is the last one that the model was told of.
	URL string `json:"url,omitempty"`
	// Done is the result of a task with which there is no going on.
	Done *Result `json:"done,omitempty"`

	restored bool
}

// Restore returns the conversation that saved a checkpoint. Its next Run tells
// the model of the interruption. A call that had finished keeps its result,
// and one that may have begun is reported as unknown; neither is run again.
// Of the others, actions are dropped, since they were planned on a screen that
// is gone, and tool calls go on where they were.
func Restore(agent Agent, env Env, checkpoint []byte) (*Conversation, error) {
	c, err := New(agent, env)
	if err != nil {
		return nil, err
	}
	var saved state
	err = json.Unmarshal(checkpoint, &saved)
	switch {
	case saved.Version > checkpointVersion:
		return nil, fmt.Errorf("the checkpoint is of version %d, and this Pillion reads up to %d: use a newer one", saved.Version, checkpointVersion)
	case err != nil:
		return nil, fmt.Errorf("the checkpoint is damaged: %w", err)
	case saved.Version < 1 || saved.Sent < 0 || saved.Sent > len(saved.History) || slices.ContainsFunc(saved.History, orphan):
		return nil, fmt.Errorf("the checkpoint is damaged: it is not one of version %d", checkpointVersion)
	case saved.Model != c.Model:
		return nil, fmt.Errorf("the conversation was held with %s and cannot go on with %s", saved.Model, c.Model)
	}
	c.state, c.restored = saved, true
	return c, nil
}

func orphan(item Item) bool { return item.Result != nil && item.Call == nil }

// reopen settles what an interruption left open.
func (c *Conversation) reopen() {
	if !c.restored {
		return
	}
	c.restored = false
	for s := range c.pending {
		if s.Started {
			c.refuse(s, CallUnknown, outcomeUnknown)
		}
	}
	c.dropActions("Not executed: the run was interrupted, and the screen has changed since.")
	c.URL = ""
	if c.env.Computer != nil {
		c.note(resumed + " " + reopened)
	} else {
		c.note(resumed)
	}
}

// save leaves out screenshots, which a restored run takes anew, and the
// pictures and files from tools that the model has already seen.
func (c *Conversation) save() error {
	if c.env.Store == nil {
		return c.fault
	}
	saved := c.state
	saved.History, saved.Open = slices.Clone(c.History), slices.Clone(c.Open)
	for i, item := range saved.History {
		if i < c.Sent || item.Call != nil && item.Call.Kind == Screen {
			saved.History[i] = item.withoutMedia()
		}
	}
	for i, s := range saved.Open {
		saved.Open[i].Call = *c.redactCall(s.Call)
		if s.Call.Kind == Screen {
			saved.Open[i].Result = s.Result.withoutMedia()
		}
	}
	data, err := json.Marshal(saved)
	if err == nil {
		err = c.env.Store.Save(data)
	}
	if err != nil {
		return fmt.Errorf("saving the conversation: %w", err)
	}
	return c.fault
}
