"""Synthetic hospital admissions with planted faults, and the right answer for each line.

Nothing here imports `lastro`: an answer comes from how the line was made, never from the rules that it measures.
"""
