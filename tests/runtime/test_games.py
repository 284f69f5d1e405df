"""Whole games through real PortAudio, with the host's voice reaching its own microphone."""

import json
import os
import time
from functools import partial
from pathlib import Path
from random import Random

import psutil
import pytest

from lab import synthesiser
from lab.guests import Guests
from lab.party import Party
from lab.process import TEAMS, Host, run
from lab.virtual_device import VirtualDevice, room_response
from tests.conftest import PARAKEET
from voicehost import downloads


def verdicts(host):
    return [event["verdict"] for event in host.seen("verdict")]


def words_heard(host):
    """Of the six that the guests say."""
    heard = {word.lower() for event in host.seen("verdict") for word in event["heard"]}
    return heard & {"banana", "watermelon", "yellow", "elephant", "summer", "saturday"}


def by_ear(host):
    """Without a roll call. Any one answer may rightly need one."""
    return sum(event["by"] == "chorus" for event in host.seen("verdict"))


def test_two_teams_play_a_miss_a_lightning_chain_and_a_match_with_piper(party, tmp_path):
    flags = [*TEAMS, "--target", 2, "--voice", "piper", "--record", tmp_path / "kept"]
    order = ["fruit", "lightning", "snack", "dessert"]
    game = party(VirtualDevice(), *flags, cards=order, misses=["A fruit", "A snack"])
    over, host = game.play_to_the_end(), game.host

    assert verdicts(host) == ["different", *["same"] * 4, "different", "same"]
    assert by_ear(host) >= 5 and len(words_heard(host)) >= 4
    assert over["winners"] == host.seen("theme")[1]["players"]
    assert [sorted(event["scores"].values()) for event in host.seen("score")] == [[0, 1], [0, 2]]

    assert "I'm recording" in host.printed
    cases = tmp_path / "kept" / "cases.jsonl"
    rulings = [json.loads(line)["ruling"] for line in cases.read_text().splitlines()]
    assert sorted(rulings) == sorted(verdicts(host))
    replayed = [json.loads(line) for line in run("judge", "--batch", cases).stdout.splitlines()]
    by_ear_alone = [json.loads(line)["by"] != "table" for line in cases.read_text().splitlines()]
    again = zip(replayed, rulings, by_ear_alone, strict=True)
    # The chain may have settled a doubt, but no verdict of the ear's own comes out otherwise.
    assert all(r["verdict"] in (ruling, "unsure") for r, ruling, by_the_ear in again if by_the_ear)
    assert sum(each["verdict"] != "unsure" for each in replayed) >= 5


@pytest.mark.slow
def test_three_players_take_speaker_turns_with_the_system_voice(party):
    flags = ["--teams", "Ana,Ben,Cleo", "--no-tutorial", "--target", 1, "--voice", "system"]
    game = party(VirtualDevice(), *flags, "--judge", "turns", misses=["A fruit"], lightning=False)
    over, host = game.play_to_the_end(), game.host

    assert verdicts(host) == ["different", "same"]
    assert {event["by"] for event in host.seen("verdict")} == {"turns"}
    assert sorted(over["winners"]) == sorted(host.seen("theme")[1]["players"])
    (scores,) = [event["scores"] for event in host.seen("score")]
    assert [player for player in scores if not scores[player]] == over["winners"]


@pytest.mark.slow
def test_a_game_through_a_late_speaker_and_a_48_khz_stereo_microphone(party):
    card = VirtualDevice(speaker_delay_s=0.3, room=room_response(), rate=48_000, channels=2)
    game = party(card, *TEAMS, "--target", 1, cards=["fruit", "lightning"], misses=["A fruit"])
    game.play_to_the_end()

    assert verdicts(game.host) == ["different", *["same"] * 4]
    assert by_ear(game.host) >= 3 and len(words_heard(game.host)) >= 4
    assert "I heard nothing" not in game.host.printed


@pytest.mark.real_time
@pytest.mark.parametrize(("lang", "teams"), [("en", TEAMS[1]), ("fr", "Anna,Paul/Chloé,Hugo")])
def test_a_whole_game_with_parakeet_on_our_own_cards(parakeet, speak, lang, teams):
    flags = ["--lang", lang, "--teams", teams, "--no-tutorial", "--target", 2, "--seed", 1]
    flags += ["--voice", "system" if lang == "fr" else "piper", "--model", os.environ[PARAKEET]]
    players = Guests(Random(0), lang, commands={})
    # The ear is wrong on Flite and eSpeak several times as often as on people.
    voices = ("steady-piper:ljspeech", "steady-piper:john")
    for name in voices:
        synthesiser.render("1", name, lang, 1)  # it loads now, and not in the middle of a count
    with VirtualDevice(room=room_response()) as card, Host(*flags, env=card.environment()) as host:
        party = Party(host, card, players, partial(speak, lang=lang, voices=voices))
        over = party.play_to_the_end()
        print(host.printed)
    assert over["winners"] and players.wronged == []
    assert any(event["by"] != "table" for event in host.seen("verdict"))


@pytest.mark.slow
@pytest.mark.real_time
def test_a_spoken_yes_fetches_parakeet_while_the_game_goes_on(speak, tmp_path):
    models = tmp_path / "data" / "voicehost" / "models"
    models.mkdir(parents=True)
    for name in ("whisper-base", "en_US-ljspeech-medium"):
        (models / name).symlink_to(downloads.folder_of(downloads.named(name)))
    own = {"XDG_DATA_HOME": str(tmp_path / "data")}
    with VirtualDevice() as card, Host(*TEAMS, env=card.environment() | own) as host:
        host.until("say", "2.5 gigabytes")
        host.until("listen")
        card.play(speak([("Ana", "yes please")]))
        host.until("say", "while we play")
        host.type("Ana")
        host.until("listen", "ready")
        deadline = time.monotonic() + 1800
        while "The download is done" not in host.printed:
            assert time.monotonic() < deadline and "could not fetch" not in host.printed
            time.sleep(10)
            host.type("repeat")
        time.sleep(10)  # it loads behind the game
        mapped = {Path(each.path).name for each in psutil.Process(host.process.pid).memory_maps()}
    kept = sum(file.stat().st_size for file in (tmp_path / "data").glob("*/*/*parakeet*/*"))
    assert "encoder.data" in mapped and 400e6 < kept < 450e6
