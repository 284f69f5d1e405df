"""The simulated room and players, for the demo, the tests and the benchmarks."""
