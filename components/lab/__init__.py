"""Lab: a class's room, for its instructor and its members, and the way in for everyone else."""

from components.lab import answers, blinding, overview, projector

PAGES = (overview.PAGE, projector.PAGE, blinding.PAGE, answers.PAGE)
