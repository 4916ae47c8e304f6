// Multi Knight: every knight on one board.

import { html } from "../dom.js";
import { controls, stepper } from "./controls.js";
import { at, chequered, grid, named, slide, writeValues } from "./grid.js";

const FOLLOW = "Now pick its square.";

export const knights = { isShared: true, draw };

function draw(parts, { show, change }) {
  const side = parts[0].drawing.rows.length;
  const texts = parts.map((part) => part.text);
  const toggle = (square) => {
    const others = texts.filter((text) => text !== String(square));
    if (others.length) change(others.length < texts.length ? others : [...texts, String(square)]);
  };
  const squares = chequered(side, change && toggle);
  const squareAt = ([row, column]) => squares[row][column];

  const stacks = texts
    .map((text, index) => texts.indexOf(text) === index && parts.filter((part) => part.text === text))
    .filter(Boolean);
  const pieces = [];
  const ways = stacks.flatMap((stack) => {
    // Knights on one square have the same moves, so the first one stands for them all.
    const { state, moves } = stack[0];
    const drawn = stack.slice(0, 2).map(() => html("span", { class: "piece knight", ...at(state) }));
    const count = stack.length > 1 && html("span", { class: "count", ...at(state) }, html("i", {}, `×${stack.length}`));
    squareAt(state).ariaLabel = `${stack.length > 1 ? `${stack.length} knights` : "Knight"} on ${named(state)}`;
    squareAt(state).classList.add("occupied");
    pieces.push(drawn, count);
    return moves.map((move) => ({
      move,
      steps: [squareAt(state), squareAt(move.to[0])],
      touched: [squareAt(state), squareAt(move.to[0])],
      animate: () => slide(drawn.at(-1), move.to[0]),
      follow: FOLLOW,
    }));
  });
  if (show.values) writeValues(squares, parts[0].game);

  const least = 1 + Math.max(...parts.flatMap((part) => part.state));
  const resize = (size) => change(texts, `knight:${size}`);
  return {
    node: [
      grid("chess", side, side, squares, pieces),
      change && controls(["Board", stepper("squares", side, [least, 20], resize)]),
    ],
    ways,
    hint: change ? "Pick squares to add or remove knights, then press Done." : "Pick a knight.",
  };
}
