"""What is this spectrum? Class models, a library of them, and its verdicts on unknowns.

training → model → library, which validates itself → verdicts → explanation.
"""
