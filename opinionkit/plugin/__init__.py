"""What a plugin implements, how it is found, and how it is called."""
