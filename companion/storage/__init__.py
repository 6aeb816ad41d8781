"""The store of all that users keep, and the files that they bring."""
