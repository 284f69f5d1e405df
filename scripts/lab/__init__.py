"""The one corpus reader, mixer and synthesiser that the benchmarks and the training share."""
