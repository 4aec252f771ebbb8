"""What the networks are made of. Tensors are [B, T, C], so nearly all the work is matrix products."""
