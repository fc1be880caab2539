"""The model without a parser, which reads any language that the multilingual encoder knows.

Two small networks, the heads, work on the encoder's vector for each token. `spans` rates every
short span as a mention. `antecedents` draws up a shortlist for each mention, and rates that.
"""
