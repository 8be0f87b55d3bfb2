"""What is new or rising in the latest reviews."""
