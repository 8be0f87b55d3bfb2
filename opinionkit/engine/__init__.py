"""Fitting and predicting: the experts are asked here, and their evidence goes to `mem`."""
