"""Speed and memory, measured from outside on the real command and server. `python -m benchmarks --help`."""
