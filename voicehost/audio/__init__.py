"""Audio devices: their streams, their clock, echo cancelling and recovery from faults."""

# Nothing is imported here: the stream processes load this package and must stay small.
