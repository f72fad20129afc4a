"""Takes the screenshots in docs/images from the demo, at a phone's width.

python -m docs.screenshots
"""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from tests.browser import Demo, demo
from tests.known import winning_line

IMAGES = Path(__file__).parent / "images"
_GAP = 24


def newest(screen: Demo) -> Image.Image:
    screen.page.mouse.move(0, 0)
    screen.page.evaluate("document.activeElement.blur()")
    screen.screenshot()
    return Image.open(BytesIO(screen.last.screenshot())).convert("RGB")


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


def solo(screen: Demo) -> None:
    line = winning_line("winery", 3).split()
    type_moves(screen, " ".join(line[:8]))
    screen.press("J♣")
    playing = newest(screen)
    screen.press("Undo")
    type_moves(screen, " ".join(line[8:]))
    save("play", playing, newest(screen))


def main() -> None:
    with TemporaryDirectory() as folder, demo(Path(folder), height=1100, scale=2) as screen:
        solo(screen)


if __name__ == "__main__":
    main()
