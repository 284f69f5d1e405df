"""Synthetic players, who follow the game by its events and answer out loud."""

from random import Random
from typing import Any

from voicehost.dialogue.understanding import Command, phrasebook

AGREE_ON_SHEEP, AGREE_ON_LIGHTNING = 0.7, 0.93
_RULINGS = {"counts": ("counts", "matched"), "doesnt_count": ("doesnt_count", "missed")}

# Who says what.
Lines = list[tuple[str, str]]


class Players:
    """Decides what is said. `reply` gives the words for the latest `listen` event.

    A subclass can replace `think` and `banks`.
    """

    def __init__(self, lang: str, rng: Random) -> None:
        self._phrases, self._rng = phrasebook(lang), rng
        self._theme: dict[str, Any] = {}
        self._said: dict[str, str] = {}
        self._matches_this_turn = 0
        self._chain_agreed = True
        # The host's last line, and what they last asked of it.
        self._line, self._meant = "", ""
        self.listen: dict[str, Any] | None = None
        self.winners: list[str] | None = None

    def follow(self, event: dict[str, Any]) -> None:
        match event["event"]:
            case "theme":
                self._theme, self._said = event, {}
                self._chain_agreed = self._chain_agreed or event.get("step", 1) == 1
            case "verdict" if event["verdict"] != "same":
                self._matches_this_turn = 0
            case "say":
                self._line = event["text"]
            case "listen":
                self.listen = event
            case "game_over":
                self.winners = event["winners"]

    def reply(self, attempt: int = 0) -> Lines:
        """Like people, they reword a command that the host did not catch."""
        assert self.listen is not None
        purpose, speakers = self.listen["for"], self.listen["players"] or [""]
        if purpose == "chorus":
            self._said = self._said or self.think(self._theme, speakers)
            self._chain_agreed &= len(set(self._said.values())) == 1
            return list(self._said.items())
        if purpose == "turn":
            return [(speakers[0], self._said[speakers[0]])]
        intent: str | None
        if purpose == "ruling":
            intent = "counts" if self._agreed() else "doesnt_count"
        elif purpose == "bank_or_risk":
            self._matches_this_turn += attempt == 0
            intent = "bank" if self.banks() else "risk"
        elif list(map(self._phrases.intent_of, self.listen["options"])) == ["yes", "no"]:
            # They never ask to quit or to skip, so any other check is of something misheard.
            intent = "yes" if self._is_checking() else "no"
        else:
            intent = self._phrases.intent_of(self.listen["options"][0])
        self._meant = self._meant if intent in (None, "yes", "no") else str(intent)
        wordings = self._phrases.wordings(intent) if intent else self.listen["options"][:1]
        return [(speakers[attempt % len(speakers)], wordings[attempt % len(wordings)])]

    def _agreed(self) -> bool:
        """A lone player has just been told the word of the host's sheep."""
        if len(self._theme["players"]) == 1:
            return all(word in self._line for word in self._said.values())
        return self._chain_agreed

    def _is_checking(self) -> bool:
        meant = _RULINGS.get(self._meant, (self._meant,)) if self._meant else ()
        return any(self._line == self._phrases.check(Command(intent)) for intent in meant)

    def banks(self) -> bool:
        return self._matches_this_turn % 3 != 1

    def think(self, theme: dict[str, Any], players: list[str]) -> dict[str, str]:
        rng, likely = self._rng, theme["answers"][:4]
        said = dict.fromkeys(players, rng.choice(likely[:2]))
        odds = AGREE_ON_LIGHTNING if theme["kind"] == "lightning" else AGREE_ON_SHEEP
        others = [answer for answer in likely if answer != said[players[0]]]
        if others and rng.random() > odds:
            said[rng.choice(players)] = rng.choice(others)
        return said
