package session

import (
	"cmp"

	"github.com/pillion-dev/pillion/loop"
)

// AtMostTurns is a [Task]'s Adjust for a client, who may lower the limit on turns but not raise it.
func AtMostTurns(turns int) func(*loop.Agent) {
	return func(agent *loop.Agent) {
		if turns > 0 {
			agent.Limits.Turns = min(turns, cmp.Or(agent.Limits.Turns, turns))
		}
	}
}
