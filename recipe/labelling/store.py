"""Check a sheet's answers and store them, without the text: `store FOLDER NAME OUTPUT`.

The answers are in FOLDER/NAME.*.answers. Of two answers to one passage, the later one holds.
"""

import argparse
import json
from pathlib import Path

from recipe.labelling.answers import read_answer


def main() -> None:
    """Write the labels that can be read, and print the others."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("name")
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    sheet = json.loads((options.folder / f"{options.name}.json").read_bytes())
    files = sorted(options.folder.glob(f"{options.name}.*.answers"))
    lines = (line for file in files for line in file.read_text("utf-8").splitlines() if line)
    answers = {number: rest.strip() for number, _, rest in (x.partition(" ") for x in lines)}
    stored = []
    for number, place in enumerate(sheet["passages"], 1):
        if (answer := answers.get(str(number), "X")) != "X":
            try:
                labels = read_answer(place.pop("text"), answer, sheet["opinions"])
            except ValueError as error:
                print(number, error)
            else:
                stored.append(json.dumps(place | labels, separators=(",", ":")) + "\n")
    options.output.write_text("".join(stored), "utf-8")
    print(f"{len(answers)} of {len(sheet['passages'])} answered, {len(stored)} stored")


if __name__ == "__main__":
    main()
