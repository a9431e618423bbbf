import numpy as np

from aspectly.issues.naming import Wording


def test_a_stray_word_does_not_name_clauses_in_another_language():
    clauses = ["man", "direkt Mitteilungen schreiben", "Nachrichten aus der App verschicken"]
    wording = Wording(clauses, np.array([0.9, 0.85, 0.8], np.float32))
    assert wording.own_name(()) == "Direkt Mitteilungen schreiben"
