"""From a source to a folder of recordings and their transcripts."""
