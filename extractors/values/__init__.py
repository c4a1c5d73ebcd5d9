"""Text to typed values: numbers, money, dates and stock."""
