"""What can be read from rated sentences, from one's explanation to a whole run's alerts."""
