"""The cases that docs/quality.md scores, read from clones of the public sets as they are."""
