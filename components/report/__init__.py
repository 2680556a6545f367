"""Results to take away: the report, and the set of files around it. Nothing here imports Dash."""
