"""The mathematics of the Multi-Experts Model: arrays in, arrays out."""
