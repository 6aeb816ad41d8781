"""The journal, and the files that users bring."""
