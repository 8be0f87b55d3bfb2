"""What the opinions are about."""
