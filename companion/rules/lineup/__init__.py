"""Who is in the fight, and how one fight follows another."""
