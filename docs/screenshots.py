"""Takes the screenshots in docs/images from the demo, at a phone's width.

python -m docs.screenshots
"""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import sqlalchemy as sa
from PIL import Image
from playwright.sync_api import Locator

from tests.browser import Demo, demo
from tests.known import winning_line
from winery.data.records import Rating
from winery.data.storage.sqlite_files import read_only_connection
from winery.data.tables import games

IMAGES = Path(__file__).parent / "images"
_GAP = 24


def newest(screen: Demo, heading: str = "") -> Image.Image:
    """The newest message, or the newest with this heading."""
    title = screen.page.get_by_role("heading", name=heading)
    return shot_of(screen, screen.messages.filter(has=title).last if heading else screen.last)


def shot_of(screen: Demo, message: Locator) -> Image.Image:
    screen.page.mouse.move(0, 0)
    screen.page.evaluate("document.activeElement.blur()")
    screen.screenshot()
    hover_menus = screen.page.locator(".message-context-actions")
    hover_menus.evaluate_all("menus => menus.forEach(menu => menu.style.display = 'none')")
    shot = Image.open(BytesIO(message.screenshot())).convert("RGB")
    return shot.crop((_GAP // 2, 0, shot.width, shot.height - 3))


def stacked(shots: list[Image.Image]) -> Image.Image:
    column, top = Image.new("RGB", (shots[0].width, sum(shot.height for shot in shots))), 0
    for shot in shots:
        column.paste(shot, (0, top))
        top += shot.height
    # The page writes "(edited)" in the margin of a message that has no heading of its own.
    column.paste(column.getpixel((0, top - 1)), (0, 0, 9 * _GAP // 2, top))
    return column


def save(name: str, *shots: Image.Image) -> None:
    size = sum(shot.width for shot in shots), max(shot.height for shot in shots) + 2 * _GAP
    sheet = Image.new("RGB", size, shots[0].getpixel((60, shots[0].height // 2)))
    for index, shot in enumerate(shots):
        sheet.paste(shot, (index * shot.width, _GAP))
    sheet.quantize(256, Image.Quantize.FASTOCTREE).save(IMAGES / f"{name}.png", optimize=True)


def type_moves(screen: Demo, line: str) -> None:
    screen.press("More", "Type moves")
    screen.page.locator("#modal-root textarea").fill(line)
    screen.press("Submit")


def learning(screen: Demo) -> None:
    screen.view_as("Newcomer")
    screen.slash("new")
    first_board = newest(screen)
    screen.slash("learn")
    lesson = newest(screen)
    screen.slash("puzzle")
    save("learn", first_board, lesson, newest(screen))
    screen.view_as("Merlot")


def solo(screen: Demo) -> None:
    line = winning_line("winery", 3).split()
    screen.slash("new", deal=3)
    wait_for_par(screen)
    type_moves(screen, " ".join(line[:8]))
    screen.press("J♣")
    playing = newest(screen)
    screen.press("Undo")
    type_moves(screen, " ".join(line[8:]))
    save("play", playing, newest(screen))


def relatives(screen: Demo) -> None:
    screen.slash("new", game="Klondike", deal=1)
    wait_for_par(screen)
    screen.press("A♠", "J♠", "Draw")
    klondike = newest(screen)
    screen.slash("new", game="Martha", deal=1)
    wait_for_par(screen)
    martha = newest(screen)
    screen.slash("new", game="Castles End", deal=1)
    wait_for_par(screen)
    screen.slash("move", moves="8s>home 8d")
    save("family", klondike, martha, newest(screen))


def stored_rating() -> Rating | None:
    """Of the demo's newest game, read from its database."""
    database = max(
        Path(gettempdir()).glob("winery-demo-*/demo.db"), key=lambda f: f.stat().st_mtime
    )
    with read_only_connection(database) as connection:
        return connection.scalar(sa.select(games.c.rating).order_by(games.c.id.desc()))


def wait_for_par(screen: Demo) -> list[str]:
    """The newest game's best line. On a first start it comes only once the solver has compiled."""
    for _ in range(120):
        if (rating := stored_rating()) and rating.line:
            return rating.line.split()
        screen.page.wait_for_timeout(1000)
    raise TimeoutError("The demo found no par in two minutes.")


def friends(screen: Demo) -> None:
    screen.page.wait_for_timeout(12_000)  # The day's post is edited to name today's winners.
    channel = [shot_of(screen, screen.messages.nth(index)) for index in (-3, -2, -1)]
    screen.press("Play")
    dealt = newest(screen)
    type_moves(screen, " ".join(wait_for_par(screen)))
    finish = newest(screen, "Won in")
    screen.press("Compare")
    compared = screen.messages.filter(has_text="Step through a friend's win").last
    save("friends", stacked(channel), dealt, shot_of(screen, compared))
    screen.slash("leaderboard")
    board = newest(screen)
    screen.slash("stats")
    save("daily", finish, board, newest(screen))


def race(screen: Demo) -> None:
    def catch_up() -> Image.Image:
        screen.page.wait_for_timeout(7000)
        return newest(screen, "Winery race")

    screen.slash("race")
    screen.view_as("Rioja")
    screen.press("Join")
    lobby = newest(screen)
    screen.view_as("Merlot")
    screen.press("Start")
    screen.page.wait_for_timeout(9000)
    line = wait_for_par(screen)
    for player, moves in (("Rioja", 20), ("Merlot", 35)):
        screen.view_as(player)
        screen.press("My board")
        type_moves(screen, " ".join(line[:moves]))
        running = catch_up()
    type_moves(screen, " ".join(line[35:]))
    screen.view_as("Rioja")
    screen.press("My board")
    type_moves(screen, " ".join(line[20:]))
    screen.view_as("Merlot")
    save("race", lobby, running, catch_up())


def coop_and_challenge(screen: Demo) -> None:
    line = winning_line("winery", 3).split()
    screen.slash("coop", deal=3)
    wait_for_par(screen)
    screen.press("A♥", "2♠")
    screen.view_as("Rioja")
    screen.press("3♣")
    playing = newest(screen)
    screen.view_as("Merlot")
    screen.slash("move", moves=" ".join(line[4:]))
    finish = newest(screen)
    screen.press("Challenge")
    save("coop", playing, finish, newest(screen))


def main() -> None:
    with TemporaryDirectory() as folder, demo(Path(folder), height=1100, scale=2) as screen:
        for scene in (friends, learning, solo, relatives, race, coop_and_challenge):
            scene(screen)


if __name__ == "__main__":
    main()
