import pytest


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Returns the folder of a tiny model of that kind, made once."""
    from tests import tiny_models

    made = {}

    def model(kind, **settings):
        key = kind, str(settings)
        if key not in made:
            made[key] = getattr(tiny_models, kind)(tmp_path_factory.mktemp(kind), **settings)
        return made[key]

    return model


@pytest.fixture
def encoded(monkeypatch):
    """The rows of token ids that encoders have been given so far."""
    transformer = pytest.importorskip("keybench.models.transformer").Transformer
    rows, token_states = [], transformer.token_states
    monkeypatch.setattr(
        transformer, "token_states", lambda self, new: rows.extend(new) or token_states(self, new)
    )
    return rows
