"""Trees over sentences and their correspondences."""
