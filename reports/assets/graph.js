// The lead after each move and, in an analysed game, the final margin under best play.
"use strict";

const GRAPH_INSET = 8; // Half the slider's thumb, so that the two line up.

/** Returns a function that draws the graph in `svg`, at its present size, with one ply marked. */
function drawGraph(svg, { startMargin }, steps, review, seek) {
  const leads = [startMargin, ...steps.map(({ margin }) => margin)];
  const best = review?.margins ?? [];
  const reach = Math.max(4, ...[...leads, ...best].map(Math.abs));
  const last = Math.max(steps.length, 1);

  svg.onpointerdown = svg.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    if (event.type === "pointerdown") svg.setPointerCapture(event.pointerId);
    if (!svg.hasPointerCapture(event.pointerId)) return;
    const { left, width } = svg.getBoundingClientRect();
    seek(Math.round(((event.clientX - left - GRAPH_INSET) / (width - 2 * GRAPH_INSET)) * last));
  };

  return (shown) => {
    const { width, height } = svg.getBoundingClientRect();
    if (!width) return;
    const x = (ply) => GRAPH_INSET + (ply / last) * (width - 2 * GRAPH_INSET);
    const y = (margin) => height / 2 - (margin / reach) * (height / 2 - GRAPH_INSET);
    const half = Math.min((x(1) - x(0)) / 2, GRAPH_INSET);
    const bars = (side, sign) => {
      const bar = (lead, ply) => (lead * sign > 0 ? `M${x(ply) - half} ${y(0)}V${y(lead)}h${2 * half}V${y(0)}Z` : "");
      return shape("path", { class: `lead ${side}`, d: leads.map(bar).join("") });
    };
    const line = (name, from, to) => {
      const isKnown = (ply) => from <= ply && ply <= to && Number.isFinite(best[ply]);
      const d = best.map((margin, ply) => (isKnown(ply) ? `${isKnown(ply - 1) ? "L" : "M"}${x(ply)} ${y(margin)}h0` : "")).join("");
      return d ? [shape("path", { class: "casing", d }), shape("path", { class: name, d })] : [];
    };
    const marks = steps.flatMap(({ mark }, index) => {
      if (!mark) return [];
      const d = mark === "??" ? "M0-7 7 0 0 7-7 0Z" : "M-3.5 0a3.5 3.5 0 0 0 7 0a3.5 3.5 0 0 0-7 0";
      return shape("path", { "data-mark": mark, d, transform: `translate(${x(index + 1)} ${y(best[index + 1])})` });
    });
    svg.replaceChildren(
      bars("black", 1),
      bars("white", -1),
      shape("path", { class: "level", d: `M0 ${y(0)}H${width}` }),
      shape("text", { x: 6, y: 13 }, `Black +${reach}`),
      shape("text", { x: 6, y: height - 5 }, `White +${reach}`),
      ...line("estimated", 0, review?.exactFrom),
      ...line("solved", review?.exactFrom, steps.length),
      shape("rect", { class: "cursor", "data-ply": shown, x: x(shown) - 1.5, y: -1, width: 3, height: height + 2 }),
      ...marks,
    );
  };
}
