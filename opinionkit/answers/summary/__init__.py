"""What is praised and what is criticised."""
