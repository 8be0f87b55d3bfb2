"""What one cell or field says: a rating, a polarity or a date."""
