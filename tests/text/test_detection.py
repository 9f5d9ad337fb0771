import logging

import pytest

import keybench as kb
from keybench.cli.main import main
from keybench.text.detection import detect_language, detect_languages

GERMAN = "Die erneuerbaren Energien ersetzen alte Kraftwerke."
ENGLISH = "Tidal turbines are replacing the old power stations."


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", GERMAN),
        ("ru", "Вода и земля. Вода и жизнь."),
        ("pt", "O meio ambiente afeta o sistema nervoso."),
        ("he", "אנרגיה סולארית משנה את שוק החשמל בישראל."),
        ("zh", "我们用神经网络提取关键短语，并且比较不同的方法。See Keyphrase Extraction, 2014."),
        ("de", f"<html><script>var theFirstOfTheMonth = with_the_others;</script><p>{GERMAN}</p></html>"),
        *(
            ("en", text)
            for text in ["Tides", "Type 2 diabetes", "TCP/IP .NET", "", "12 34", "Rain\0\ud83d\x85"]
        ),
    ],
)
def test_detection(language, text):
    assert detect_language([text]) == language


def test_a_text_too_short_to_tell_takes_its_collections_language():
    assert detect_languages([GERMAN, GERMAN, "2024", ENGLISH * 2, GERMAN * 2]) == [
        "de",
        "de",
        "de",
        "en",
        "de",
    ]


def test_each_text_is_read_in_its_own_language_and_keeps_its_place(caplog):
    with caplog.at_level(logging.INFO, "keybench"):
        found = kb.extract([GERMAN, ENGLISH, GERMAN], "first_phrases")
    assert [each[1].text for each in found] == ["alte Kraftwerke", "old power stations", "alte Kraftwerke"]
    assert "Language: de for 2, en for 1 of the texts" in caplog.text


@pytest.mark.parametrize("command", ["extract", "summarize"])
def test_the_commands_say_what_they_detected(command, tmp_path, capsys):
    (path := tmp_path / "text.txt").write_text(GERMAN, "utf-8")
    assert main([command, str(path)]) == 0
    detected = capsys.readouterr()
    assert "Language: de (detected; --language overrides it)" in detected.err
    assert main([command, str(path), "--language", "de"]) == 0
    assert capsys.readouterr() == (detected.out, "")


def test_a_detected_language_without_resources_is_named():
    with pytest.raises(kb.InputError, match=r"Document '1' seems to be in the language 'cy'"):
        kb.extract(["Mae'r gath yn cysgu ar y gwely yn y tŷ heddiw."])
