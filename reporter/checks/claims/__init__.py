"""What was said of the work, against what happened. It is judged in four steps:

1. Runs: what ran, and how it ended (`checks.runs`).
2. The code that each saw: its drift until the claim was made (`checks.runs.drift`).
3. Texts: who said what, and when (`texts`).
4. The match: which run a claim speaks of (`meaning`), and whether that run bears it out (`match`).

`judged` puts them together, and keeps the claims that still count when the work ends. The other modules give findings.

Invariant: an error needs a last word that asserts a pass, and a run of the session's own code that shows otherwise.
"""
