"""Draws the manual's chart from the benchmark's crowd rows.

    ./dev bench crowd crowd_of_{1000,5000,20000} --json |
        python3 tests/bench/chart.py > docs/images/crowd.svg
"""
import json
import math
import sys

SOLDIERS = {"crowd_of_1000": 1000, "crowd_of_5000": 5000, "crowd": 10000, "crowd_of_20000": 20000}
LINES = ("peer", "a tick on every frame", "#c4502b"), ("cadre", "15 Hz, interpolated", "#1f6fb4")
LEFT, RIGHT, TOP, BOTTOM = 50, 480, 50, 290
FRAME_MS = 1000 / 144


def text(x, y, words, anchor="start", colour="#333"):
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def rule(y, colour, dashes="none"):
    return f'<path d="M{LEFT} {y:.0f}H{RIGHT}" stroke="{colour}" stroke-dasharray="{dashes}"/>'


def main():
    rows = sorted((SOLDIERS[row["name"]], row)
                  for row in json.load(sys.stdin) if row["name"] in SOLDIERS)
    most_ms = 5 * math.ceil(rows[-1][1]["peer"] / 5000)

    def x_of(soldiers):
        return LEFT + (RIGHT - LEFT) * soldiers / rows[-1][0]

    def y_of(ms):
        return BOTTOM - (BOTTOM - TOP) * ms / most_ms

    parts = ['<svg xmlns="http://www.w3.org/2000/svg" width="640" height="340" '
             'font-family="sans-serif" font-size="13">',
             '<rect width="640" height="340" fill="#fff"/>',
             text(LEFT, 25, "CPU milliseconds a frame, at 144 fps on one thread"),
             text((LEFT + RIGHT) / 2, 330, "characters, a quarter of them in view", "middle")]
    for ms in range(0, most_ms + 1, 5):
        parts += rule(y_of(ms), "#ddd"), text(LEFT - 8, y_of(ms) + 4, ms, "end")
    parts += [text(x_of(soldiers), BOTTOM + 18, f"{soldiers:,}", "middle") for soldiers, _ in rows]
    parts += rule(y_of(FRAME_MS), "#333", "4 4"), text(LEFT + 4, y_of(FRAME_MS) - 6, "1/144 s")
    for key, label, colour in LINES:
        points = [(x_of(soldiers), y_of(row[key] / 1000)) for soldiers, row in rows]
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.5" fill="{colour}"/>' for x, y in points]
        parts.append(text(RIGHT + 10, points[-1][1] + 4, label, colour=colour))
    print(*parts, "</svg>", sep="\n")


if __name__ == "__main__":
    main()
