package prepare

import (
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// admitLockStep refuses what has no meaning on a synchronous network.
func admitLockStep(in *instance.Instance) {
	network := in.Assumptions.Network
	if !network.Synchronous {
		return
	}
	var nowhere system.Position
	if daemon := in.Assumptions.Daemon; daemon != "synchronous" {
		emit.Refuse(nowhere, "a synchronous network moves all processes in each step, so it cannot have the "+
			`%s daemon; leave the daemon out, or assume "network fifo"`, daemon)
	}
	if network.Duplicating {
		emit.Refuse(nowhere, "a synchronous network delivers a message once, in the next round, so it cannot be "+
			`duplicating; leave that out, or assume "network fifo, duplicating"`)
	}
	if !in.LockStep() {
		return
	}
	for _, decl := range in.Spec.Processes {
		walk.Stmts(walk.HandlerCode(decl), func(s *typed.Stmt) {
			// The scheduler picks the moves of a step before any draw, and here the action would depend on one.
			if s.Op == typed.Random {
				emit.Refuse(s.At, "on a synchronous network a handler cannot draw with random; "+
					"keep what it received in a variable, and draw in the action")
			}
		})
	}
	for _, atom := range in.Atoms {
		if len(atom.Asks) > 0 {
			emit.Refuse(atom.Body.At, "on a synchronous network, what is enabled depends on the receives of the "+
				"round, so enabled cannot be used; write out the guard")
		}
	}
	for _, p := range in.Properties {
		if p.Cost != nil && p.Cost.Counter == system.Time {
			emit.Refuse(p.At, "the counter time is for messages with delays; on a synchronous network count rounds")
		}
	}
}
