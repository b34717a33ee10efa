package lower

import "github.com/mc/mc/model/lang/internal/layout"

// addGarbage forks the start for each sequence of arbitrary messages that the links may begin with.
// They are of the types that the sender's code sends on that link.
func (l *links) addGarbage() {
	for _, link := range l.layout.Links {
		most := l.layout.GarbageTo(link.From, link.To)
		if most == 0 {
			continue
		}
		k := link.Ref(l.Emitter)
		l.If(l.Not(l.health.gone(link.To)), func() {
			count := l.Pick(l.Int(most + 1))
			for i := range most {
				l.If(l.Lt(l.Int(i), count), func() { l.addAnyMessage(k) })
			}
		})
	}
}

func (l *links) addAnyMessage(k layout.LinkRef) {
	picked := l.Pick(l.Int(len(k.Messages)))
	for which, decl := range k.Messages {
		l.If(l.Is(picked, which), func() {
			message := l.pickMessage(decl, "a link may start with")
			l.push(k, k.Place(layout.Row), k.Slot.Pack(l.Emitter, which, message))
		})
	}
}
