"""What ran, and on which code. Each step reads only those before it.

1. `runs`: every run of a check, how it ended, and its snapshot if it has one.
2. `scopes`: what each took in, and `reach`: which packages that is.
3. `other_code`: those that saw something else than the work, such as a stash or an edit that was `taken_back`.
4. `code_changes`: what the sessions changed between the rest.
5. `drift`: how the code that a run saw differs from later code.
6. `mending`: which later run put each failure right.
7. `history`: what they had shown at any point. Claims are held against this.
8. `standing`: what they show of the code that is judged.
9. `rows` and `left_failing`: how each check was left, by its own runs and by its `stand_ins`.
"""
