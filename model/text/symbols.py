"""From tokens to the ids that a voice learned."""

from collections.abc import Sequence

# What a voice says for a symbol that its recordings never had.
STAND_INS = {
    "?": ".",
    "!": ".",
    ";": ",",
    ":": ",",
    ",": " ",
    "-": " ",
    "x": "k",
    "ʒ": "ʃ",
    "ʔ": "t",
    "r": "ɹ",
    "ɬ": "l",
}


class SymbolTable:
    def __init__(self, symbols: Sequence[str]) -> None:
        self._ids = {symbol: index for index, symbol in enumerate(symbols)}
        for symbol, stand_in in reversed(STAND_INS.items()):
            if stand_in in self._ids:
                self._ids.setdefault(symbol, self._ids[stand_in])

    def encode(self, tokens: str) -> list[int]:
        return [self._ids[token] for token in tokens if token in self._ids]

    def unknown(self, tokens: str) -> list[str]:
        return sorted(set(tokens) - self._ids.keys())
