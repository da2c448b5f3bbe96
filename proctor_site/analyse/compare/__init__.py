"""Two runs side by side, and a series over time."""
