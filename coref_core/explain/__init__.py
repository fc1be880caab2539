"""What a run decided, why, and what else it could have done.

`violations` are forbidden pairs that the links join, and `conflicts` groups them by their cause.
`repairs` lists other ways to mend one, and `program` writes it as an integer program. `why` tells
of one pair, and `what_if` reverses it. `result` is all this as the public API shows it.
"""
