from aspectly.runs.assigning import Assigner
from aspectly.runs.stored import open_run
from aspectly.runs.topic_choice import TopicSettings


def test_a_runs_own_topics_file_counts_the_same_subjects(database, shop_run, monkeypatch):
    required, topics = [], TopicSettings.topics

    def spy(settings, tally, *arguments):
        required.append(tally.required)
        return topics(settings, tally, *arguments)

    monkeypatch.setattr(TopicSettings, "topics", spy)
    run = open_run(database, shop_run)
    assigner = Assigner(database, run.opinions, f"SELECT row, language FROM {run.reviews}", {})
    for settings in (TopicSettings(), TopicSettings.of(shop_run / "topics.yaml")):
        assigner.assign(settings)
    assert required[0] == required[1] != set()
