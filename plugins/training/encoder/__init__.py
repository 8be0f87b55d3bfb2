"""Training the networks of the `encoder` expert."""
