"""Facts about a whole vocabulary: merges, scripts, categories, presets and subsets."""
