"""What opinions are about: finding a run's themes, and the opinions that a question asks for."""
