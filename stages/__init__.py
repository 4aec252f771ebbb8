"""Files in, files out: one module for each DVC stage, and the contracts between them."""
