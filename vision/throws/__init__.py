"""Follows dice from frame to frame, and tells of each throw once it has come to rest."""
