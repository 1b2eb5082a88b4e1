"""BPE, WordPiece and Unigram, step by step."""
