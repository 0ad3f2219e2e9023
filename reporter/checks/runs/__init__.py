"""What ran, and on which code. Each step reads only those before it.

1. `runs`: every run of a check, and how it ended.
2. `scopes`: what each took in.
3. `other_code`: those that saw something else than the work, such as a stash or another checkout.
4. `code_changes`: the edits that came between the rest.
5. `mending`: which later run put each failure right.
6. `history`: what they had shown at any point. Statements are held against this.
7. `standing`: what they show at the end, for the outcome and the report.

`format1` guesses, from their text, the facts that the commands of older bundles lack.
"""
