"""Editor features, on text and offsets."""
