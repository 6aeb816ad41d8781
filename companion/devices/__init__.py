"""What is plugged into a running table: the choice of it, its wiring to the loop, and its health."""
