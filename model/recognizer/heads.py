"""From the decoder's outputs [B, D, C] to a word. Word 0 is the empty one, which stands for no speech."""

import itertools

import torch
from torch import Tensor, nn
from torch.nn import functional

SMOOTHING = 0.05


class WordHead(nn.Module):
    """One class for each word, under cross-entropy."""

    def __init__(self, width: int, words: list[str]) -> None:
        super().__init__()
        self.to_words = nn.Linear(width, len(words))

    def forward(self, outputs: Tensor) -> Tensor:
        """Log-probabilities [B, W]."""
        return self.to_words(outputs.mean(1)).log_softmax(1)

    def losses(self, outputs: Tensor, labels: Tensor) -> Tensor:
        return functional.cross_entropy(self(outputs), labels, reduction="none", label_smoothing=SMOOTHING)


class SpellingHead(nn.Module):
    """Characters under CTC. Each decoder step fills a few slots, so that the longest word fits with room to spare."""

    spellings: Tensor
    lengths: Tensor

    def __init__(self, width: int, words: list[str], steps: int) -> None:
        super().__init__()
        self.alphabet = ["", *sorted(set("".join(words)))]  # the blank first
        longest = max(map(len, words))
        self.to_characters = nn.Linear(width, -(-2 * longest // steps) * len(self.alphabet))
        spellings = [[*map(self.alphabet.index, word), *[0] * (longest - len(word))] for word in words]
        self.register_buffer("spellings", torch.tensor(spellings), persistent=False)
        self.register_buffer("lengths", torch.tensor([len(word) for word in words]), persistent=False)

    def characters(self, outputs: Tensor) -> Tensor:
        """Log-probabilities [B, slots, alphabet]."""
        return self.to_characters(outputs).view(len(outputs), -1, len(self.alphabet)).log_softmax(2)

    def forward(self, outputs: Tensor) -> Tensor:
        """Log-probabilities [B, W], each summed over all paths that spell its word. Other spellings get the rest."""
        characters = self.characters(outputs)
        words = torch.arange(len(self.spellings), device=outputs.device)
        return -torch.stack([self._costs(characters, word.expand(len(outputs))) for word in words], 1)

    def losses(self, outputs: Tensor, labels: Tensor) -> Tensor:
        return self._costs(self.characters(outputs), labels)

    def spell(self, outputs: Tensor) -> list[str]:
        """The likeliest path, with no word list: repeats merge, and blanks drop out."""
        paths = self.characters(outputs).argmax(2).tolist()
        return ["".join(self.alphabet[index] for index, _ in itertools.groupby(path)) for path in paths]

    def _costs(self, characters: Tensor, labels: Tensor) -> Tensor:
        slots = [characters.shape[1]] * len(labels)
        return functional.ctc_loss(
            characters.transpose(0, 1), self.spellings[labels], torch.tensor(slots), self.lengths[labels], 0, "none"
        )
