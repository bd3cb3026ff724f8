"""What a referee has to trust. Read it in this order:

    check_layers.py  the rules, a plan's replay, and `layers` evidence; it runs on its own
    check_lrat.py    an LRAT proof; it runs on its own too
    claim.py, certificate.py   reading a certificate
    evidence.py      each kind of evidence, and the formula that a proof must refute
    judgement.py, verdict.py   from a certificate to a verdict, its words and its exit code
    index.py, inventory.py     a bundle's index, and everything else in the folder
    standalone.py    the command line of check.py

A bundle's check.py is those files, pasted together with the frozen encodings and the puzzle's
data, which are listed in `bundles/companions.py`. So they import only the standard library and
each other. `check_drat.py` and `drat_steps.py` need the library dratify: only `verify` has them.
"""
