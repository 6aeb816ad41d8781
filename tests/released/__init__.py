"""What the first release answers through everything in docs/interfaces.md. Later releases may only add to it."""
