// The position on show as an SVG file that needs no stylesheet.
"use strict";

const PAINT = ["fill", "stroke", "stroke-width", "stroke-linecap", "stroke-linejoin", "stroke-dasharray"];
const LETTERING = ["font-size", "font-weight", "text-anchor"];
const [PAPER, INK] = ["#f7f5f0", "#2a2824"]; // A picture is light, whatever the page's theme.

/** A board of its own, since the one on show may be halfway through a change of colour. */
function paintedBoard(board, steps, ply) {
  const svg = shape("svg", { class: "board", style: `--muted: ${INK}` });
  drawBoard(svg, board, steps)(ply);
  svg.querySelectorAll(".unplayed").forEach((node) => node.remove());
  document.body.append(svg); // From disk a stylesheet cannot be read, but what it computes can.
  for (const node of svg.querySelectorAll("rect, circle, path, text")) {
    const [style, isText] = [getComputedStyle(node), node.tagName === "text"];
    for (const name of isText ? ["fill", ...LETTERING] : PAINT) {
      node.setAttribute(name, style.getPropertyValue(name).replaceAll("px", ""));
    }
    if (isText) node.setAttribute("dy", "0.35em"); // Not every viewer knows dominant-baseline.
    if (node.matches(".cell")) node.setAttribute("shape-rendering", "crispEdges");
  }
  svg.remove();
  for (const name of ["class", "style"]) svg.querySelectorAll(`[${name}]`).forEach((node) => node.removeAttribute(name));
  return [...svg.children];
}

function pictureOf({ board, game, steps, ply }, description) {
  const [wide, high, points] = [board.width * CELL, board.height * CELL, board.cells.length];
  const step = steps[ply - 1];
  const black = (points + (step?.margin ?? board.startMargin)) / 2;
  const moment = `${game.id}, ${step ? `move ${ply}: ${step.move}${step.mark ?? ""}` : "the start"}`;
  const line = (text, x, y, most, room, more) =>
    shape("text", { x, y, fill: INK, "font-size": Math.min(most, (1.5 * room) / text.length).toFixed(1), ...more }, text);
  const player = (side, score, y) => [
    shape("circle", { cx: 13, cy: y - 9, r: 12, fill: side === "black" ? INK : "#fff", stroke: INK, "stroke-width": 2 }),
    line(game[side], 36, y, 26, wide - 90),
    line(String(score), wide, y, 28, 60, { "text-anchor": "end", "font-weight": 700 }),
  ];
  const frame = { x: -MARGIN - 8, y: -100, width: wide + MARGIN + 32, height: high + MARGIN + 144 };
  const { width, height } = frame;
  const svg = shape(
    "svg",
    { viewBox: Object.values(frame).join(" "), width, height, role: "img", "font-family": "Helvetica, Arial, sans-serif" },
    shape("title", {}, `${game.black} – ${game.white}, ${moment}`),
    shape("desc", {}, description),
    shape("rect", { ...frame, fill: PAPER }),
    ...player("black", black, -58),
    ...player("white", points - black, -20),
    ...paintedBoard(board, steps, ply),
    line(moment, 0, high + MARGIN + 26, 20, wide),
  );
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}
