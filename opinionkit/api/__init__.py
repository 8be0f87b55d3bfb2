"""`fit`, `Model` and `Run`: thin, and joining the layers below."""
