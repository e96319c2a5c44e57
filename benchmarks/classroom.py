"""Forty visitors on loopback, each clicking every five seconds, against the same clicks made alone.

The visitors speak Streamlit's protocol without a browser, so the times are the server's alone.
"""

import asyncio
import random
import time

import numpy as np
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.harness import Result, format_times, write_csv_file
from tests.browser.helpers import run_server

CLIENT_COUNT, CLICK_COUNT, PAUSE_SECONDS = 40, 12, 5.0


class Client:
    def __init__(self, socket):
        self.socket, self.page, self.pages, self.boxes, self.errors = socket, "", [], {}, 0

    async def rerun(self, query="", box=None, option=None):
        """Send one click, and return the seconds until its run has finished."""
        message = BackMsg()
        message.rerun_script.page_script_hash, message.rerun_script.query_string = self.page, query
        if box:
            message.rerun_script.widget_states.widgets.add(id=box.id, string_value=option)
        start = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        while not self.handle_message(ForwardMsg.FromString(await self.socket.recv())):
            pass
        return time.perf_counter() - start

    def handle_message(self, message):
        element = message.delta.new_element
        if message.HasField("navigation"):
            self.pages = [page.page_script_hash for page in message.navigation.app_pages]
        if element.HasField("selectbox"):
            self.boxes[element.selectbox.label] = element.selectbox
        self.errors += element.HasField("exception") or element.alert.format == element.alert.ERROR
        return (
            message.HasField("script_finished") and message.script_finished == message.FINISHED_SUCCESSFULLY
        )

    async def click(self, rng):
        if rng.random() < 0.5:
            self.page = rng.choice(self.pages)
            return await self.rerun()
        box = self.boxes[rng.choice(["Scaling", "Colour by"])]
        return await self.rerun(box=box, option=rng.choice(box.options[:3]))


async def run_session(url, seed, pause, dataset=None, clicks=CLICK_COUNT):
    rng = random.Random(seed)
    await asyncio.sleep(rng.random() * pause)
    async with websockets.connect(
        f"ws{url[4:]}/_stcore/stream", max_size=None, proxy=None, compression=None
    ) as socket:
        client, times = Client(socket), []
        await client.rerun(f"dataset={dataset or rng.choice(['iris', 'wine', 'breast-cancer', 'digits'])}")
        for _ in range(clicks):
            await asyncio.sleep(max(0, pause - sum(times[-1:])))
            times.append(await client.click(rng))
    return times, client.errors


async def run_sessions(url, together):
    await asyncio.sleep(3)
    visits = (run_session(url, seed, PAUSE_SECONDS * together) for seed in range(CLIENT_COUNT))
    results = await asyncio.gather(*visits) if together else [await each for each in visits]
    return np.ravel([times for times, _ in results]), sum(errors for _, errors in results)


async def measure_beside_large_file(url):
    """The same clicks on iris, alone and then while another visitor opens and works on a large table."""
    await run_session(url, 0, 0.1, "iris", 40)
    alone, _ = await run_session(url, 0, 0.1, "iris", 40)
    (beside, _), _ = await asyncio.gather(
        run_session(url, 0, 0.1, "iris", 40), run_session(url, 1, 0, "file")
    )
    return max(beside), max(alone)


def run_benchmark():
    with run_server() as (url, _):
        alone, _ = asyncio.run(run_sessions(url, together=False))
    with run_server() as (url, _):
        together, errors = asyncio.run(run_sessions(url, together=True))
    yield Result(f"Errors in {len(together)} clicks", "", errors, "", at_most=0)
    slow = [np.quantile(each, 0.95) for each in (together, alone)]
    yield Result("95th percentile of a click's time", format_times(*slow), slow[0] / slow[1], at_most=3)
    share = 100 * np.mean(together <= 3 * alone)
    yield Result(
        "Clicks within 3× of the very same click alone",
        f"median {format_times(*map(np.median, (together, alone)))}",
        share,
        "%",
        at_least=95,
    )
    with run_server(write_csv_file(10**6, 20)) as (url, _):
        beside, alone = asyncio.run(measure_beside_large_file(url))
    yield Result(
        "Slowest click on iris while another visitor opens 1,000,000 × 20",
        format_times(beside, alone),
        beside / alone,
    )
