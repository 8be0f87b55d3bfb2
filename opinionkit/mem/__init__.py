"""The Multi-Experts Model of section 4, which knows plugins only by their interfaces."""
