// A register, as its clients should see it.
object Register {
    var value: int = 0
    op read(): int { return value }
    op write(v: int) { value = v }
}

linearizable atomic: Register
