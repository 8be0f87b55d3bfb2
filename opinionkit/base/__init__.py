"""What every layer needs: errors, the rating scale, progress, the cache, folders and workers."""
