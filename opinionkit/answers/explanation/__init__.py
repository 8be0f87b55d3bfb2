"""Why a sentence got its rating, and what a model learned."""
