"""Compiling what the weighing decided on the sample, and checking the result against it."""
