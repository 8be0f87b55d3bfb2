"""Finding plugins: installed, in local files, or passed as objects."""
