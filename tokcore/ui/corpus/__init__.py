"""The Corpus page, and the corpus upload that other pages share."""
