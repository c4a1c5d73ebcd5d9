"""What a title says: its words, its codes, its measures, and what it is for."""
