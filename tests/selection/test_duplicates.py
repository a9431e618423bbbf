import pytest

SHARED = (
    "The delivery was very late and the box was damaged when it finally came "
    "and nobody in customer service replied."
)


@pytest.mark.parametrize(
    ("columns", "rows", "duplicates"),
    [
        ("reviewId,at", ["a1,2025-03-14 10:00:00"] * 2 + ["a2,2025-03-14 11:30:00"], [1]),
        ("id,votes", ["a1,0", "a2,0", "a1,3"], [2]),
        ("at", ["2025-03-14 10:00:00"] * 2 + ["2025-03-14 11:30:00"], [1]),
        ("timestamp", ["1741946400"] * 2 + ["1741910400"] * 2, [1]),
        ("reviewer_name", ["Ann", "Ann", "Bo"], [1]),
        ("author", ["Anonymous"] * 2 + ["Amazon Customer"] * 2 + [""] * 2, []),
        ("date", ["2025-03-14"] * 2 + ["2025-03-15T00:00:00+02:00"] * 2, []),
        ("date", ["2025-03-14T07:00:00Z"] * 2 + ["2025-03-15T07:00:00Z"] * 2, []),
        ("product", ["Buds"] * 2, []),
    ],
)
def test_short_equal_rows_count_once_if_they_are_shown_to_be_one_review(
    cli, write, read_csv, tmp_path, columns, rows, duplicates
):
    table = "\n".join([f"review,{columns}", *(f"The login is broken.,{row}" for row in rows)])
    cli("analyze", write("a.csv", table), "-o", tmp_path / "out")
    statuses = [row["aspectly_status"] for row in read_csv(tmp_path / "out/reviews.csv")]
    assert statuses == ["duplicate" if at in duplicates else "ok" for at in range(len(rows))]


def test_a_products_id_does_not_make_two_answers_one(cli, write, tmp_path):
    table = "id,review\nB07,Good.\nB07,Good.\nB07,Bad lid.\nB08,Good.\nB08,Good.\n"
    assert "in 5 reviews" in cli("analyze", write("a.csv", table), "-o", tmp_path / "out").stdout


def test_a_review_that_two_products_share_counts_for_each(cli, write, read_csv, tmp_path):
    rows = [f"1,Buds,{SHARED}", f"2,Pack,{SHARED}", f"3,Pack,{SHARED}", "4,Buds,Great sound."]
    table, out = write("a.csv", "\n".join(["id,product,review", *rows])), tmp_path / "out"
    assert "in 2 reviews" in cli("analyze", table, "-o", out, "--by", "product").stdout
    groups = [row for row in read_csv(out / "groups.csv") if row["topic"] == "Delivery"]
    found = [(row["group"], row["reviews"], row["complaints"]) for row in groups]
    assert found == [("Buds", "2", "1"), ("Pack", "1", "1")]
    assert {row["complaints"] for row in read_csv(out / "topics.csv")} <= {"0", "1"}
    assert "in 1 reviews" in cli("report", out, "--where", "product=Pack").stdout
