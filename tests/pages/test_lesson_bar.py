import pytest

from pca_lens.teaching.course import get_lessons
from pca_lens.ui.lesson_steps import explain_step
from pca_lens.ui.query_params import apply_query


def open_step(app, lesson, number):
    apply_query(app.session, {"lesson": lesson, "step": str(number)}, "overview")
    return app.open_page(app.session.requested_page)


def submit_answer(app, text):
    app.get_widget("text_input", "Your answer").set_value(text)
    return app.click_button("Check").text


@pytest.mark.parametrize("lesson", get_lessons())
def test_each_step_opens_and_shows_its_answer_on_request(app, lesson):
    for number, step in enumerate(get_lessons()[lesson].steps, 1):
        assert step.question in open_step(app, lesson, number).text
        assert explain_step(step) not in app.text
        assert explain_step(step) in app.set_value("toggle", "Show the answer", True).text


def test_answer_is_graded_with_the_settings_of_the_step(app):
    open_step(app, "iris", 3).set_value("selectbox", "Scaling", "standard")
    assert "standardised features" in submit_answer(app, "51.5%")
    assert "The first over their sum is 76.47%" in submit_answer(app, "76.5")
    assert app.click_button("Restore the view").session.options.fitting.scale == "none"
    assert "1 of 5 answered correctly" in app.open_page("learn", learn_tab="Lessons").text


def test_text_of_a_step_has_the_signs_of_its_chart(app):
    marker = next(trace for trace in open_step(app, "svd", 4).figure.data if trace.name == "new rows")
    assert f"{marker.x[0]:.3f}, {marker.y[0]:.3f}" in explain_step(get_lessons()["svd"].steps[3])
    assert "vectors =\n0.732515" in open_step(app, "by-hand", 2).text.replace("\n ", "\n")
