// Starts the page.

import { html } from "./dom.js";
import { Lesson } from "./lesson.js";
import { piece, pieceData } from "./pieces.js";
import { Stage } from "./stage.js";

/** @param {Contents} contents */
async function loadFonts({ fonts }) {
  const loading = Object.entries(fonts).map(async ([weight, number]) => {
    document.fonts.add(await new FontFace("Inter", await pieceData(number).arrayBuffer(), { weight }).load());
  });
  await Promise.allSettled(loading);
}

async function start() {
  /** @type {Contents} */
  const contents = await piece(Number(document.body.dataset.contents));
  await loadFonts(contents);
  if (contents.film === undefined) {
    const lesson = new Lesson(contents);
    await lesson.go(Math.floor(Number(location.hash.slice(1)) || 1) - 1);
    return lesson.element;
  }
  const stage = new Stage();
  stage.load(await piece(contents.film), 0);
  return html("main", { class: "single" }, stage.element);
}

const waiting = document.getElementById("waiting");
waiting?.replaceChildren();
start().then(
  (element) => waiting?.replaceWith(element),
  () =>
    waiting?.append(
      "This page cannot be shown. Either the file is damaged, or the browser is older than 2023.",
    ),
);
