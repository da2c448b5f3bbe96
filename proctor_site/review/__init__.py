"""Writing the sheets on which people review answers."""
