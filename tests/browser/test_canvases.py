"""What the browser computes for itself must equal what pca_core computes."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import pca_core
from tests.browser.helpers import (
    click_element,
    download_file,
    drag_mouse,
    make_file_payload,
    navigate_to,
    open_url,
    upload_files,
    wait_until_idle,
)
from tests.outputs.reference import ReferencePCA, make_spectra
from tests.paths import PROJECT_DIRECTORY
from tests.samples import analyse_bundled, convert_to_bytes, encode_image

pytestmark = pytest.mark.needs("chromium")
PIXELS_SCRIPT = "canvas => [...canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data]"


def get_part(page, name):
    return page.locator(f"[data-part={name}]").first


def assert_reconstruction(page, table, rows, white):
    """Compare the canvas, and the error shown, with the core's reconstruction at the slider's k."""
    model, k = pca_core.fit(table), int(page.get_by_role("slider", name="Components").input_value())
    reconstruction = model.inverse_transform(model.transform(table[rows], k))
    channels = np.reshape(get_part(page, "reconstruction").evaluate(PIXELS_SCRIPT), (-1, 4))
    actual = channels[:, : reconstruction.size // len(channels)].ravel()
    np.testing.assert_allclose(actual, (reconstruction.ravel() * 255 / white).clip(0, 255), atol=0.51)
    assert float(get_part(page, "error").get_attribute("title")) == pytest.approx(
        np.mean((reconstruction - table[rows]) ** 2), rel=1e-5, abs=1e-6
    )
    return k


def test_slider_redraws_without_a_server_round_trip(page, url):
    digits, sent_frames = analyse_bundled("digits").matrix.values, []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent_frames.append(frame)))
    open_url(page, f"{url}/reconstruct?dataset=digits")
    slider = page.get_by_role("slider", name="Components")
    box, counts_seen = slider.bounding_box(), set()
    page.mouse.move(box["x"] + 0.16 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    sent_frames.clear()
    for fraction in (0.9, 0.1, 0.6, 0.45, 1, 0, 0.3):
        page.mouse.move(box["x"] + fraction * box["width"], box["y"] + box["height"] / 2, steps=8)
        counts_seen.add(assert_reconstruction(page, digits, [0], 16))
    assert (len(counts_seen), sent_frames) == (7, [])
    page.mouse.up()

    before = assert_reconstruction(page, digits, [0], 16)
    page.keyboard.press("ArrowRight")
    assert assert_reconstruction(page, digits, [0], 16) == before + 1
    click_element(page, "row 6")
    expect(page.get_by_text("This is row 6")).to_be_visible()
    wait_until_idle(page)
    assert assert_reconstruction(page, digits, [5], 16) == before + 1


def test_play_animates_the_slider_and_the_mixer_changes_the_image(page, url):
    open_url(page, f"{url}/reconstruct?dataset=digits&n_components=55")
    click_element(page, "Play")
    expect(page.get_by_role("slider", name="Components")).to_have_value("64")
    page.wait_for_url("**n_components=64*")
    wait_until_idle(page)
    click_element(page, "Linear combination", "tab")
    study = analyse_bundled("digits")
    page.get_by_role("slider", name="Score on PC2").fill("0")
    moved = study.matrix.values[0] - study.get_component_scores(1)[0] * study.model.components[1]
    np.testing.assert_allclose(
        page.get_by_role("img", name="The image").evaluate(PIXELS_SCRIPT)[::4],
        (moved * 255 / 16).clip(0, 255),
        atol=0.51,
    )
    click_element(page, "Slider", "tab")
    expect(page.get_by_role("slider", name="Components")).to_have_value("64")


def test_colour_photo_reconstruction(page, url):
    pixels = np.random.default_rng(0).integers(0, 256, (40, 30, 3))
    open_url(page, f"{url}/reconstruct")
    upload_files(page, make_file_payload("photo.png", encode_image(pixels)))
    drag_mouse(page, page.get_by_role("slider", name="Components"), (0.5, 0.5), (0.9, 0.5), (0.2, 0.5))
    k = assert_reconstruction(page, pixels.reshape(40, 90), slice(None), 255)
    # The file has the k on the screen, even before the server has received it.
    page.get_by_label("Exact number").fill(str(k + 1))
    download = download_file(page, f"Download with {k + 1} components")
    model = pca_core.fit(table := pixels.reshape(40, 90))
    expected = model.inverse_transform(model.transform(table, k + 1)).clip(0, 255)
    np.testing.assert_allclose(
        np.asarray(Image.open(download.path()))[..., :3].reshape(40, 90), expected, atol=0.51
    )
    assert download.suggested_filename == f"photo-k{k + 1}.png"


def test_errors_with_noise_are_against_the_clean_image(page, url):
    open_url(page, f"{url}/reconstruct?dataset=digits&noise=20&n_components=64")
    expect(get_part(page, "errorTitle")).to_contain_text("against the clean image")
    expect(get_part(page, "meanTitle")).to_contain_text("without noise")
    # All components reproduce the noisy image, whose noise has a standard deviation of 20% of 16.
    error, noise_error = (
        float(get_part(page, name).get_attribute("title")) for name in ("error", "noiseError")
    )
    assert error == pytest.approx(noise_error, abs=1e-5)
    assert noise_error == pytest.approx(3.2**2, rel=0.4)


def test_score_plane_decodes_a_drag_and_shows_a_hovered_row(page, url):
    digits, sent_frames = analyse_bundled("digits").matrix.values, []
    model = pca_core.fit(digits, scale="standard")
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent_frames.append(frame)))
    open_url(page, f"{url}/reconstruct?dataset=digits&reconstruct_tab=Score plane&scale=standard&y=3")
    plane = get_part(page, "plane")
    box = plane.bounding_box()

    def move_to(scores):
        x, y = plane.evaluate("(plane, point) => plane.viewport.toPixels(point)", list(scores))
        page.mouse.move(box["x"] + 1 + x, box["y"] + 1 + y)

    scores = model.transform(digits, 3)[:, [0, 2]]
    row = scores[:, 0].argmax()
    move_to(scores[row])
    expect(get_part(page, "rowName")).to_have_text(f"row {row + 1}")
    thumbnail = np.asarray(
        Image.open(io.BytesIO(get_part(page, "thumbnail").screenshot()))
        .convert("L")
        .resize((8, 8), Image.NEAREST)
    )
    np.testing.assert_allclose(thumbnail, digits[row].reshape(8, 8) * 255 / 16, atol=1)
    sent_frames.clear()
    page.mouse.down()
    for x, y in [(-4.0, 3.0), (5.0, -2.5)]:
        move_to((x, y))
        expected = (model.inverse_transform([[x, 0, y]])[0] * 255 / 16).clip(0, 255)
        np.testing.assert_allclose(get_part(page, "decoded").evaluate(PIXELS_SCRIPT)[::4], expected, atol=0.6)
    assert sent_frames == []


@pytest.mark.parametrize(("dataset", "flip"), [("wine", []), ("ten-points", [2])])
def test_animation_passes_through_each_stage_of_the_core(page, url, dataset, flip):
    values = analyse_bundled(dataset).matrix.values
    model = pca_core.fit(values, scale="standard").flip_signs(number - 1 for number in flip)
    open_url(page, f"{url}/learn?dataset={dataset}&scale=standard&flip={flip}&learn_tab=Animation")

    def get_points(position):
        page.get_by_role("slider", name="Stage").fill(str(position))
        return np.array(get_part(page, "plane").evaluate("plane => plane.points"))

    columns = [np.isclose(values.T, column).all(axis=1).argmax() for column in get_points(0).T]
    scaled = (values - model.mean) / model.scale
    for position, expected in [(0, values), (1, values - model.mean), (2, scaled)]:
        np.testing.assert_allclose(get_points(position), expected[:, columns], atol=1e-9)
    np.testing.assert_allclose(get_points(4), model.transform(values, 2), atol=1e-9)
    for position in (2.3, 2.5, 2.8):  # a rotation keeps the axes orthonormal
        axes, residuals, *_ = np.linalg.lstsq(scaled, get_points(position))
        np.testing.assert_allclose([*(axes.T @ axes).flat, *residuals], [1, 0, 0, 1, 0, 0], atol=1e-9)


def assert_playground(page):
    points = np.array(get_part(page, "plane").evaluate("plane => plane.state.points"))
    model, angle = pca_core.fit(points), np.radians(float(get_part(page, "angle").input_value()))
    projected_variance = np.var(points @ [np.cos(angle), np.sin(angle)], ddof=1)
    actual = [
        float(get_part(page, name).inner_text())
        for name in [
            "xx",
            "xy",
            "yy",
            "eigenvalue1",
            "eigenvalue2",
            "eigenvectorX",
            "eigenvectorY",
            "variance",
            "error",
        ]
    ]
    expected = [*np.cov(points.T)[np.triu_indices(2)], *model.explained_variance, *model.components[0]]
    np.testing.assert_allclose(
        actual, [*expected, projected_variance, model.total_variance - projected_variance], atol=1e-6
    )
    return points


def test_playground_matches_the_core_after_each_edit(page, url):
    open_url(page, f"{url}/learn")
    plane = get_part(page, "plane")
    assert len(assert_playground(page)) == 10
    drag_mouse(page, plane, (0.1, 0.1), (0.2, 0.3))
    added = assert_playground(page)
    drag_mouse(page, plane, (0.2, 0.3), (0.9, 0.9))
    assert (assert_playground(page) != added).any(axis=1).tolist() == [False] * 10 + [True]
    box = plane.bounding_box()
    plane.tap(position={"x": 0.9 * box["width"], "y": 0.9 * box["height"]})
    assert len(assert_playground(page)) == 10
    plane.press("Enter")
    get_part(page, "angle").fill("70")
    assert len(assert_playground(page)) == 11
    for preset in ("Round cloud", "Parabola", "One outlier", "Unlike units"):
        page.get_by_role("button", name=preset).click()
        assert_playground(page)


def test_playground_keeps_its_points_in_view_and_across_pages(page, url):
    open_url(page, f"{url}/learn")
    plane = get_part(page, "plane")
    drag_mouse(page, plane, (0.1, 0.1), (1.4, -0.2))
    points = assert_playground(page)
    navigate_to(page, "Data")
    navigate_to(page, "Learn")
    np.testing.assert_array_equal(assert_playground(page), points)
    # The point has stopped at the margin of the corner, where a tap removes it.
    plane.tap(position={"x": plane.bounding_box()["width"] - 18, "y": 16})
    np.testing.assert_array_equal(assert_playground(page), points[:10])


def test_bar_view_shows_the_reconstructed_row_and_its_metrics(page, url):
    data = pd.read_csv(PROJECT_DIRECTORY / "data" / "wine.csv").drop(columns="cultivar")
    reference = ReferencePCA(data)
    open_url(page, f"{url}/reconstruct?dataset=wine")
    page.get_by_label("Exact number").fill("4")
    cells = get_part(page, "bars").locator("td:last-child").all_inner_texts()
    np.testing.assert_allclose(np.array(cells, dtype=float), reference.reconstruct_data(4).iloc[0], rtol=1e-4)
    expect(get_part(page, "explainedRatio")).to_have_text(f"{reference.ratios[:4].sum():.1%}")
    expect(get_part(page, "storageRatio")).to_contain_text(f"{(4 * (178 + 13) + 26) / data.size:.1%}")


def test_curve_view_draws_the_reconstructed_spectrum(page, url):
    spectra = make_spectra()
    open_url(page, f"{url}/reconstruct")
    upload_files(page, make_file_payload("spectra.csv", convert_to_bytes(spectra)))
    page.get_by_label("Exact number").fill("3")
    expect(get_part(page, "curveCaption")).to_contain_text("From nm400 to nm640")
    original, reconstruction = (
        np.array(get_part(page, name).get_attribute("points").split(), dtype=float)[1::2]
        for name in ("originalCurve", "reconstructionCurve")
    )
    to_pixels = np.polynomial.Polynomial.fit(spectra.iloc[0], original, 1)
    expected = ReferencePCA(spectra).reconstruct_data(3).iloc[0]
    np.testing.assert_allclose(reconstruction, to_pixels(expected.to_numpy()), atol=1e-3)
