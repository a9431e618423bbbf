import numpy as np

from aspectly.issues.naming import Wording


def test_a_stray_word_does_not_name_clauses_in_another_language():
    clauses = ["man", "direkt Mitteilungen schreiben", "Nachrichten aus der App verschicken"]
    wording = Wording(clauses, np.array([0.95, 0.8, 0.75], np.float32))
    assert wording.own_name(()) == "Direkt Mitteilungen schreiben"
