"""The sections of `./run bench`. Each has a `measure`, which takes the bench and reports to it."""
