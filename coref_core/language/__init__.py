"""What the words and their syntax say, before any model of coreference is asked."""
