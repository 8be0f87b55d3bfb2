"""What can be read from rated sentences: explanations, aspects, summaries, trends and tags."""
