"""Ordered versions of what is made from the log. A release refuses a store with a higher one.

Raise one with any released change to what it names, in shape or in logic.
"""

FUNCTIONS = 2
"""Of `functions.sql`. Raising it makes the ledger's tables again."""
VIEWS = 2
"""Of `cotton_projections` and the folds that it uses. Raising it rebuilds the views."""
