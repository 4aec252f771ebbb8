"""The engines that run a voice: token ids in, samples out."""
