"""Frames a second while a slider or a point is dragged. The display's 60 is the ceiling."""

import numpy as np

from benchmarks.harness import Result, get_temporary_path, make_smooth_images
from tests.browser.helpers import click_element, launch_chromium, open_url, run_server, upload_files
from tests.samples import encode_image

# Crosses the slider's whole range and back, once a second each way, with a move in every frame.
_DRAG_SCRIPT = """async (slider) => {
  const frame = () => new Promise(requestAnimationFrame);
  const start = await frame();
  let work = 0;
  for (let step = 1; step <= 240; step++) {
    const began = performance.now();
    slider.value = (slider.max * Math.abs(((step + 60) % 120) - 60)) / 60;
    slider.dispatchEvent(new Event("input"));
    work += performance.now() - began;
    await frame();
  }
  return [(240 * 1000) / ((await frame()) - start - 1000 / 60), work / 240];
}"""

# Circles the score plane once a second with the button down, with a move in every frame.
_PLANE_SCRIPT = """async (plane) => {
  const frame = () => new Promise(requestAnimationFrame);
  const { left, top, width, height } = plane.getBoundingClientRect();
  const start = await frame();
  let work = 0;
  for (let step = 1; step <= 240; step++) {
    const [began, angle] = [performance.now(), (step * Math.PI) / 30];
    const clientX = left + width * (0.5 + 0.3 * Math.cos(angle));
    const clientY = top + height * (0.5 + 0.3 * Math.sin(angle));
    plane.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, buttons: 1 }));
    work += performance.now() - began;
    await frame();
  }
  return [(240 * 1000) / ((await frame()) - start - 1000 / 60), work / 240];
}"""


def write_image_files():
    for name, count, side in (("28 × 28 images", 10_000, 28), ("64 × 64 images", 400, 64)):
        np.save(get_temporary_path(f"{side}.npy"), make_smooth_images(count, side, side, blur=(0, 1.5, 1.5)))
        yield name, get_temporary_path(f"{side}.npy"), 60
    for name, channels in (("grey", ()), ("colour", (3,))):
        get_temporary_path(f"{name}.png").write_bytes(
            encode_image(make_smooth_images(512, 512, *channels, blur=(2, 2, 0)[: 2 + len(channels)]))
        )
        yield f"512 × 512 {name} photo", get_temporary_path(f"{name}.png"), 30


def measure_drag(page, slider, work, target):
    rate, script = page.get_by_role("slider", name=slider).evaluate(_DRAG_SCRIPT)
    return Result(work, f"{script:.1f} ms of script a frame", round(rate), " fps", at_least=target)


def measure_plane_drag(page, name):
    click_element(page, "Score plane", "tab")
    rate, script = page.get_by_role("application", name="The score plane").evaluate(_PLANE_SCRIPT)
    click_element(page, "Slider", "tab")
    return Result(
        f"Score plane, {name}", f"{script:.1f} ms of script a frame", round(rate), " fps", at_least=60
    )


def run_benchmark():
    with run_server() as (url, _), launch_chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        open_url(page, f"{url}/learn")
        page.get_by_role("button", name="Round cloud").click()
        yield measure_drag(page, "Angle of the line", "Playground, 60 points", 60)
        open_url(page, f"{url}/learn?dataset=digits&learn_tab=Animation")
        yield measure_drag(page, "Stage", "Animation, 1,797 points", 60)
        open_url(page, f"{url}/reconstruct?dataset=digits")
        yield measure_drag(page, "Components", "Digits", 60)
        yield measure_plane_drag(page, "digits")
        for name, file, target in write_image_files():
            upload_files(page, file)
            yield measure_drag(page, "Components", name, target)
            if name.endswith("images"):
                yield measure_plane_drag(page, name)
