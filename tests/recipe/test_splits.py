from recipe.splits import fingerprint, held_out, written, written_asked


def test_every_sentence_of_a_test_review_is_held_out(tmp_path):
    (tmp_path / "mams/ATSA").mkdir(parents=True)
    (tmp_path / "mams/ATSA/val.xml").write_text("<s><text>Dev words</text></s>")
    (tmp_path / "test.txt").write_text("It did n't work . Sent it back !####[]\n")
    (tmp_path / "train.txt").write_text("Fine by me .####[]\n")
    barred = held_out(tmp_path, tmp_path)
    assert set(map(fingerprint, ["It didn't work.", "sent it back", "Dev words"])) <= barred
    assert fingerprint("Fine by me.") not in barred


def test_every_written_label_is_in_its_text():
    labels = [x for one in written() + written_asked() for x in (*one.labels, *one.asked)]
    assert len(labels) > 8000
    assert all(label.aligned for label in labels)
