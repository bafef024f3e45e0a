"""A study on rows: by hand on the worked example, and by simulation where lists get in the way."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import shiftlib as sl
from benchmarks import lists

SOURCE = pd.DataFrame(
    {"y": [0] * 200 + [1] * 300 + [0] * 400 + [1] * 100, "g": [0] * 500 + [1] * 500}
)
TARGET = pd.DataFrame(
    {"g": [0] * 700 + [1] * 300, "always": 1, "id": [f"r{n}" for n in range(1000)]}
)
TRUTH = pd.Series([0] * 40 + [1] * 660 + [0] * 80 + [1] * 220)  # the label-shift world


def worked(target=TARGET, **options):
    return sl.Study(SOURCE, target, **{"label": "y", "prediction": "g"} | options)


def labelled(study, truth, budget, **options):
    draw = study.draw(budget, **options)
    return study.with_labels(truth[draw.ids], draw)


def people(rng, rows, shift=0.0):
    """A classifier with a score, and a rival that knows about `z` too."""
    x, z = rng.normal(size=(2, rows))
    y = (rng.random(rows) < 1 / (1 + np.exp(1 - 2 * x - z - shift))).astype(int)
    table = {"y": y, "g": x > 0.5, "score": x, "rival": x + z / 3 > 0.5, "old": z > 0.3}
    return pd.DataFrame(table).astype({"g": int, "rival": int}).assign(other=x + z / 3)


RNG = np.random.default_rng(0)
OLD, NEW = people(RNG, 2000), people(RNG, 3000, shift=0.7)
WRONG = NEW.g != NEW.y


def scored(**options):
    columns = {"label": "y", "prediction": "g", "score": "score"}
    return sl.Study(OLD, NEW.drop(columns="y"), **columns | options)


def holds(result, truth):
    return result.low - 1e-9 <= truth <= result.high + 1e-9


def test_a_draw_follows_the_plan_and_records_each_chance():
    draw = worked(id="id").draw(50, rng=0)
    assert TARGET.set_index("id").g[draw.ids].value_counts().to_dict() == {0: 37, 1: 13}
    assert draw.chances[["r0", "r999"]].tolist() == pytest.approx([37 / 700, 13 / 300])


@pytest.mark.parametrize("loss", [None, {(1, 0): 5}])
@pytest.mark.parametrize("reached", [100, 60])
def test_on_the_cells_of_its_draw_it_is_the_audit(loss, reached):
    study = worked(loss=loss)
    draw = study.draw(100, rng=1)
    ids = draw.ids[:reached]
    audit = sl.audit(study.problem, pd.crosstab(TARGET.g[ids], TRUTH[ids]).to_numpy())
    risk = study.with_labels(TRUTH[ids], draw).risk()
    assert [risk.value, risk.low, risk.high] == pytest.approx([audit.value, audit.low, audit.high])


def test_the_chapters_figures_by_hand():
    ids = [0, 1, *range(40, 73), *range(700, 704), *range(780, 791)]  # 2 and 33; 4 and 11
    draw = type(worked().draw(1))(pd.Index(ids), TARGET.g.map({0: 35 / 700, 1: 15 / 300}))
    study = worked().with_labels(TRUTH[ids], draw)
    assert study.risk().value == pytest.approx(0.74)
    assert (study.change().mix, study.change().rates) == pytest.approx((-0.04, 0.08))
    assert study.by("g").value.tolist() == pytest.approx([33 / 35, 4 / 15])
    assert study.metrics().value[3:].tolist() == pytest.approx([11 / 15, 1 / 4, 22 / 59])
    gap = study.compare("always")  # it differs in a alone, and is right on 33 of those 35
    assert (gap.share, gap.value) == pytest.approx((0.7, 0.7 * (2 - 33) / 35))


def test_random_rows_in_one_cell_give_wilsons_interval():
    study = worked(TARGET.assign(g=0)).with_labels(TRUTH.sample(200, random_state=0), "random")
    risk = study.risk()
    wilson = binomtest(round(200 * risk.value), 200).proportion_ci(method="wilson")
    assert (risk.low, risk.high) == pytest.approx(wilson, abs=1e-3)


def test_with_every_row_labelled_the_value_is_exact():
    study = labelled(scored(), NEW.y, 500, rng=0).with_labels(NEW.y, "random")
    assert study.risk().value == pytest.approx(WRONG.mean())
    assert study.by("old").value.tolist() == pytest.approx(WRONG.groupby(NEW.old).mean().tolist())


def test_a_study_is_unchanged_by_its_labels_and_by_later_edits():
    target = TARGET.copy()
    study = worked(target)
    target["always"] = 0
    assert labelled(study, TRUTH, 50, rng=0).compare("always").share == 0.7
    with pytest.raises(sl.InvalidInput, match="no labels yet"):
        study.risk()


def test_no_row_is_listed_twice_and_the_chances_add():
    study, ids, chances = worked(), [], 0
    for budget in (300, 300, 1000):
        draw = study.draw(budget, rng=0)
        study = study.with_labels(pd.Series(), draw)
        ids, chances = ids + list(draw.ids), chances + draw.chances
    assert sorted(ids) == list(range(1000)) and chances.to_numpy() == pytest.approx(1)
    with pytest.raises(sl.InvalidInput, match="no such row left"):
        study.draw(1)


def test_more_answers_to_one_list_are_not_a_second_list():
    study = scored()
    draw = study.draw(100, rng=0)
    halves = study.with_labels(NEW.y[draw.ids[:50]], draw).with_labels(NEW.y[draw.ids[50:]], draw)
    assert halves.risk() == study.with_labels(NEW.y[draw.ids], draw).risk()


def test_labels_survive_a_sorted_and_edited_target():
    draw = worked(id="id").draw(100, rng=0)
    answers = TRUTH.set_axis(TARGET.id)[draw.ids]
    before = worked(id="id").with_labels(answers, draw).risk()
    shuffled = TARGET.sample(frac=1, random_state=0).assign(new=1).reset_index(drop=True)
    assert worked(shuffled, id="id").with_labels(answers, draw).risk() == before

    grown = pd.concat([TARGET, TARGET[:250].assign(id=lambda rows: "new " + rows.id)])
    after = worked(grown, id="id").with_labels(answers, draw).risk()
    assert (after.low, after.high) == pytest.approx((0.8 * before.low, 0.8 * before.high + 0.2))
    assert repr(after).startswith("Target risk in [") and "20% of the rows" in repr(after)


@pytest.mark.parametrize("gap", [None, "", "Unsure "])
def test_a_skipped_row_counts_against_both_ends(gap):
    study = worked()
    draw = study.draw(100, rng=0)
    answers = TRUTH[draw.ids].astype(object)

    def risk(first):
        return study.with_labels(answers.mask(answers.index == draw.ids[0], first), draw).risk()

    assert risk(gap).low == pytest.approx(min(risk(0).low, risk(1).low))
    assert risk(gap).high == pytest.approx(max(risk(0).high, risk(1).high))
    assert risk(gap).skipped == 1 and "1 listed row skipped" in repr(risk(gap))


def test_flagged_rows_alone_give_a_precision_and_no_recall():
    study = labelled(worked(), TRUTH, 50, precision_of=1, rng=0)
    assert study.risk().high > 0.7 and study.risk().unlabelled_share == pytest.approx(0.7)
    assert study.metrics()[["class", "metric"]].values.tolist() == [[1, "precision"]]
    assert study.by("g").value.isna().tolist() == [True, False]
    with pytest.raises(sl.NoSupport):
        study.change()


def test_thresholds_are_comparisons():
    study = labelled(scored(), NEW.y, 300, rng=0)
    sweep = study.thresholds("score", 1)
    assert list(sweep) == ["threshold", "value", "low", "high"] and len(sweep) == 10
    for row in sweep.itertuples():
        ruled = NEW.drop(columns="y").assign(rule=(NEW.score >= row.threshold).astype(int))
        draw = scored().draw(300, rng=0)
        again = sl.Study(OLD, ruled, label="y", prediction="g").with_labels(NEW.y[draw.ids], draw)
        assert (row.low, row.high) == (again.compare("rule").low, again.compare("rule").high)


def test_a_rival_that_never_differs():
    gap = labelled(scored(), NEW.y, 50, rng=0).compare("g")
    assert (gap.share, gap.value, gap.low, gap.high) == (0, 0, 0, 0)


def only_the_positives(study, rng):
    draw = study.draw(100, rng=rng)
    return study.with_labels(NEW.y[draw.ids].loc[lambda y: y == 1], draw)


def sorted_and_half_done(study, rng):
    draw = study.draw(100, rng=rng)
    return study.with_labels(NEW.y[NEW.score[draw.ids].abs().nlargest(50).index], draw)


def planned_for_another_classifier_and_costs(study, rng):
    other = scored(prediction="rival", score="other", loss={(1, 0): 100})
    draw = other.draw(100, rng=rng)
    return study.with_labels(NEW.y[draw.ids], draw)


def many_disputed_rows_and_few_others(study, rng):
    return labelled(labelled(study, NEW.y, 200, rival="rival", rng=rng), NEW.y, 8, rng=rng)


def disputed_rows_listed_but_never_labelled(study, rng):
    draw = study.draw(1000, rival="rival", rng=rng)
    return labelled(study.with_labels(pd.Series(), draw), NEW.y, 400, rng=rng)


def two_lists_that_knew_nothing_of_each_other(study, rng):
    first = study.draw(600, rng=rng)
    return labelled(study, NEW.y, 200, rival="rival", rng=rng).with_labels(NEW.y[first.ids], first)


@pytest.mark.parametrize(
    "label",
    [
        only_the_positives,
        sorted_and_half_done,
        planned_for_another_classifier_and_costs,
        many_disputed_rows_and_few_others,
        disputed_rows_listed_but_never_labelled,
        two_lists_that_knew_nothing_of_each_other,
    ],
)
def test_the_intervals_cover_however_the_lists_were_used(label):
    rng, study, held = np.random.default_rng(0), scored(), []
    for _ in range(100):
        found = label(study, rng)
        held.append(
            [
                holds(found.risk(), WRONG.mean()),
                holds(found.by("old").loc[True], WRONG[NEW.old].mean()),
                holds(found.compare("rival"), np.mean(NEW.rival != NEW.y) - WRONG.mean()),
            ]
        )
    assert np.mean(held, axis=0).min() >= 0.91


def test_precision_recall_and_the_change_cover():
    rng, study, held = np.random.default_rng(0), scored(), []
    hits = np.sum((NEW.g == 1) & (NEW.y == 1))
    rates = WRONG.mean() - sl.covariate_shift_risk(study.problem).value
    for _ in range(100):
        found = labelled(labelled(study, NEW.y, 60, rng=rng), NEW.y, 40, rival="rival", rng=rng)
        table = found.metrics(rng=rng)
        precision, recall = table.loc[3], table.loc[4]
        truths = hits / NEW.g.sum(), hits / NEW.y.sum(), rates
        held.append(list(map(holds, (precision, recall, found.change()), truths)))
    assert np.mean(held, axis=0).min() >= 0.93


def test_many_skewed_classes_are_no_worse_than_random_rows():
    rng, shares = np.random.default_rng(0), 1 / np.arange(1, 101)

    def rows(count):
        y = rng.choice(100, count, p=shares / shares.sum())
        return pd.DataFrame({"y": y, "g": np.where(rng.random(count) < 0.1, (y + 1) % 100, y)})

    source, target = rows(20_000), rows(20_000)
    study = sl.Study(source, target.drop(columns="y"), label="y", prediction="g")
    risks = [labelled(study, target.y, 100, rng=rng).risk() for _ in range(30)]
    wilson = np.ptp(binomtest(10, 100).proportion_ci(method="wilson"))
    assert np.mean([risk.high - risk.low for risk in risks]) < 1.1 * wilson


@pytest.mark.parametrize("margin", [0.05, 0.025])
def test_labels_needed_gives_that_margin(margin):
    needed = labelled(scored(), NEW.y, 300, rng=0).labels_needed(margin)
    risks = [labelled(scored(), NEW.y, needed, rng=seed).risk() for seed in range(10)]
    assert np.mean([risk.high - risk.low for risk in risks]) / 2 == pytest.approx(margin, rel=0.1)


def test_labels_needed_by_hand():
    source = pd.DataFrame({"y": [1] * 900 + [0] * 9100, "g": 0})
    study = sl.Study(source, source[["g"]], label="y", prediction="g")
    assert study.labels_needed(0.02) == pytest.approx(1.96**2 * 0.09 * 0.91 / 0.02**2, rel=0.02)


def test_a_cheap_labeller_makes_cells_and_a_resaved_score_the_same_ones():
    says = {"says": lambda rows: rows.y.map({0: "no", 1: "yes"})}
    study = sl.Study(
        OLD.assign(**says), NEW.assign(**says), label="y", prediction="g", score="says"
    )
    assert study.problem.cells == (("no", 0), ("no", 1), ("yes", 0), ("yes", 1))

    old, new = (rows.assign(score=np.floor(2 * rows.score) / 7) for rows in (OLD, NEW))
    tables = [
        sl.Study(old, target, label="y", prediction="g", score="score").problem.source.tolist()
        for target in (new, new.round(9))
    ]
    assert tables[0] == tables[1]


def test_no_guarantee_is_printed_for_bands_cut_at_the_targets_quartiles():
    frame = scored().report().to_frame()
    assert pd.isna(frame.risk["95% confidence bound, covariate shift on cells"])
    assert frame.risk["95% confidence bound, label shift"] > 0


DRAW = worked().draw(20, rng=0)
UNLISTED = TRUTH.drop(DRAW.ids)[:1]


@pytest.mark.parametrize(
    ("cause", "call"),
    [
        ("label names 'why', but the source has no", lambda: worked(label="why")),
        ("score names 'always', but the source has no", lambda: worked(score="always")),
        ("features names the label", lambda: worked(TARGET.assign(y=0), features=["y"])),
        ("'always' repeats 1", lambda: worked(id="always")),
        ("index repeats", lambda: worked(pd.concat([TARGET, TARGET]))),
        ("look like scores", lambda: worked(TARGET.assign(g=0.3))),
        (r"loss holds \(2, 0\)", lambda: worked(loss={(2, 0): 1})),
        ("loss is a list", lambda: worked(loss=[[0, 1], [5, 0]])),
        ("must be a DataFrame", lambda: worked(TARGET[:0])),
        ("precision_of must be one of", lambda: worked().draw(5, precision_of="yes")),
        ("'id' has 'r0' at 0", lambda: worked().draw(5, rival="id")),
        ("budget must be", lambda: worked().draw(0)),
        ("no ID in this draw", lambda: worked().with_labels(UNLISTED, DRAW)),
        ("no ID in the target", lambda: worked(id="id").with_labels(TRUTH[DRAW.ids], DRAW)),
        ("must be a Series", lambda: worked().with_labels([0, 1], DRAW)),
        ("draw must be", lambda: worked().with_labels(UNLISTED, "mine")),
        ("answers has 7", lambda: worked().with_labels(UNLISTED + 7, "random")),
        (
            "another label than an earlier list",
            lambda: (
                worked().with_labels(1 - TRUTH[DRAW.ids], DRAW).with_labels(TRUTH[:900], "random")
            ),
        ),
        ("1,000 values", lambda: worked().with_labels(UNLISTED, "random").by("id")),
        ("margin must be", lambda: worked().labels_needed(0)),
        ("must hold only numbers", lambda: worked().thresholds("id", 1)),
    ],
)
def test_bad_input_names_its_cause(cause, call):
    with pytest.raises(sl.InvalidInput, match=cause):
        call()


def test_a_list_can_mend_its_own_answers_but_not_anothers():
    answers = TRUTH[DRAW.ids].astype(object)
    study = worked().with_labels(answers, DRAW)
    doubted = answers.mask(np.arange(20) < 10, "unsure")
    assert study.with_labels(doubted, DRAW).risk() == worked().with_labels(doubted, DRAW).risk()
    with pytest.raises(sl.InvalidInput, match="another label"):
        study.with_labels(TRUTH[:900], "random").with_labels(1 - answers, DRAW)


def test_in_a_whole_column_the_blanks_were_not_drawn():
    some = TRUTH.sample(100, random_state=0)
    whole = worked().with_labels(some.reindex(TRUTH.index), "random")
    assert whole.risk() == worked().with_labels(some, "random").risk()


@pytest.mark.parametrize("scores", [[0.124, 0.876], [0, 1 / 3, 2 / 3], [5]])
def test_rounding_a_threshold_keeps_its_rule(scores):
    column = np.resize(scores, len(TARGET))
    thresholds = worked(TARGET.assign(s=column)).thresholds("s", 1).threshold
    flagged = {np.sum(column >= threshold) for threshold in thresholds}
    assert flagged == {np.sum(column >= score) for score in scores}


def test_a_study_can_be_pickled_while_the_labelling_goes_on():
    study = labelled(worked(), TRUTH, 50, rng=0)
    assert pickle.loads(pickle.dumps(study)).risk() == study.risk()


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows.sample(frac=1, random_state=0).reset_index(drop=True),
        lambda rows: rows.assign(other=rows.other + 0.001),
        lambda rows: rows.drop(columns="other"),
    ],
)
def test_without_an_id_a_draw_is_refused_by_rows_that_read_differently(change):
    draw = scored().draw(100, rng=0)
    changed = sl.Study(OLD, change(NEW), label="y", prediction="g", score="score")
    with pytest.raises(sl.InvalidInput, match="listed rows"):
        changed.with_labels(NEW.y[draw.ids], draw)


def test_a_draw_outlives_its_classifier_and_an_id_vouches_for_any_edit():
    draw = scored().draw(100, rng=0)
    retrained = NEW.assign(g=NEW.rival, score=0.5, note="new")[::-1].astype({"other": "float32"})
    study = sl.Study(OLD, retrained, label="y", prediction="g", score="score")
    assert study.with_labels(NEW.y[draw.ids], draw).risk().labels == 100
    draw = worked(id="id").draw(20, rng=0)
    edited = worked(TARGET.assign(always=0), id="id")
    assert edited.with_labels(pd.Series(1, draw.ids), draw).risk().labels == 20


@pytest.mark.parametrize(
    ("ids", "as_given"),
    [
        (pd.date_range("2020", periods=1000), lambda ids: ids.strftime("%Y-%m-%d")),
        (np.arange(1000), lambda ids: ids.astype(str)),
        (np.arange(1000), lambda ids: ids.astype(float)),
        ([f"{n:04}" for n in range(1000)], lambda ids: ids.astype(int)),
    ],
)
def test_an_answer_counts_however_its_id_was_saved(ids, as_given):
    study = worked(TARGET.assign(id=ids), id="id")
    draw = study.draw(50, rng=0)
    answers = TRUTH.set_axis(ids)[draw.ids]
    again = answers.set_axis(as_given(answers.index))
    assert study.with_labels(again, draw).risk() == study.with_labels(answers, draw).risk()


@pytest.mark.parametrize(
    ("classes", "plan", "filled"),
    [(10, "Risk, then rival", 1), (5, "Both in one list", 1), (50, "Rival, then risk", 0.5)],
)
def test_an_aimed_list_biases_nothing(classes, plan, filled):
    found = lists.trial(classes, plan, filled, draws=60)
    assert abs(found["bias"]) < 0.015  # 60 draws leave a standard error of up to 0.007
    assert min(found[estimate] for estimate in lists.ESTIMATES) >= 0.9


def test_a_recall_from_random_labels_is_no_wider_than_the_exact_binomial_interval():
    found = lists.trial(10, "Random rows", draws=60)
    assert found["recall_width"] <= found["binomial_width"] and found["recall"] >= 0.92


def test_the_recall_of_a_rare_class_covers_under_a_plan_for_the_risk():
    rng = np.random.default_rng(0)
    old, new = (
        people(rng, 20_000, -4.2).assign(g=lambda rows: 1 * (rows.score > 1.8)) for _ in "ab"
    )
    study = sl.Study(old, new.drop(columns="y"), label="y", prediction="g", score="score")
    truth, held = new.g[new.y == 1].mean(), []
    for _ in range(300):
        table = labelled(study, new.y, 100, rng=rng).metrics().set_index(["class", "metric"])
        held += [holds(table.loc[1, "recall"], truth)] if (1, "recall") in table.index else []
    assert 0.02 < new.y.mean() < 0.07 and len(held) > 250 and np.mean(held) >= 0.93


def test_on_the_cells_of_its_draw_the_metrics_are_the_audits():
    draw = worked().draw(100, rng=0)
    study = worked().with_labels(TRUTH[draw.ids], draw)
    audit = sl.audit(study.problem, pd.crosstab(TARGET.g[draw.ids], TRUTH[draw.ids]).to_numpy())
    pd.testing.assert_frame_equal(study.metrics(), sl.metrics(study.problem, audit))
    on_counts = sl.report(study.problem, audit=audit).to_frame()
    pd.testing.assert_frame_equal(study.report().to_frame(), on_counts)
    assert on_counts.against["Reweighted predictions"]


def with_skips(budget, rng):
    draw = scored().draw(budget, rng=rng)
    answers = NEW.y[draw.ids].astype(object).mask(lambda y: y.index % 25 == 0, "unsure")
    return scored().with_labels(answers, draw)


def test_labels_needed_allows_for_skipped_rows():
    study = with_skips(400, 0)
    risk = study.risk()
    margin = 0.8 * (risk.high - risk.low) / 2
    needed = study.labels_needed(margin)
    later = [with_skips(round(needed * 400 / risk.labels), seed).risk() for seed in range(10)]
    assert np.mean([(risk.high - risk.low) / 2 for risk in later]) == pytest.approx(margin, rel=0.2)
    assert study.labels_needed(0.999 * margin / 0.8) > risk.labels
    with pytest.raises(sl.InvalidInput, match="skipped"):
        study.labels_needed(0.01)


def month(errors, skipped=0, **options):
    """300 random labels, in one cell."""
    answers = [1] * errors + ["unsure"] * skipped + [0] * (300 - errors - skipped)
    return worked(TARGET.assign(g=0), **options).with_labels(pd.Series(answers), "random")


def test_since_is_newcombes_interval():
    gap = month(33).since(month(24))
    now, then = (binomtest(n, 300).proportion_ci(method="wilson") for n in (33, 24))
    down, up = (
        np.hypot(0.11 - now.low, then.high - 0.08),
        np.hypot(now.high - 0.11, 0.08 - then.low),
    )
    assert (gap.value, gap.low, gap.high) == pytest.approx((0.03, 0.03 - down, 0.03 + up), abs=2e-4)


def test_since_counts_both_batches_skipped_rows_in_full():
    gap = month(33, skipped=30).since(month(24, skipped=30))
    assert gap.partial and gap.low == pytest.approx(month(33).since(month(54)).low)
    assert gap.high == pytest.approx(month(63).since(month(24)).high)


def test_since_is_at_this_studys_level():
    assert month(33).since(month(24, level=0.5)) == month(33).since(month(24))


@pytest.mark.parametrize(
    ("earlier", "cause"),
    [
        (month(24, loss={(1, 0): 5}), "other costs"),
        (month(33), "same rows and labels"),
        (worked(), "no labels"),
        (month(24).risk(), "must be a Study"),
    ],
)
def test_since_needs_another_labelled_batch_with_the_same_costs(earlier, cause):
    with pytest.raises(sl.InvalidInput, match=cause):
        month(33).since(earlier)


def test_several_rivals_share_a_list_and_are_ranked():
    target = NEW.assign(noisy=NEW.g ^ (NEW.index % 10 == 0), perfect=NEW.y).drop(columns="y")
    study, names = sl.Study(OLD, target, label="y", prediction="g"), ["noisy", "g", "perfect"]
    draw = study.draw(150, rival=names, rng=0)
    assert (draw.chances > 0).equals(target[names].ne(target.g, axis=0).any(axis=1))
    study = study.with_labels(NEW.y[draw.ids], draw)
    table = study.compare(names)
    assert list(table.index) == ["perfect", "g", "noisy"]
    assert list(table) == ["share", "value", "low", "high"]
    for name, row in table.iterrows():
        assert row.tolist() == [getattr(study.compare(name), column) for column in table]


def test_a_shuffle_is_seen_even_with_nothing_but_the_classifiers_columns():
    def study_of(rows):
        return sl.Study(OLD, rows[["g", "score"]], label="y", prediction="g", score="score")

    draw = study_of(NEW).draw(100, rng=0)
    answers = NEW.y[draw.ids]
    assert study_of(NEW.assign(g=NEW.rival)).with_labels(answers, draw).risk().labels == 100
    with pytest.raises(sl.InvalidInput, match="other rows"):
        study_of(NEW.sample(frac=1, random_state=0).reset_index()).with_labels(answers, draw)
