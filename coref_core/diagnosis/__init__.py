"""What a response gets wrong, what that costs, and which stage of our own pipeline did it."""
